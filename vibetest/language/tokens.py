"""A line cut into words, quoted texts and marks, each knowing where it stands."""

import re

from msgspec import Struct

from vibetest.language.refusals import Unclear
from vibetest.model.placeholders import PLACEHOLDER

WORD, QUOTED, NUMBER, QUOTED_NUMBER, FILLED = "<word>", "<text>", "<n>", "<text n>", "<filled>"

_LEAD_IN = re.compile(
    r"""(?:\s+
    | [-*+•–—>✅☐☑✓✔](?=\s) | \[[ x]?\] | //\s*[#*]? | \(?\d+(?:\.\d+)*[.)](?!\d) | \(?[a-z]\)
    | [a-z]\.(?=\s) | step\s\d+\s?[:.)-] | (?:action|expected(?:\sresults?)?):
    | (?:\*\*)?(?P<keyword>given(?!\sname)|when|then|and|but)\b
      (?:\sthat(?=\s(?:the|i|user)\s))?(?:\*\*)?\s*?[:,]?(?!\s*:)
      (?=\s)(?!\s+(?:should|must|is)\s(?!see|not\ssee))
    )*""",
    re.IGNORECASE | re.VERBOSE,
)
_TOKEN = re.compile(
    rf"""(?=\S)(?:
      (?P<plain>[^\W\d_]\w*+(?!\S))
    | \{{?(?P<double>["“”„](?:\\.|[^"“”\\])*["“”])\}}?
    | \{{?(?P<single>['‘’](?:.*?['‘’](?!\w)|[^'‘’]*['’]))\}}?
    | (?P<other>`[^`]*`|«[^»]*»|「[^」]*」|\[[^\[\]]+\](?!\w))
    | (?P<emphasis>(?P<fence>\*\*|__|\*|_)(?![\s*_]).*?(?<![\s*_])(?P=fence)(?!\w))
    | (?P<mark>[-=]+>|[<>!]=|[(),;>→»±]|[.:](?!\S))
    | (?P<word>\d+(?:\.\d+)?(?=m?s\b|secs?\b)
        | (?:{PLACEHOLDER.pattern}|[^\s"“”„(),;:.>→»-]|(?<=\d),(?=\d)|-(?!>)|\.{{2,}}
           |[.:](?=[^\s"“”]))+)
    | (?P<stray>\S))
    """.replace(PLACEHOLDER.pattern, PLACEHOLDER.pattern.replace(" ", r"\ ").replace("#", r"\#")),
    re.VERBOSE,
)
_NUMBER = re.compile(r"[-+−]?\.?\d[\d.,]*%?")
_ESCAPE = re.compile(r'(\\+)(["“”]|$)')
_ARROW = re.compile(r"[-=]+>|[→»]")
_APOSTROPHES = str.maketrans("’‘", "''")


class Token(Struct, frozen=True):
    text: str
    """As written; for a quoted text, what stands between the quotes."""
    key: str
    """What the grammar looks up: lower case, with a `"` in front if it is quoted."""
    kind: str
    start: int
    end: int
    inset: int = 0
    """How many characters each of its quotes takes up; 0 for a bare word."""
    emphasis: bool = False


def lead_in(text: str) -> tuple[int, str]:
    """Where the bullets, list numbers and Gherkin keywords end, and the keyword."""
    match = _LEAD_IN.match(text)
    return (match.end(), (match["keyword"] or "").lower()) if match else (0, "")


def tokenize(text: str, start: int = 0) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text, start):
        word = match[0]
        if match.lastgroup == "plain":
            tokens.append(Token(word, word.lower(), WORD, *match.span()))
        else:
            tokens.append(_token(match))
    return tokens


def _token(match: re.Match[str]) -> Token:
    group, word, (start, end) = match.lastgroup, match[0], match.span()
    if group == "word":
        filled = "<" in word and any(PLACEHOLDER.findall(word))
        kind = FILLED if filled else NUMBER if _NUMBER.fullmatch(word) else WORD
        return Token(word, word.lower().translate(_APOSTROPHES), kind, start, end)
    if group == "mark" or word in ":.":
        return Token(word, ">" if _ARROW.fullmatch(word) else word, WORD, start, end)
    if group == "stray":
        advice = 'Close it. Inside double quotes, write \\" for a quote.'
        raise Unclear("This quote is never closed.", start, advice)
    inset = len(match["fence"]) if group == "emphasis" else 1
    if group in ("double", "single"):
        start, end = match.span(group)
    inner = match.string[start + inset : end - inset]
    emphasis = group == "emphasis"
    if emphasis and len(inner) > 1 and inner[0] in "\"“'‘`" and inner[-1] in "\"”'’`":
        inner, inset, emphasis = inner[1:-1], inset + 1, False
    elif word[0] == "[" and inner.startswith("**") and inner.endswith("**") and inner.strip("*"):
        inner, inset = inner[2:-2], inset + 2
    if group == "double" and "\\" in inner:
        inner = _ESCAPE.sub(lambda run: "\\" * (len(run[1]) // 2) + run[2], inner)
    numeric = _NUMBER.fullmatch(inner) or (inner[:1] == "<" and PLACEHOLDER.fullmatch(inner))
    kind = QUOTED_NUMBER if numeric else QUOTED
    return Token(inner, f'"{inner.lower()}', kind, start, end, inset, emphasis)


def quote(text: str) -> str:
    """The text in double quotes, written so that it reads back the same."""
    escaped = re.sub(r'(\\*)(["“”]|\Z)', lambda run: run[1] * 2 + "\\" * len(run[2]) + run[2], text)
    return f'"{escaped}"'


def keys(tokens: list[Token]) -> tuple[str, ...]:
    return tuple([token.key for token in tokens])


def written(text: str, tokens: list[Token]) -> str:
    return text[tokens[0].start : tokens[-1].end]
