"""English to steps and back. The grammar is loaded on the first line that is parsed."""

from vibetest.language.advice import other_meaning
from vibetest.language.completion import Completion, complete
from vibetest.language.describe import describe
from vibetest.language.line import Line, LineError, Span, SpanKind
from vibetest.language.parse import TODO, parse_line
from vibetest.language.reading import reading
from vibetest.language.renaming import mentions, rename_target

__all__ = [
    "TODO",
    "Completion",
    "Line",
    "LineError",
    "Span",
    "SpanKind",
    "complete",
    "describe",
    "mentions",
    "other_meaning",
    "parse_line",
    "reading",
    "rename_target",
]
