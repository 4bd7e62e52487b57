"""What each rule of the grammar means: a module for each file of grammar/."""

from vibetest.language.rules import app, checks, control, device, input, presence, touch

__all__ = ["app", "checks", "control", "device", "input", "presence", "touch"]
