"""Text that must never appear, watched for on every tree."""

from vibetest.model.checks import Expected, Never
from vibetest.model.failures import Failed, FailureType
from vibetest.run.context import Context
from vibetest.run.snapshot import Snapshot


class Lookout:
    def __init__(self, run: Context) -> None:
        self._run = run
        self.checks: list[Never] = []

    def forbid(self, text: str) -> None:
        self.checks.append(Never(Expected(text, quoted=True)))

    def __call__(self, view: Snapshot) -> None:
        if self._run.elsewhere(view):
            return
        for check in self.checks:
            failure = view.judge(check, self._run.settings.locale).failure
            if failure and failure.type is FailureType.FORBIDDEN_TEXT:
                self.checks.remove(check)
                raise Failed(failure)

    def last_look(self) -> Snapshot | None:
        """Watch until the last action has had `quiet` in which to bring something up."""
        watcher, settings = self._run.watcher, self._run.settings
        give_up = watcher.now() + settings.timeout
        for view in watcher.looks() if self.checks else ():
            loading = view.awaits_answer(watcher.before)
            if view.began >= give_up or (
                view.began >= watcher.changed_at + settings.quiet and not loading
            ):
                return view
        return None
