"""What one view asks of another, by way of the workspace."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from textual.message import Message

if TYPE_CHECKING:
    from vibetest.evidence import Blame, Verdict
    from vibetest.model.events import Event
    from vibetest.model.faults import Place
    from vibetest.project import Document, Spot


@dataclass
class GoTo(Message):
    """Open a scenario at a line, perhaps with the failure that happened there."""

    place: Place
    failure: tuple[Verdict, Blame] | None = None


@dataclass
class Begin(Message):
    """Put a new or changed document, not yet saved, in the editor."""

    document: Document
    spot: Spot


@dataclass
class RunWanted(Message):
    files: Sequence[str]
    ask: bool = False
    """Open the picker, with the files ticked."""
    here: bool = False
    """Stay in the editor, rather than go to the Runs view."""


@dataclass
class Happened(Message):
    """Events from a device, already in the log book."""

    events: Sequence[Event]


class Opened(Message):
    """Another file is on the desk."""


class Changed(Message):
    """Scenarios or their results are no longer as they were listed."""


class Listed(Message):
    """They have been listed anew."""


class Activity(Message):
    """What the devices are doing, for the top bar."""
