"""The warnings of `check`: scenarios that would run, but prove less than they seem to."""

import re
from collections.abc import Iterator

from vibetest.model import checks, steps
from vibetest.model.checks import Check, Comparison
from vibetest.model.faults import Fault, Severity
from vibetest.model.plan import PlannedStep
from vibetest.project.expansion import flattened, origins
from vibetest.project.review import Review
from vibetest.project.thresholds import NUMBER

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


def cautions(review: Review) -> Iterator[Fault]:
    if not review.document.flow:
        yield from lone_absences(review)
    yield from _quoted_cells(review)
    yield from _unused_numbers(review)
    yield from _unwatched_files(review)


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
    used = {one.name for one in origins(flattened(review.expansion.steps))}
    for name, at in table.columns.items():
        if (
            at
            and name not in used
            and all(re.fullmatch(NUMBER, row[at].text) for row in table.rows)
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


def _quoted_cells(review: Review) -> Iterator[Fault]:
    for answer in review.answers:
        if answer.kind == "cell" and re.fullmatch('["“].*["”]', answer.text):
            message = "the quotes in this cell are part of the expected value"
            advice = "Remove them, unless the app shows them."
            yield Fault(message, answer.place, advice, Severity.WARNING)


def _unwatched_files(review: Review) -> Iterator[Fault]:
    free = {one.source for one in review.requirements if not one.file}
    for source in review.written.sources:
        if source.text in free and re.search(r"\.md\b", source.text) and "://" not in source.text:
            message = "this is taken as free text, so a change to the file won't unseal it"
            yield Fault(message, source.place, "Cite a section as file.md#R6.", Severity.WARNING)
