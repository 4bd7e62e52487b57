"""The answer key: each expected value, where it is written, and whether a person must type it."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct, structs

from vibetest.language import parse_line
from vibetest.model import checks
from vibetest.model.checks import Check, Comparison, Expected
from vibetest.model.faults import Place
from vibetest.model.folder import is_flow
from vibetest.model.placeholders import PLACEHOLDER, fill, names_in
from vibetest.model.values import parse_number, plain
from vibetest.project.examples import Examples
from vibetest.project.expansion import Expanded, flattened
from vibetest.project.library import Library
from vibetest.project.names import Origin, Supply
from vibetest.project.seals import mark
from vibetest.project.yaml_file import Text

Kind = Literal["line", "state", "cell", "table", "variable", "flow", "remembered"]
_TEXTUAL = (Comparison.EQUALS, Comparison.CONTAINS, Comparison.STARTS_WITH, Comparison.ENDS_WITH)


class Answer(Struct, frozen=True):
    what: str
    """The check's line, with `…` for each value written in it."""
    text: str
    place: Place
    """Where the value starts."""
    kind: Kind = "line"
    """`line` and `cell` are in the document itself, unless the line is the settings' set-up.

    `state` is a check with no value, `table` a cell in another file, and `flow` a flow's own.
    """
    length: int = 0
    """How many characters it takes up at `place`."""
    row: str = ""
    """The example row, or the device that a variable is for."""
    quoted: bool = False
    blank: bool = False
    numeric: bool = False
    """The check can't be judged unless this is a number."""
    guarded: bool = False
    """It is a number or a compared value, which a person must have typed."""
    name: str = ""
    """The column or variable that holds it."""

    @property
    def mark(self) -> str:
        """What a seal keeps of it, to tell whether it is new."""
        return mark([self.name, self.text])

    @property
    def title(self) -> str:
        return f"{self.what} [{self.row}]" if self.row else self.what

    def matches(self, typed: str, locale: str = "en_US") -> bool:
        """Whether a person typed this value: the same text, or the same number and sign.

        The sign counts, or a `$` could be dropped or swapped to suit a faulty app.
        """
        own, given = plain(fill(self.text, {})), plain(typed)
        if own in (given, re.sub(r'^"(.*)"$', r"\1", given)):
            return True
        number = None if self.quoted else parse_number(own, locale)
        return number is not None and number == parse_number(given, locale)


def expectations(check: Check) -> list[Expected]:
    """What a check expects, in the order of its line."""
    match check:
        case checks.See(target=target):
            return (
                [Expected(target.name, target.quoted)] if target.name and not target.by_id else []
            )
        case checks.InOrder(targets=targets):
            return [Expected(one.name, one.quoted) for one in targets if one.name and not one.by_id]
    values = (getattr(check, name, None) for name in ("expected", "upper", "tolerance"))
    return [value for value in values if value is not None]


def expected_origins(step: Expanded) -> list[Origin]:
    """What supplies the placeholders in a check's expected values."""
    check = step.planned.step
    if not (step.values and isinstance(check, Check)):
        return []
    targets = (check.target,) if isinstance(check, checks.See) else ()
    names = names_in((*expectations(check), *(one.name for one in targets)))
    return [origin for name in names for origin in step.values[name].origins]


class Key:
    """The answers of one file, each once."""

    def __init__(self, file: str, steps: Sequence[Expanded], examples: Examples, library: Library):
        self._file, self._examples, self._library = file, examples, library
        held = [step for step in flattened(steps) if isinstance(step.planned.step, Check)]
        origins = (origin for step in held for origin in expected_origins(step))
        self.columns = {one.name for one in origins if one.supply is Supply.COLUMN}
        self.labels = examples.labels(self.columns)
        self._lines: dict[Place, Text] = {}
        """The line of each answer that is written in one."""
        self._spans: dict[Place, list[tuple[int, int]]] = {}
        found: dict[Place, Answer] = {}
        for step in held:
            for answer in self._of_check(step):
                first = found.setdefault(answer.place, answer)
                if answer.guarded and not first.guarded:
                    found[answer.place] = answer
        self.answers = self._masked(list(found.values()))

    def owns(self, line: Text) -> bool:
        """Whether this file's seal, and not a flow's, answers for a line."""
        return line.place.file == self._file or not is_flow(line.place.file)

    def _of_check(self, step: Expanded) -> Iterator[Answer]:
        check, line = step.planned.step, step.line
        assert isinstance(check, Check)
        if not (values := expectations(check)):
            yield Answer(step.planned.line, _state(check), line.place, "state")
        compared, numeric = isinstance(check, checks.HasValue | checks.Count), _is_numeric(check)
        for value in values:
            span = self._span_of(value.text, line)
            names = names_in(value.text) if "<" in value.text else []
            whole = not names or bool(PLACEHOLDER.fullmatch(value.text))
            base = Answer(
                step.planned.line,
                value.text,
                line.place,
                quoted=value.quoted,
                numeric=numeric and whole,
            )
            if not (names and whole):
                yield self._written(base, line, span, compared and not names)
            origins = [one for name in names for one in step.values[name].origins]
            if len(origins) > 1:
                base = structs.replace(base, numeric=False)
            for origin in origins:
                yield from self._supplied(base, origin, compared)

    def _span_of(self, text: str, line: Text) -> tuple[int, int]:
        """The line's span that holds a value, or failing that its next one. It is used up."""
        if not (spans := self._spans.get(line.place)):
            parsed = parse_line(line.text, self._library.flow_names).spans
            spans = [one[:2] for one in parsed if one.kind in ("expected", "blank")]
            self._spans[line.place] = spans
        if not spans:
            return (start := _find(line.text, text)), start + len(text)
        span = next((one for one in spans if line.text[one[0] : one[1]] == text), spans[0])
        spans.remove(span)
        return span

    def _written(self, base: Answer, line: Text, span: tuple[int, int], compared: bool) -> Answer:
        place, owned = line.at(span[0]), self.owns(line)
        self._lines[place] = line
        return structs.replace(
            base,
            place=place,
            length=span[1] - span[0],
            kind="line" if owned else "flow",
            blank=Expected(base.text, base.quoted).blank,
            guarded=owned and _is_guarded(base.text, compared),
        )

    def _supplied(self, base: Answer, origin: Origin, compared: bool) -> Iterator[Answer]:
        if origin.supply is Supply.ARGUMENT:
            start = _find(origin.line.text, origin.name)
            span = start, min(start + len(origin.name), len(origin.line.text))
            given = structs.replace(base, text=origin.name)
            answer = self._written(given, origin.line, span, compared and not names_in(origin.name))
            yield structs.replace(answer, blank=Expected(origin.name).blank)
        elif origin.supply is Supply.COLUMN:
            at = self._examples.table.columns[origin.name]
            kind: Kind = "table" if self._examples.file else "cell"
            for label, row in zip(self.labels, self._examples.table.rows, strict=True):
                yield _held(base, origin.name, row[at], kind, label, compared)
        elif origin.supply is Supply.VARIABLE:
            for device, value in self._library.file.variables[origin.name].items():
                held = _held(base, origin.name, value, "variable", device, compared)
                yield held if self.owns(origin.line) else structs.replace(held, guarded=False)
        elif origin.supply is Supply.SCREEN:
            yield structs.replace(base, kind="remembered", numeric=False)

    def _masked(self, answers: list[Answer]) -> tuple[Answer, ...]:
        """With no `what` giving away a value on its line."""
        written = [one for one in answers if one.kind in ("line", "flow")]
        texts = {line: line.text for line in self._lines.values()}
        for answer in sorted(written, key=lambda one: one.place, reverse=True):
            line = self._lines[answer.place]
            start = answer.place.column - line.place.column
            texts[line] = f"{texts[line][:start]}…{texts[line][start + answer.length :]}"
        masks = {line.text.strip(): text.strip() for line, text in texts.items()}
        return tuple(
            structs.replace(one, what=texts[self._lines[one.place]].strip())
            if one.kind in ("line", "flow")
            else structs.replace(one, what=masks.get(one.what, one.what))
            for one in answers
        )


def _held(base: Answer, name: str, value: Text, kind: Kind, row: str, compared: bool) -> Answer:
    return structs.replace(
        base,
        text=value.text,
        place=value.place,
        kind=kind,
        length=len(value.text) + value.text.count("|"),
        row=row,
        blank=Expected(value.text).blank,
        guarded=_is_guarded(value.text, compared),
        name=name,
    )


def _is_guarded(text: str, compared: bool) -> bool:
    return compared or any(map(str.isdecimal, PLACEHOLDER.sub("", text)))


def _state(check: Check) -> str:
    state = str(
        getattr(check, "state", "in front" if isinstance(check, checks.InFront) else "there")
    )
    return f"not {state}" if check.negated else state


def _is_numeric(check: Check) -> bool:
    if isinstance(check, checks.HasValue):
        return check.comparison not in _TEXTUAL or check.tolerance is not None
    return isinstance(check, checks.Count)


def _find(line: str, text: str) -> int:
    """Where a value last stands on its own in a line."""
    found = list(re.finditer(rf"(?<![^\s\"“'‘(]){re.escape(text)}(?![\w%]|[.,]\d)", line))
    return found[-1].start() if found else max(line.rfind(text), 0)
