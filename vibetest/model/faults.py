"""Bad input: where it is, what is wrong and the way out."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct


class Place(Struct, frozen=True, order=True):
    """A spot in a file, named from the project's root with `/`. 0 means no line or column."""

    file: str = ""
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


class Fault(Struct, frozen=True):
    message: str
    place: Place = Place()
    advice: str = ""
    severity: Severity = Severity.ERROR

    def __str__(self) -> str:
        heading = ": ".join(filter(None, (str(self.place), self.severity, self.message)))
        return f"{heading}\n  {self.advice}" if self.advice else heading


class InvalidInput(Exception):
    """Input that vibetest can't work with. Front ends show the faults and exit with status 2."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__("\n".join(map(str, faults)))
        self.faults = faults


def refusal(message: str, place: Place, advice: str = "") -> InvalidInput:
    return InvalidInput(Fault(message, place, advice))


def errors_in(faults: Iterable[Fault]) -> list[Fault]:
    return [fault for fault in faults if fault.severity is Severity.ERROR]


def in_order(faults: Iterable[Fault]) -> list[Fault]:
    """Each once, by place."""
    return sorted(dict.fromkeys(faults), key=lambda fault: fault.place)
