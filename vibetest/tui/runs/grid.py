"""The progress grid: a row for each scenario and a column for each device."""

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from vibetest.evidence.verdicts import outcome_of_all
from vibetest.tui.look import MUTED, WARN, Mark, cell, line
from vibetest.tui.marks import RUNNING, WAITING, outcome_label
from vibetest.tui.runs.progress import Case, Cell, Progress
from vibetest.tui.widgets.rows import Rows

NARROWEST_TITLE, WIDEST_TITLE, COLUMN = 16, 60, 11


class Grid(Vertical):
    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title = "Progress"
        self._progress = Progress()
        self._heading = Static(classes="heading")
        self.rows: Rows[Case] = Rows(self._draw, empty="Nothing has run yet. `r` starts a run.")

    def compose(self) -> ComposeResult:
        yield from (self._heading, self.rows)

    def show(self, progress: Progress) -> None:
        self._progress = progress
        self.rows.show(list(progress.titles))
        self.call_after_refresh(self.on_resize)

    def on_resize(self) -> None:
        title, column = self._widths()
        names = (cell(column, f" {name}") for name in self._progress.devices)
        self._heading.update(line(cell(title, "Scenario"), *names), layout=False)

    def _widths(self) -> tuple[int, int]:
        """With many devices a column shrinks to its sign."""
        width, count = self.size.width - 1, max(len(self._progress.devices), 1)
        column = max(2, min(COLUMN, (width - NARROWEST_TITLE) // count))
        return min(width - column * count, WIDEST_TITLE), column

    def _draw(self, case: Case, _: int) -> Content:
        title, column = self._widths()
        cells = [self._progress.cells.get((case, device)) for device in self._progress.devices]
        draft = any(verdict.draft for one in cells if one for verdict in one.verdicts)
        row = f" [{case[1]}]" * bool(case[1])
        label = line(row).truncate(title * 2 // 3, ellipsis=True)
        name = line(("draft " * draft, WARN), self._progress.titles[case].removesuffix(row))
        name = cell(title, name.truncate(title - label.cell_length, ellipsis=True), label)
        labels = (_label(one, self._progress.steps.get(case, 0)) for one in cells)
        return line(name, *(line(" ", one).truncate(column, pad=True) for one in labels))


def _label(one: Cell | None, steps: int) -> Mark:
    if one is None:
        return "", MUTED
    if one.step is not None:
        return f"{RUNNING[0]} {one.step + 1}/{steps}", RUNNING[1]
    if not one.verdicts:
        return f"{WAITING[0]} waiting", MUTED
    text, style = outcome_label(outcome_of_all(one.verdicts))
    passed = sum(verdict.passed for verdict in one.verdicts)
    return f"{text[0]} {passed}/{len(one.verdicts)}" if len(one.verdicts) > 1 else text, style
