"""The ways a phone says no."""

import re
from pathlib import Path

from vibetest.model.failures import Failed, FailureType

UNSEEN_FILE = re.compile(r"application at .* does not exist or is not accessible")
"""What both drivers say of a build that is on another computer."""


def cannot(message: str) -> Failed:
    """The step or the settings ask for what this phone can't give."""
    return Failed.of(FailureType.INVALID_STEP, message)


def not_accepted(message: str) -> Failed:
    return Failed.of(FailureType.INPUT_NOT_ACCEPTED, message)


def not_installed(app: str, detail: str) -> Failed:
    message = f"{app} can't be started: {detail} Check its name, and install it with --app FILE."
    return Failed.of(FailureType.APP_NOT_INSTALLED, message)


def not_taken(file: Path, why: str) -> Failed:
    return Failed.of(FailureType.STALE_BUILD, f"{file.name} was not installed: {why}")
