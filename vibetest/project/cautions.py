"""The warnings of `check`: scenarios that would run, but prove less than they seem to."""

import re
from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

from vibetest.model import checks, steps
from vibetest.model.checks import Check, Comparison
from vibetest.model.faults import Fault, InvalidInput, Place, Severity
from vibetest.model.plan import PlannedStep
from vibetest.model.values import numbers_in
from vibetest.project.expansion import flattened
from vibetest.project.library import Library
from vibetest.project.requirements import MARKDOWN, Requirement
from vibetest.project.review import Review

_SAME_SCREEN = (
    steps.Screenshot,
    steps.Remember,
    steps.Pause,
    steps.WaitFor,
    steps.Scroll,
    steps.ScrollTo,
    steps.Waive,
    steps.HideKeyboard,
    steps.CallHook,
)
_OFF_SCREEN = (checks.Never, checks.Logged, checks.InFront)
_NUMBER = r"[-−]?[$€£¥₹]?\d(?:[\d,.]{0,30}\d)?(?: ?[%€])?"
_BEYOND = "over|under|above|below"
_BOUND = "at least|at most|up to|exceeds?|(?:minimum|maximum)(?: of| is)?"
_COMPARED = "more|less|fewer|greater|higher|lower|older|younger|longer|shorter"
_THRESHOLD = re.compile(
    rf"(?<![\w.,]){_NUMBER}(?: [a-z]+){{0,2}} (?:or|and) "
    rf"(?:{_BEYOND}|{_COMPARED})\b"
    rf"|(?:\b(?:{_BEYOND}|{_BOUND}|(?:no )?(?:{_COMPARED}) than) |(?<=\w )[<>≤≥]=? ?){_NUMBER}",
    re.IGNORECASE,
)


def lone_absences(review: Review) -> Iterator[Fault]:
    """An absence is as true on the wrong screen, unless something there is checked for."""
    screen: list[PlannedStep] = []
    for planned in [*(step.planned for step in review.expansion.steps), None]:
        if planned and isinstance(planned.step, Check):
            screen += [] if isinstance(planned.step, _OFF_SCREEN) else [planned]
        elif screen and not (planned and isinstance(planned.step, _SAME_SCREEN)):
            if all(map(_is_absence, screen)):
                message = "nothing shows that this absence is checked on the right screen"
                advice = "Add a check for something that should be there."
                yield Fault(message, screen[0].place, advice, Severity.WARNING)
            screen = []


def _unused_numbers(review: Review) -> Iterator[Fault]:
    """A column of numbers that no step uses is likely to be a check that was left out."""
    table = review.examples.table
    if review.examples.file or review.expansion.faults or not table.rows:
        return
    steps = flattened(review.expansion.steps)
    used = {one.name for step in steps for value in step.values.values() for one in value.origins}
    for name, at in table.columns.items():
        if (
            at
            and name not in used
            and all(re.fullmatch(_NUMBER, row[at].text) for row in table.rows)
        ):
            advice = f"Check it, as in `Total should be <{name}>`, or remove it."
            message = f'no step uses the column "{name}"'
            yield Fault(message, table.header[at].place, advice, Severity.WARNING)


def _is_absence(planned: PlannedStep) -> bool:
    step = planned.step
    if isinstance(step, checks.Count):
        below = step.comparison in (Comparison.LESS, Comparison.AT_MOST)
        return not step.negated and (below or step.expected.text == "0")
    return isinstance(step, checks.See | checks.Toast) and step.negated


class Cautions:
    """Gathers, over the scenarios checked, the thresholds that they cite and the numbers tried."""

    def __init__(self) -> None:
        self._thresholds: dict[Requirement, dict[Decimal, Fault]] = {}
        self._tried: dict[Requirement, set[Decimal]] = {}
        self._seen: set[str] = set()

    def add(self, other: "Cautions") -> None:
        self._thresholds |= other._thresholds
        self._seen |= other._seen
        for cited, numbers in other._tried.items():
            self._tried.setdefault(cited, set()).update(numbers)

    def of(self, review: Review) -> Iterator[Fault]:
        for cited in review.requirements:
            if cited not in self._thresholds:
                self._thresholds[cited] = dict(_thresholds(cited, review.library.settings.locale))
        self._note_numbers(review)
        if not review.document.flow:
            yield from lone_absences(review)
        for answer in review.answers:
            if answer.kind == "cell" and re.fullmatch('["“].*["”]', answer.text):
                message = "the quotes in this cell are part of the expected value"
                yield Fault(
                    message,
                    answer.place,
                    "Remove them, unless the app shows them.",
                    Severity.WARNING,
                )
        yield from _unused_numbers(review)
        free = {one.source for one in review.requirements if not one.file}
        for source in review.written.sources:
            if (
                source.text in free
                and re.search(r"\.md\b", source.text)
                and "://" not in source.text
            ):
                message = "this is taken as free text, so a change to the file won't unseal it"
                yield Fault(
                    message, source.place, "Cite a section as file.md#R6.", Severity.WARNING
                )

    def _note_numbers(self, review: Review) -> None:
        self._seen.add(review.document.file)
        cited = [one for one in review.requirements if _has_threshold(one.text)]
        if not cited:
            return
        texts = {step.planned.line for step in flattened(review.expansion.steps)}
        texts |= {
            value.template for step in review.expansion.steps for value in step.values.values()
        }
        texts |= {cell.text for row in review.examples.table.rows for cell in row}
        texts |= {answer.text for answer in review.answers}
        unnumbered = (re.sub(r"^\d+[.)] ", "", text) for text in texts if re.search(r"\d", text))
        numbers = {
            one.value for one in numbers_in(" ; ".join(unnumbered), review.library.settings.locale)
        }
        for requirement in cited:
            self._tried.setdefault(requirement, set()).update(numbers)

    def untried_thresholds(self, library: Library) -> list[Fault]:
        if self._untried():
            flows: dict[str, Review] = {}
            files = {cited.file for cited in self._thresholds}
            for name in set(library.folder.scenarios()) - self._seen:
                with suppress(InvalidInput):
                    written = library.read(name)
                    if any(library.sources.cite(one).file in files for one in written.sources):
                        self._note_numbers(Review(written, library, flows))
        return self._untried()

    def _untried(self) -> list[Fault]:
        tried: dict[tuple[str, int], set[Decimal]] = {}
        for cited, numbers in self._tried.items():
            for line in cited.lines:
                tried[cited.file, line] = tried.get((cited.file, line), set()) | numbers
        return [
            fault
            for thresholds in self._thresholds.values()
            for number, fault in thresholds.items()
            if number not in tried.get((fault.place.file, fault.place.line), ())
        ]


@lru_cache(maxsize=1024)
def _has_threshold(text: str) -> bool:
    return bool(_THRESHOLD.search(text.replace("*", "").replace("\n", " ")))


def _thresholds(cited: Requirement, locale: str) -> Iterator[tuple[Decimal, Fault]]:
    text = cited.text.replace("*", "") if cited.file.lower().endswith((*MARKDOWN, ".txt")) else ""
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    for found in _THRESHOLD.finditer(text.replace("\n", " ")):
        if len(numbers := numbers_in(found[0], locale)) == 1:
            row = bisect(starts, found.start()) - 1
            place = Place(cited.file, cited.lines.start + row, found.start() - starts[row] + 1)
            message = f'no scenario that cites this tries "{found[0]}" exactly'
            advice = "Add an example right on the limit."
            yield numbers[0].value, Fault(message, place, advice, Severity.WARNING)
