"""Bringing a target into view, as a person would: scroll to it, or put the keyboard away."""

from collections.abc import Callable
from itertools import chain

from vibetest.model.screen import Element
from vibetest.model.steps import Direction, HideKeyboard
from vibetest.model.targets import Target
from vibetest.run.context import Context
from vibetest.run.scrolling import MOST_SLIDES, Endless, explore, forward, slide, travel
from vibetest.run.snapshot import Snapshot
from vibetest.screen import Found, Purpose, Refusal, Why, locate, scrollers

_MOST_EXPLORATIONS = 2
"""Before the deadline. One more is made at it, for what came late and out of sight."""


class Search:
    """The attempts made to reveal one target. Scrolling never uses up its time."""

    def __init__(
        self, run: Context, target: Target | None, deadline: float, way: Direction | None = None
    ) -> None:
        self._run = run
        self._target = target
        self._way = way
        self.deadline = deadline
        # An ordinal counts what shows, so blind scrolling would change what it means.
        self._may_explore = target is not None and target.ordinal is None
        self._slides = 0
        self._hid_keyboard = False
        self._explored: list[int] = []
        self._explored_last = self._lined_up = False

    def list_to_line_up(self, view: Snapshot) -> Element | None:
        """The list whose rows out of sight may hold the real `last`, or the real `first`."""
        target = self._target
        if self._lined_up or target is None or target.ordinal is None or target.anchor:
            return None
        if target.ordinal > 0 and not self._run.drifted:
            return None
        found = locate(target, view.screen, Purpose.READ)
        element = found.element if isinstance(found, Found) else None
        lists = {one.element.index for one in scrollers(view.screen)}
        while element and element.parent is not None:
            element = view.screen.elements[element.parent]
            if element.index in lists:
                return element
        return None

    def line_up(self, view: Snapshot) -> bool:
        """Go to the end of the list that the ordinal counts from. False if there is no need."""
        run, target, container = self._run, self._target, self.list_to_line_up(view)
        if container is None or target is None or target.ordinal is None:
            return False
        self._lined_up, began = True, run.watcher.now()
        way = forward(container) if target.ordinal < 0 else forward(container).opposite
        list(travel(run, container, way))
        if abs(target.ordinal) == 1:
            # Past a header or a footer, the first match to come into view is the outermost.
            for later in chain([run.watcher.settled()], travel(run, container, way.opposite)):
                found = locate(target, later.screen, Purpose.READ)
                if isinstance(found, Found) or found.why is not Why.MISSING:
                    break
        run.drifted = target.ordinal < 0
        self.deadline += run.watcher.now() - began
        return True

    def advance(
        self, view: Snapshot, refusal: Refusal, arrived: Callable[[Snapshot], bool]
    ) -> bool:
        """Try the next thing that might reveal the target. False if there is none for now."""
        watcher = self._run.watcher
        overdue = view.began >= self.deadline
        if not overdue and not (watcher.steady and watcher.ready):
            return False
        moved = (
            self._hide_keyboard(view, refusal)
            or self._follow(view, refusal)
            or self._explore(view, refusal, arrived, overdue)
        )
        if moved:
            self.deadline = max(self.deadline, watcher.now() + self._run.settings.quiet)
        return moved

    def _hide_keyboard(self, view: Snapshot, refusal: Refusal) -> bool:
        waited = view.began >= self._run.watcher.acted_at + self._run.settings.quiet
        in_the_way = refusal.why is Why.KEYBOARD or (refusal.why is Why.MISSING and waited)
        if self._hid_keyboard or not in_the_way or view.screen.keyboard is None:
            return False
        self._hid_keyboard = True
        self._run.reporter.note("Putting the keyboard away.")
        self._run.nudge(HideKeyboard())
        self._explored.clear()
        return True

    def _follow(self, view: Snapshot, refusal: Refusal) -> bool:
        """Scroll toward a target whose place the tree gives."""
        if not refusal.container or not refusal.direction or self._slides >= MOST_SLIDES:
            return False
        moved = slide(self._run, view, refusal.container, refusal.direction)
        self._slides = self._slides + 1 if moved else MOST_SLIDES
        self._run.drifted = True
        return True

    def _explore(
        self, view: Snapshot, refusal: Refusal, arrived: Callable[[Snapshot], bool], overdue: bool
    ) -> bool:
        if refusal.why not in (Why.MISSING, Why.OFF_SCREEN, Why.KEYBOARD) or not self._may_explore:
            return False
        if overdue:
            if self._explored_last:
                return False
            self._explored_last = True
        elif (
            view.began_loading(self._run.watcher.before)
            or view.shape in self._explored
            or len(self._explored) >= _MOST_EXPLORATIONS
        ):
            return False
        self._run.drifted = self._run.drifted or bool(scrollers(view.screen))
        try:
            scrolled = explore(self._run, arrived, self._way)
        except Endless as endless:
            self._run.reporter.note(str(endless))
            self._may_explore = False
            return True
        if scrolled:
            self._explored.append((self._run.watcher.latest or view).shape)
        return scrolled
