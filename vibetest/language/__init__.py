"""English to steps and back. The grammar is loaded on the first line that is parsed."""

from vibetest.language.completion import Completion, complete
from vibetest.language.describe import describe
from vibetest.language.line import Line, LineError, Span, SpanKind
from vibetest.language.parse import parse_line
from vibetest.language.reading import reading

__all__ = [
    "Completion",
    "Line",
    "LineError",
    "Span",
    "SpanKind",
    "complete",
    "describe",
    "parse_line",
    "reading",
]
