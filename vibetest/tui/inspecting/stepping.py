"""Doing the editor's lines on the open session, and writing down what the inspector does."""

from collections.abc import Callable, Sequence

from vibetest.language import describe
from vibetest.model.checks import Check
from vibetest.model.events import Status, StepEnded
from vibetest.model.faults import Fault, InvalidInput
from vibetest.model.plan import Phase, PlannedStep
from vibetest.model.steps import Launch, Step
from vibetest.project import Review
from vibetest.project.answers import expectations
from vibetest.tui.inspecting.inspector import Inspector
from vibetest.tui.marks import RUNNING, STATUS_MARKS
from vibetest.tui.writing.editor import StepEditor

ByRow = dict[int, list[PlannedStep]]
"""Each line's steps, with no blank check among them. Row -1 holds the set-up."""


def steps_by_row(review: Review, example: int) -> ByRow:
    plan = review.plans[min(example, len(review.plans) - 1)]
    rows: ByRow = {}
    for planned in plan.steps:
        step, spot = planned.bound(), review.spot((*planned.via, planned.place)[0])
        if isinstance(step, Check) and any(one.blank for one in expectations(step)):
            continue
        if planned.phase is Phase.SETUP:
            rows.setdefault(-1, []).append(planned)
        elif spot and planned.phase is Phase.STEPS:
            rows.setdefault(spot.line, []).append(planned)
    return rows


class Stepper:
    def __init__(self, editor: StepEditor, inspector: Inspector, plan: Callable[[], ByRow]) -> None:
        self._editor, self._inspector, self._plan = editor, inspector, plan

    async def go(self, how: str) -> None:
        """`how` is one of the inspector's `STEPPING`. The cursor stops on a line that fails."""
        editor, plan = self._editor, self._plan()
        cursor = editor.row
        onward = self._step_rows(cursor, editor.document.line_count)
        rows = {
            "try": [row for row in onward[:1] if row == cursor],
            "step": onward[:1],
            "up to cursor": [-1, *self._step_rows(0, cursor)],
            "go on": onward,
        }[how]
        if not rows:
            raise InvalidInput(Fault("there is no step here", advice="Put the cursor on one."))
        text = editor.text
        async with self._inspector.working() as session:
            if how == "up to cursor":
                editor.clear_marks()
                await session.relaunch()
            for row in rows:
                if row >= 0 and row not in plan and editor.fault_at(row):
                    editor.move_cursor((row, 0))
                    break
                editor.set_mark(row, RUNNING)
                status = Status.SKIPPED
                try:
                    status = _status(await session.perform(plan.get(row, ())))
                finally:
                    editor.set_mark(row, STATUS_MARKS[status])
                if session.link.stopped or editor.text != text:
                    break
                if status is Status.FAILED:
                    editor.move_cursor((max(row, 0), 0))
                    break
                if how in ("step", "go on"):
                    editor.move_cursor(editor.clamp_visitable((row + 1, 0)))

    async def record(self, step: Step, *, perform: bool) -> None:
        """An action is written only once it has worked."""
        text = describe(step)
        if perform:
            ended = await self._inspector.perform([PlannedStep(step, text)])
            if _status(ended) is not Status.PASSED:
                return
        if not self._editor.text.strip():
            self._editor.add_line(describe(Launch()))
        row = self._editor.add_line(text)
        if perform:
            self._editor.set_mark(row, STATUS_MARKS[Status.PASSED])

    def _step_rows(self, start: int, end: int) -> list[int]:
        read = ((row, self._editor.parsed(row)) for row in range(start, end))
        return [row for row, line in read if line.steps or line.error]


def _status(ended: Sequence[StepEnded]) -> Status:
    statuses = {one.status for one in ended}
    return next((one for one in (Status.FAILED, Status.PASSED) if one in statuses), Status.SKIPPED)
