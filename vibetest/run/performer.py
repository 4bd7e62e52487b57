"""Performing planned steps and reporting each. Runs, stepping and agents all come through here."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from msgspec import structs

from vibetest.model import steps
from vibetest.model.checks import Check
from vibetest.model.devices import AppState
from vibetest.model.events import Status, StepEnded, StepStarted
from vibetest.model.failures import Failed, Failure, FailureType
from vibetest.model.plan import PlannedStep
from vibetest.model.support import unsupported
from vibetest.run import actions, checking, waiting
from vibetest.run.context import CUT_OFF, Context, Done, invalid
from vibetest.run.forbidden import Lookout
from vibetest.run.launching import Launcher
from vibetest.run.readback import NotAccepted, Numbered
from vibetest.run.settling import Pending
from vibetest.run.variables import names_needed


class Performer:
    def __init__(self, run: Context) -> None:
        self._run = run
        self.launcher = Launcher(run)
        self.lookout = Lookout(run)
        run.watcher.observers.append(self.lookout)
        self.ended: list[StepEnded] = []
        self.failures: list[Failure] = []

    def perform(self, numbered: Sequence[Numbered], *, last: bool = False) -> bool:
        """Go until something fails, and report the rest as skipped. True if nothing failed."""
        platform = self._run.device.info.platform
        todo = [(index, step) for index, step in numbered if step.runs_on(platform)]
        failures, position = len(self.failures), 0
        while position < len(todo) and len(self.failures) == failures:
            if group := _checks_at(todo, position):
                self._check(group, last=last and position + len(group) == len(todo))
            else:
                self._act(todo[position], following=_checks_at(todo, position + 1))
            position += len(group) or 1
        if todo and len(self.failures) == failures:
            self._read_back(todo[-1])
        self._run.readback.entries.clear()
        self.skip(todo[position:], "An earlier step failed.")
        return len(self.failures) == failures

    def skip(self, numbered: Sequence[Numbered], why: str) -> None:
        for each in numbered:
            self.report(each, Done(note=why), status=Status.SKIPPED)

    def report(
        self,
        numbered: Numbered,
        done: Done,
        began: float | None = None,
        status: Status | None = None,
    ) -> None:
        run, (index, planned) = self._run, numbered
        text = planned.text(self._shown_values())
        line = structs.replace(planned.place, column=0)
        failure = done.failure and structs.replace(done.failure, place=line, step=text)
        is_check = isinstance(planned.step, Check)
        used = names_needed(run.settings, planned) if is_check else ()
        ended = StepEnded(
            index,
            text,
            status or (Status.FAILED if failure else Status.PASSED),
            planned.place,
            planned.phase,
            check=is_check,
            seconds=0.0 if began is None else round(run.watcher.now() - began, 3),
            trees=tuple(map(run.album.tree, done.seen)),
            screenshot=done.screenshot or (run.album.picture(done.seen[-1]) if done.seen else ""),
            rect=done.rect,
            expected=done.expected or (failure.expected if failure else ""),
            observed=done.observed or (failure.observed if failure else ""),
            note=done.note,
            failure=failure,
            remembered={name: run.values[name] for name in used if name in run.values},
        )
        self.ended.append(run.reporter.secrets.mask(ended))
        self.failures += [failure] if failure else []
        run.reporter.emit(ended)

    def fail(self, numbered: Numbered, error: Failed, began: float | None = None) -> None:
        """Report the failure with the screen as it is now, against the step that it belongs to."""
        if isinstance(error, NotAccepted) and error.step:
            if error.step != numbered:
                self.skip([numbered], "An earlier step failed.")
            numbered = error.step
        failure, view = self._explained(error.failure), self._run.watcher.latest
        if view and failure.type not in CUT_OFF:
            self._run.album.take(view, always=True)
        self.report(numbered, Done((view,) if view else (), failure=failure), began)

    def _act(self, numbered: Numbered, following: list[Numbered]) -> None:
        began = self._start(numbered)
        try:
            step = self._bound(numbered[1])
            done = self.launcher.before(step) or self._do(numbered, step, following)
        except Failed as error:
            self.fail(numbered, error, began)
            return
        if done:
            self.report(numbered, done, began)
        self._run.log.read_soon_if_due()

    def _do(self, numbered: Numbered, step: steps.Step, following: list[Numbered]) -> Done | None:
        """None for an `If` whose steps have been performed, and have reported for it."""
        run, (index, planned) = self._run, numbered
        if isinstance(step, steps.IfAppears):
            run.readback.confirm()
            if not waiting.appears(run, step.target):
                return Done(note="It did not appear.")
            self.perform([(index, inner) for inner in planned.then])
            return None
        if not isinstance(step, steps.Command | steps.WaitFor | steps.Pause):
            checking.outlast_toasts(run, [each.bound(run.values) for _, each in following])
        run.step = numbered
        return actions.perform(run, step)

    def _check(self, group: list[Numbered], *, last: bool) -> None:
        run = self._run
        began = min([self._start(numbered) for numbered in group])
        pending: list[Pending] = []
        stopped = None
        try:
            checks = [step for _, each in group if isinstance(step := self._bound(each), Check)]
            self.launcher.before(checks[0])
            echoes = checking.replace_read_backs(run, checks)
            run.readback.confirm()
            pending = [Pending(run, check, is_echo=check in echoes) for check in checks]
            checking.settle(run, pending, last=last)
        except Failed as error:
            stopped = error
        results = [one.result for one in pending] or [None] * len(group)
        for numbered, done in zip(group, results, strict=True):
            if done is not None:
                failure = done.failure and self._explained(done.failure)
                waited_for_others = run.watcher.now() - max(done.seen[-1].ended, began)
                self.report(
                    numbered, structs.replace(done, failure=failure), began + waited_for_others
                )
            elif stopped is not None:
                self.fail(numbered, stopped, began)
                stopped = None
            else:
                self.skip([numbered], "An earlier step failed.")
        if stopped is not None:
            self.fail(group[-1], stopped, began)

    def _read_back(self, last: Numbered) -> None:
        try:
            self._run.readback.confirm()
        except Failed as error:
            self.fail(error.step or last if isinstance(error, NotAccepted) else last, error)

    def _start(self, numbered: Numbered) -> float:
        index, planned = numbered
        self._run.reporter.emit(
            StepStarted(index, planned.text(self._shown_values()), planned.place)
        )
        return self._run.watcher.now()

    def _bound(self, planned: PlannedStep) -> steps.Step:
        run = self._run
        run.controls.stop_if_cancelled()
        for name in names_needed(run.settings, planned):
            if name not in run.values:
                raise invalid(f"<{name}> has no value at this point.")
        step = planned.bound(run.values)
        if why := unsupported(step, run.device.info.platform):
            raise invalid(f"This can't be done here: {why}.")
        return step

    def _shown_values(self) -> dict[str, str]:
        mask = self._run.reporter.secrets.mask
        return {name: value for name, value in self._run.values.items() if mask(value) == value}

    def _explained(self, failure: Failure) -> Failure:
        """A crash is no driver error: it shows only as some later step's failure."""
        run = self._run
        if failure.type not in _A_CRASH_CAN_CAUSE:
            return failure
        with suppress(Failed):
            run.log.read()
            died = failure.type is FailureType.LEFT_APP and self.launcher.should_be_running
            if run.log.crash or (died and run.device.app_state() is AppState.STOPPED):
                message = f"The app crashed. {run.log.crash}".strip()
                return structs.replace(failure, type=FailureType.APP_CRASHED, message=message)
        return failure


_A_CRASH_CAN_CAUSE = (
    FailureType.LEFT_APP,
    FailureType.ELEMENT_NOT_FOUND,
    FailureType.SCROLL_ELEMENT_NOT_FOUND,
    FailureType.SYSTEM_DIALOG,
    FailureType.UNREADABLE_SCREEN,
    FailureType.TIMEOUT,
)


def _checks_at(todo: Sequence[Numbered], position: int) -> list[Numbered]:
    following = (todo[place] for place in range(position, len(todo)))
    return list(takewhile(lambda each: isinstance(each[1].step, Check), following))
