"""What each rule of the grammar means. Importing these modules fills `BUILDERS`."""

from vibetest.language.clause import BUILDERS
from vibetest.language.rules import app, checks, control, device, input, presence, touch

__all__ = ["BUILDERS", "app", "checks", "control", "device", "input", "presence", "touch"]
