"""What reading a line gives."""

from typing import Literal, NamedTuple

from msgspec import Struct

from vibetest.model.steps import Step

SpanKind = Literal[
    "verb", "target", "value", "expected", "blank", "placeholder", "comment", "noise"
]


class Span(NamedTuple):
    """`text[start:end]` plays this part.

    Spans come in order. Only a `placeholder` overlaps another: it follows the one that holds it.
    """

    start: int
    end: int
    kind: SpanKind


class LineError(Struct, frozen=True):
    message: str
    column: int = 1
    """Counted from 1."""
    advice: str = ""
    fix: str | None = None
    """The whole line, mended. It is only ever offered."""


class Line(Struct, frozen=True):
    steps: tuple[Step, ...] = ()
    error: LineError | None = None
    spans: tuple[Span, ...] = ()
