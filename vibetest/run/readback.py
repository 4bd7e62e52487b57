"""Reading back what was typed or switched, before anything else is touched."""

from collections.abc import Callable

from msgspec import Struct

from vibetest.model.failures import Failed, Failure, FailureType
from vibetest.model.plan import PlannedStep
from vibetest.model.screen import Element, Screen
from vibetest.run.reporter import Reporter
from vibetest.run.watcher import Watcher
from vibetest.screen import same_element

Numbered = tuple[int, PlannedStep]
"""A step with its place in the plan."""


class Entry(Struct, frozen=True):
    """One input that has yet to be seen on the screen."""

    name: str
    element: Element
    expected: str
    read: Callable[[Screen], tuple[bool | None, str]]
    """Whether it took, or None if that can't be told, and what the control shows."""
    step: Numbered | None


class NotAccepted(Failed):
    """The failure belongs to the earlier step that made the input."""

    def __init__(self, failure: Failure, step: Numbered | None) -> None:
        super().__init__(failure)
        self.step = step


class ReadBack:
    def __init__(self, watcher: Watcher, reporter: Reporter, timeout: float) -> None:
        self._watcher = watcher
        self._reporter = reporter
        self._timeout = timeout
        self.entries: list[Entry] = []

    def drop(self, element: Element, screen: Screen) -> None:
        """Stop expecting anything of a control that is about to be set again, or checked."""
        self.entries = [
            entry
            for entry in self.entries
            if (now := same_element(entry.element, screen)) is None or now.index != element.index
        ]

    def confirm(self) -> None:
        """Wait until every input shows. Nothing is ever typed or tapped a second time."""
        entries, self.entries = self.entries, []
        if not entries:
            return
        give_up = self._watcher.now() + self._timeout
        for snapshot in self._watcher.looks():
            readings = [(entry, *entry.read(snapshot.screen)) for entry in entries]
            wrong = [(entry, shows) for entry, took, shows in readings if took is False]
            overdue = snapshot.began >= give_up
            if wrong and overdue:
                raise _not_accepted(*wrong[0])
            unknown = [entry for entry, took, _ in readings if took is None]
            if not wrong and (not unknown or self._watcher.steady or overdue):
                for entry in unknown:
                    self._reporter.note(
                        f"{entry.name} is unverified: it is masked, gone or shows no value."
                    )
                return


def _not_accepted(entry: Entry, shows: str) -> NotAccepted:
    message = (
        f"{entry.name} did not take its input, and it was not tried again. If the app is meant "
        "to change or refuse it, check it on the next line."
    )
    failure = Failure(FailureType.INPUT_NOT_ACCEPTED, message, entry.expected, shows)
    return NotAccepted(failure, entry.step)
