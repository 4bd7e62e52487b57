"""Limits in cited requirements, such as "$50 or more", that no citing scenario tries exactly."""

import re
from bisect import bisect
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

from vibetest.model.faults import Fault, InvalidInput, Place, Severity
from vibetest.model.values import numbers_in
from vibetest.project.expansion import flattened
from vibetest.project.library import Library
from vibetest.project.requirements import MARKDOWN, Requirement
from vibetest.project.review import Review

NUMBER = r"[-−]?[$€£¥₹]?\d(?:[\d,.]{0,30}\d)?(?: ?[%€])?"
_BEYOND = "over|under|above|below"
_BOUND = "at least|at most|up to|exceeds?|(?:minimum|maximum)(?: of| is)?"
_COMPARED = "more|less|fewer|greater|higher|lower|older|younger|longer|shorter"
_THRESHOLD = re.compile(
    rf"(?<![\w.,]){NUMBER}(?: [a-z]+){{0,2}} (?:or|and) "
    rf"(?:{_BEYOND}|{_COMPARED})\b"
    rf"|(?:\b(?:{_BEYOND}|{_BOUND}|(?:no )?(?:{_COMPARED}) than) |(?<=\w )[<>≤≥]=? ?){NUMBER}",
    re.IGNORECASE,
)


class Thresholds:
    """Gathers, over the scenarios checked, the thresholds that they cite and the numbers tried."""

    def __init__(self) -> None:
        self._cited: dict[Requirement, dict[Decimal, Fault]] = {}
        self._tried: dict[Requirement, set[Decimal]] = {}
        self._seen: set[str] = set()

    def add(self, other: "Thresholds") -> None:
        self._cited |= other._cited
        self._seen |= other._seen
        for cited, numbers in other._tried.items():
            self._tried.setdefault(cited, set()).update(numbers)

    def note(self, review: Review) -> None:
        self._seen.add(review.document.file)
        for cited in review.requirements:
            if cited.file and cited not in self._cited:
                self._cited[cited] = dict(_thresholds(cited, review.library.settings.locale))
        self._note_tried(review)

    def untried(self, library: Library) -> list[Fault]:
        """A scenario that wasn't checked counts too, so those are read if it could matter."""
        if self._untried():
            files = {cited.file for cited in self._cited}
            for name in set(library.folder.scenarios()) - self._seen:
                with suppress(InvalidInput):
                    written = library.read(name)
                    if any(library.sources.cite(one).file in files for one in written.sources):
                        self._note_tried(Review(written, library))
        return self._untried()

    def _note_tried(self, review: Review) -> None:
        if cited := [one for one in review.requirements if _has_threshold(one.text)]:
            numbers = _numbers_of(review)
            for requirement in cited:
                self._tried.setdefault(requirement, set()).update(numbers)

    def _untried(self) -> list[Fault]:
        limits = {number for thresholds in self._cited.values() for number in thresholds}
        tried: dict[tuple[str, int], set[Decimal]] = {}
        for cited, numbers in self._tried.items():
            met = numbers & limits
            for line in cited.lines:
                tried.setdefault((cited.file, line), set()).update(met)
        return [
            fault
            for thresholds in self._cited.values()
            for number, fault in thresholds.items()
            if number not in tried.get((fault.place.file, fault.place.line), ())
        ]


def _numbers_of(review: Review) -> set[Decimal]:
    steps = review.expansion.steps
    texts = {step.planned.line for step in flattened(steps)}
    texts |= {value.template for step in steps for value in step.values.values()}
    texts |= {cell.text for row in review.examples.table.rows for cell in row}
    texts |= {answer.text for answer in review.answers}
    unnumbered = (re.sub(r"^\d+[.)] ", "", text) for text in texts if re.search(r"\d", text))
    return {one.value for one in numbers_in(" ; ".join(unnumbered), review.library.settings.locale)}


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
