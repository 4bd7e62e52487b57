"""What an importer makes of a file."""

from msgspec import Struct

from vibetest.model.faults import Fault, Place, Severity
from vibetest.project.document import Document


class Draft(Struct, frozen=True):
    document: Document
    origin: Place
    remarks: tuple[Fault, ...] = ()
    """Warnings for what was left behind, and notes for what may have changed its meaning."""


def left_over(place: Place, what: str, advice: str) -> Fault:
    return Fault(f"not carried over: {what}", place, advice, Severity.WARNING)


def source_of(name: str) -> tuple[str, ...]:
    """Free text, so that the draft doesn't depend on the old file staying."""
    return (f"{name.rpartition('/')[2]} (imported)",)
