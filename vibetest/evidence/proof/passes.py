"""Each check of a plan, with what the last run in which it passed has kept of it."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from vibetest.evidence.proof.results import Remark
from vibetest.evidence.store import Store
from vibetest.evidence.verdicts import Run
from vibetest.model import steps
from vibetest.model.checks import Check, Expected, InFront, Logged, Never
from vibetest.model.events import Status, StepEnded
from vibetest.model.faults import Place
from vibetest.model.folder import SETTINGS
from vibetest.model.plan import Plan, PlannedStep
from vibetest.model.screen import Screen

Read = Callable[[str, str], Screen | None]
_Done = tuple[PlannedStep, StepEnded]
_Group = tuple[PlannedStep | None, tuple[str, ...], list[_Done]]
"""An action, the tree from before it, and the steps that look at what came of it."""
_PASSIVE = (
    Check,
    steps.Pause,
    steps.WaitFor,
    steps.Screenshot,
    steps.Remember,
    steps.Scroll,
    steps.ScrollTo,
    steps.HideKeyboard,
    steps.Waive,
    steps.IfAppears,
)
"""Steps that look, wait or clear the way, so that no check is about their effect."""


class Pass(Struct, frozen=True):
    plan: Plan
    place: Place
    line: str
    check: Check
    trees: tuple[str, ...] = ()
    """Those that it passed on. Empty if it never has."""
    run_trees: tuple[str, ...] = ()
    app: str = ""
    action: PlannedStep | None = None
    before: tuple[str, ...] = ()
    """The tree from before that action."""
    others: tuple[Check, ...] = ()
    """The other checks on the same action."""

    def screens(self, trees: Sequence[str], read: Read) -> list[Screen]:
        """All of them, or none if any is gone."""
        screens = [screen for tree in trees if (screen := read(tree, self.app))]
        return screens if len(screens) == len(trees) else []

    def remark(self, reason: str) -> Remark:
        return Remark(
            self.plan.title, self.place.file or self.plan.file, self.place.line, self.line, reason
        )


def passes(store: Store, plans: Sequence[Plan]) -> Iterator[Pass]:
    """The project's forbidden texts come last, once each."""
    forbidden: dict[str, Pass] = {}
    greens = store.last_passes()
    for plan in plans:
        runs = list(store.runs(greens.get((plan.file, plan.row, plan.key), ())))
        by_run = [_passes_in(plan, run) for run in runs]
        for index, planned in enumerate(plan.steps):
            if isinstance(planned.step, Check):
                never_run = Pass(plan, planned.place, planned.text(), planned.step)
                yield next((found[index] for found in by_run if index in found), never_run)
        for text in plan.never if runs else ():
            check, line = Never(Expected(text, quoted=True)), f"never: {text}"
            forbidden.setdefault(text, _watched(plan, Place(SETTINGS), line, check, runs[0]))
    yield from forbidden.values()


def _watched(plan: Plan, place: Place, line: str, check: Check, run: Run) -> Pass:
    trees = tuple(run.trees)
    return Pass(plan, place, line, check, trees, trees, run.started.info.app)


def _passes_in(plan: Plan, run: Run) -> dict[int, Pass]:
    ended = {one.index: one for one in run.steps if one.status is Status.PASSED}
    done = [(planned, ended[index]) for index, planned in enumerate(plan.steps) if index in ended]
    found, trees = {}, tuple(run.trees)
    for action, before, group in _by_action(done):
        checks = [(planned, end, planned.bound(end.remembered)) for planned, end in group]
        for planned, end, check in checks:
            others = tuple(one for *_, one in checks if one is not check and isinstance(one, Check))
            if isinstance(check, Never):
                found[end.index] = _watched(plan, planned.place, end.text, check, run)
            elif isinstance(check, Check):
                judged = end.trees or (trees if isinstance(check, InFront | Logged) else ())
                app = run.started.info.app
                found[end.index] = Pass(
                    plan, planned.place, end.text, check, judged, trees, app, action, before, others
                )
    return found


def _by_action(done: list[_Done]) -> list[_Group]:
    groups: list[_Group] = [(None, (), [])]
    for planned, end in done:
        if isinstance(planned.step, _PASSIVE):
            groups[-1][2].append((planned, end))
        else:
            groups.append((planned, end.trees[-1:], []))
    return groups
