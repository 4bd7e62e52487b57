"""The dry run: every step written out, how it was read, and what the last screens made of it."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from vibetest.language import describe
from vibetest.model import steps
from vibetest.model.checks import Check, Count, See
from vibetest.model.faults import Place
from vibetest.model.plan import Phase, Plan, PlannedStep
from vibetest.model.screen import Screen
from vibetest.model.targets import Target
from vibetest.model.text import counted
from vibetest.screen import Found, Purpose, Why, locate
from vibetest.tui.bench import Bench
from vibetest.tui.look import ACTIVE, BAD, GOOD, MUTED, WARN, Mark, line, spread
from vibetest.tui.messages import GoTo
from vibetest.tui.widgets.rows import Rows

PURPOSES = {
    steps.Type: Purpose.TYPE,
    steps.Clear: Purpose.TYPE,
    steps.Paste: Purpose.TYPE,
    steps.Toggle: Purpose.TOGGLE,
    steps.Pick: Purpose.CHOOSE,
    steps.Tap: Purpose.TOUCH,
    steps.DoubleTap: Purpose.TOUCH,
    steps.LongPress: Purpose.TOUCH,
}
MOST_ROWS = 200


class Row(NamedTuple):
    text: Content
    place: Place = Place()
    written: str = ""
    found: Mark = ("", "")


class DryRun(Vertical):
    def __init__(self, bench: Bench) -> None:
        super().__init__(classes="pane")
        self.border_title = "Dry run"
        self._bench = bench
        self._plans: Sequence[Plan] = ()
        self.rows: Rows[Row] = Rows(_draw, empty="No step can be read yet.")
        self._written = Static(classes="tabs")

    def compose(self) -> ComposeResult:
        yield from (self.rows, self._written)

    def show(self, plans: Sequence[Plan]) -> None:
        self._plans = plans
        if self.display:
            self.on_show()

    def on_show(self) -> None:
        self.run_worker(self._fill(self._plans), exclusive=True)

    async def _fill(self, plans: Sequence[Plan]) -> None:
        rows, screens = await asyncio.to_thread(self._work_out, plans)
        self.rows.show(rows)
        tried = f"tried on {counted(screens, 'screen')} of the last run"
        self.border_subtitle = tried if screens else "no stored screens to try it on"
        self._highlighted()

    def _work_out(self, plans: Sequence[Plan]) -> tuple[list[Row], int]:
        store, screens = self._bench.store, []
        with suppress(OSError):
            screens = (plans and store.last_screens(plans[0].file)) or store.last_screens()
        resolver = Resolver(screens)
        rows = [row for plan in plans[:MOST_ROWS] for row in _rows(plan, resolver)]
        more = f"… and {counted(len(plans) - MOST_ROWS, 'more row')}: see `vibetest plan`"
        return rows + [Row(line((more, MUTED)))] * (len(plans) > MOST_ROWS), len(screens)

    @on(Rows.Highlighted)
    def _highlighted(self) -> None:
        row = self.rows.current
        self._written.update(line((row.written if row else "", MUTED)), layout=False)

    @on(Rows.Chosen)
    def _chosen(self, event: Rows.Chosen) -> None:
        event.stop()
        if event.item.place.file:
            self.screen.post_message(GoTo(event.item.place))


class Resolver:
    def __init__(self, screens: Sequence[Screen]) -> None:
        self._screens = screens
        self._known: dict[tuple[Target, Purpose], Mark] = {}

    def __call__(self, step: steps.Step) -> Mark:
        """Text that a check expects to see is an answer, so it isn't tried."""
        target = getattr(step, "target", None)
        if not (self._screens and target) or isinstance(step, See | Count):
            return "", ""
        key = target, PURPOSES.get(type(step), Purpose.READ)
        if key not in self._known:
            self._known[key] = self._best(*key)
        return self._known[key]

    def _best(self, target: Target, purpose: Purpose) -> Mark:
        reasons = []
        for screen in self._screens:
            result = locate(target, screen, purpose)
            if isinstance(result, Found) or result.why in (Why.OFF_SCREEN, Why.KEYBOARD):
                return "✓ found", GOOD
            reasons.append(result.why)
        why = next((why for why in reasons if why is not Why.MISSING), None)
        return (f"! {why}", WARN) if why else ("✗ not seen", BAD)


def _rows(plan: Plan, resolver: Resolver) -> Iterator[Row]:
    if plan.row:
        yield Row(line((f"Row: {plan.row}", f"bold {ACTIVE}")))
    for number, planned in enumerate(plan.steps, 1):
        yield _row(f"{number:>2} ", planned, resolver)
        yield from (_row("     ", inner, resolver) for inner in planned.then)


def _row(margin: str, planned: PlannedStep, resolver: Resolver) -> Row:
    step = planned.bound()
    notes = [str(planned.phase)] * (planned.phase is not Phase.STEPS)
    notes += ["from a flow"] * bool(planned.via) + [f"{one} only" for one in planned.platforms]
    words = (describe(step), "bold" if isinstance(step, Check) else "")
    text = line((margin, MUTED), words, (f"  {', '.join(notes)}", MUTED))
    return Row(text, planned.place, f"{planned.place}  {planned.line.strip()}", resolver(step))


def _draw(row: Row, width: int) -> Content:
    return spread(width, row.text, line(" ", row.found, " "))
