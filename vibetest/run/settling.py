"""When a check has held for long enough to pass, or failed for long enough to be red."""

from msgspec import structs

from vibetest.model.checks import (
    Check,
    Count,
    HasState,
    HasValue,
    InFront,
    InOrder,
    Logged,
    See,
    State,
    Toast,
)
from vibetest.model.failures import Failure, FailureType
from vibetest.model.targets import Target
from vibetest.model.values import parse_number, plain
from vibetest.run.context import Context, Done
from vibetest.run.probes import probe
from vibetest.run.search import Search
from vibetest.run.snapshot import Snapshot
from vibetest.screen import Judgement, sought


class Pending:
    """One check on its way to a result, fed one tree at a time."""

    def __init__(
        self, run: Context, check: Check, *, is_wait: bool = False, is_echo: bool = False
    ) -> None:
        self._run, self._watcher = run, run.watcher
        self.check = check
        self.target: Target | None = getattr(check, "target", None)
        timed_from = run.watcher.now() if is_wait or not check.seconds else run.watcher.acted_at
        deadline = timed_from + run.seconds(check.seconds, run.settings.timeout)
        self.search = Search(run, self.target, deadline)
        self.judgement: Judgement | None = None
        self.result: Done | None = None
        self.on_the_screen = not isinstance(check, InFront | Logged)
        self.is_absence = check.negated and not isinstance(check, HasState)
        self.is_wait = is_wait
        self._is_echo = is_echo
        """It reads the last step's own input, which the app may yet take back."""
        self._was_true = self._held_before()
        self.must_last = not is_wait and (
            self.is_absence or self._was_true or isinstance(check, Count)
        )
        """It has to keep holding for `quiet`, as the app may not have reacted yet."""
        self.stale_toast = (
            isinstance(check, Toast) and not check.negated and self._was_true and run.touched_last
        )
        self._since = 0.0
        self._agreed = self._same_value = False

    @property
    def sweeps(self) -> bool:
        """Whether what is scrolled out of sight bears on it."""
        unseen = isinstance(self.check, See) and self.check.negated
        whole_list = unseen or isinstance(self.check, Count | InOrder)
        return whole_list and not self.check.on_screen

    def overdue(self, view: Snapshot) -> bool:
        return view.began >= self.search.deadline

    def observe(self, view: Snapshot) -> Judgement:
        now, last = probe(self._run, self.check, [view]), self.judgement
        self._agreed = last is not None and last.holds == now.holds
        self._same_value = last is not None and last.observed == now.observed
        if not self._agreed:
            all_along = last is None and now.holds and self._was_true
            self._since = self._watcher.acted_at if all_along else view.ended
        self.judgement = now
        return now

    def has_lasted(self, view: Snapshot) -> bool:
        """Whether a check that holds on this tree may now pass."""
        if isinstance(self.check, Logged) and not self.check.negated:
            return True
        if not self._agreed or (self.is_wait and self._was_true and not self._watcher.ready):
            return False
        if self._is_provisional(view) and not self.overdue(view):
            return False
        if self._same_value and not self.must_last:
            return True
        if view.began < self._since + self._run.settings.quiet:
            return False
        return not self.must_last or self.is_calm(view)

    def _is_provisional(self, view: Snapshot) -> bool:
        """Whether what shows may be a stand-in for an answer that is still on its way.

        Other words that a tap brings up are not held back, since they may be the sign of work
        itself. So may a figure with a time of its own, such as a percentage, but not money.
        """
        if self.is_wait or not view.awaits_answer(self._watcher.before):
            return False
        check = self.check
        texts = [check.expected.text] if isinstance(check, HasValue) else sought(check)
        figures = [one for text in texts if (one := parse_number(text, self._run.settings.locale))]
        if check.seconds:
            return any(one.units - {"%"} for one in figures)
        just_opened = not view.spinners and not self._run.touched_last
        typed = {plain(text).casefold() for text in self._run.typed if text}
        was_typed = any(plain(text).casefold() in typed for text in texts)
        is_switch = isinstance(check, HasState) and check.state is State.ON
        return just_opened or bool(figures) or was_typed or is_switch or self._is_echo

    def is_stuck_loading(self, view: Snapshot) -> bool:
        """A page that polls is busy by turns, so it has `quiet` more in which to be seen idle."""
        grace = 0 if view.spinners else self._run.settings.quiet
        late = view.began >= self.search.deadline + grace
        return late and view.began_loading(self._watcher.before)

    def is_calm(self, view: Snapshot) -> bool:
        """Nothing has come or gone for `quiet`, and nothing is loading.

        A screen that never rests, or whose spinner was there all along, is given its full time.
        """
        if self.overdue(view):
            rested = view.began >= self._watcher.acted_at + self._run.settings.quiet
            return rested and not view.began_loading(self._watcher.before)
        return (
            view.began >= self._watcher.changed_at + self._run.settings.quiet and not view.loading
        )

    def is_lost(self, view: Snapshot) -> bool:
        """Whether the last action brought up what should be absent, for longer than a flash.

        Waiting for an error message to fade must not turn it green.
        """
        if self.is_wait or self.check.seconds or not (self.is_absence and self._was_true):
            return False
        if not self.judgement or not self.judgement.failure or view.loading:
            return False
        shown = self.judgement.failure.type is FailureType.UNEXPECTED_ELEMENT
        return shown and view.began >= self._since + self._run.settings.quiet

    def reopen_if_overtaken(self, view: Snapshot, *, scrolled: bool) -> None:
        """Take back a pass that rested on nothing happening, if the app has since moved on.

        While a neighbour still waits, the screen that this passed on may be the old one.
        """
        done = self.result
        if done is None or done.failure or not self.must_last or len(done.seen) > 1:
            return
        if scrolled and self.target and self.target.ordinal is not None:
            return
        now = probe(self._run, self.check, [view])
        broken = not now.holds and not (scrolled and now.refusal)
        changed = self._watcher.changed_at > done.seen[-1].ended and not self.overdue(view)
        if broken or (changed and not scrolled):
            self.result = self.judgement = None

    def finish(self, judgement: Judgement, views: list[Snapshot]) -> None:
        failure = judgement.failure
        if failure and self.is_wait and failure.type is FailureType.UNEXPECTED_ELEMENT:
            failure = structs.replace(failure, type=FailureType.TIMEOUT)
        if failure and failure.type is FailureType.VALUE_MISMATCH and self._same_value:
            lasted = views[-1].ended - self._since
            failure = structs.replace(
                failure, message=f"{failure.message} Unchanged for {lasted:.1f} s."
            )
        if views[-1] is self._watcher.latest:
            self._run.album.take(views[-1], always=bool(failure))
        self.result = Done(
            tuple(views),
            judgement.rect,
            expected=judgement.expected,
            observed=judgement.observed,
            failure=failure,
            screenshot=self._run.album.picture(views[-1]),
        )

    def give_up_loading(self, judgement: Judgement, view: Snapshot) -> None:
        message = "The screen was still loading when time ran out, so this proves nothing."
        failure = Failure(FailureType.TIMEOUT, message, judgement.expected, "still loading")
        self.finish(structs.replace(judgement, holds=False, failure=failure), [view])

    def _held_before(self) -> bool:
        before = self._watcher.before
        if isinstance(self.check, InFront):
            return True
        if before is None or not self.on_the_screen:
            return False
        if isinstance(self.check, Toast):
            return probe(self._run, self.check, [before]).holds
        return not self._watcher.before_is_exact or probe(self._run, self.check, [before]).holds
