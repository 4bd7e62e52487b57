"""How steps are drawn: colours, faults in place, marks in the gutter and the completion menu."""

from dataclasses import replace
from typing import ClassVar

from rich.style import Style as RichStyle
from rich.text import Text
from textual.content import Content
from textual.strip import Strip
from textual.style import Style
from textual.widgets import TextArea

from vibetest.language import Line, parse_line
from vibetest.model.faults import Fault
from vibetest.tui.look import ACTIVE, MUTED, Mark, in_place, line
from vibetest.tui.marks import SEVERITY_MARKS
from vibetest.tui.writing.completions import Menu

SPAN_KINDS = ("verb", "target", "value", "expected", "blank", "placeholder", "comment", "noise")
MARK_WIDTH = MARGIN = 2


class StepArea(TextArea):
    COMPONENT_CLASSES: ClassVar = {
        *(f"steps--{kind}" for kind in SPAN_KINDS),
        "steps--error",
        "steps--menu",
        "steps--menu-cursor",
    }

    def __init__(self) -> None:
        self.flows: tuple[str, ...] = ()
        self.numbers = [1]
        """Each row's line in the file. Rows past the last follow on from it."""
        self.menu: Menu | None = None
        self._marks: dict[int, tuple[str, Mark]] = {}
        self._faults: dict[int, tuple[str, Fault]] = {}
        self._drawn: dict[tuple[object, ...], Strip] = {}
        super().__init__(soft_wrap=False, show_line_numbers=True, compact=True)
        self.cursor_blink = self.match_cursor_bracket = False
        self.highlight_cursor_line = False  # It would paint over the line's colours.

    @property
    def gutter_width(self) -> int:
        digits = len(str(self.number_of(self.document.line_count - 1)))
        return MARK_WIDTH + max(digits, 2) + MARGIN

    def number_of(self, row: int) -> int:
        known = min(row, len(self.numbers) - 1)
        return self.numbers[known] + row - known

    def parsed(self, row: int) -> Line:
        return parse_line(self.document[row], self.flows)

    def fault_at(self, row: int) -> Fault | None:
        if error := self.parsed(row).error:
            return Fault(error.message, advice=error.advice)
        text, fault = self._faults.get(row, ("", None))
        return fault if text == self.document[row] else None

    def mark_at(self, row: int) -> Mark | None:
        text, mark = self._marks.get(row, ("", None))
        return mark if mark and text == "".join(self.document.lines[row : row + 1]) else None

    def set_faults(self, faults: dict[int, Fault]) -> None:
        """Faults that only the whole scenario shows. Each goes when its line is edited."""
        self._faults = {row: (self.document[row], fault) for row, fault in faults.items()}
        self.refresh()

    def set_mark(self, row: int, mark: Mark) -> None:
        if 0 <= row < self.document.line_count:
            self._marks[row] = (self.document[row], mark)
            self.refresh()

    def clear_marks(self, keep: Mark | None = None) -> None:
        self._marks = {row: held for row, held in self._marks.items() if held[1] == keep}
        self.refresh()

    def shift_marks(self, from_row: int, by: int) -> None:
        self._marks = {row + by * (row >= from_row): mark for row, mark in self._marks.items()}

    def get_line(self, line_index: int) -> Text:
        text = Text(in_place(self.document[line_index]), end="", no_wrap=True)
        parsed = self.parsed(line_index)
        for start, end, kind in parsed.spans:
            text.stylize(self._style(kind), start, end)
        if parsed.error and line_index != self.cursor_location[0]:
            text.stylize(self._style("error"), min(parsed.error.column, len(text)) - 1)
        return text

    def render_line(self, y: int) -> Strip:
        row = y + self.scroll_offset.y
        top, bottom = sorted(self.selection)
        if row >= self.document.line_count:
            strip = super().render_line(y)
        elif top[0] <= row <= bottom[0]:
            strip = self._with_gutter(super().render_line(y), row)
        else:
            strip = self._resting_line(y, row)
        if self.menu and y in self.menu.region.line_range:
            chosen = self.menu.index_at(y) == self.menu.index
            style = self.get_visual_style("steps--menu-cursor" if chosen else "steps--menu")
            strip = self._over(strip, self.menu.region.x, self.menu.row(y), style)
        return strip

    def notify_style_update(self) -> None:
        self._drawn.clear()
        super().notify_style_update()

    def _resting_line(self, y: int, row: int) -> Strip:
        """A line away from the cursor. `TextArea` would draw each anew at every keystroke."""
        text, fault = self.document[row], self.fault_at(row)
        place = (self.size, self.scroll_offset.x, self.gutter_width)
        key = (self.number_of(row), text, fault, self.mark_at(row), self.flows, place)
        if key not in self._drawn:
            if len(self._drawn) > 2000:
                self._drawn.clear()
            strip = self._with_gutter(super().render_line(y), row)
            if fault:
                x = self.gutter_width + line(text).cell_length + 2 - self.scroll_offset.x
                words = line((fault.message, f"italic {SEVERITY_MARKS[fault.severity][1]}"))
                strip = self._over(strip, max(x, self.gutter_width), words, self.visual_style)
            self._drawn[key] = strip
        return self._drawn[key]

    def _with_gutter(self, strip: Strip, row: int) -> Strip:
        fault = self.fault_at(row)
        mark = self.mark_at(row) or (SEVERITY_MARKS[fault.severity] if fault else " ")
        number = str(self.number_of(row)).rjust(self.gutter_width - MARGIN - 1)
        gutter = line(mark, (number, MUTED), ("▐" * (row == self.cursor_location[0]), ACTIVE))
        return self._over(strip, 0, gutter, self.visual_style)

    def _over(self, strip: Strip, x: int, content: Content, style: Style) -> Strip:
        room = self.scrollable_content_region.width - x
        if room < 1:
            return strip
        content = content.truncate(room, ellipsis=True)
        over = Strip(content.render_segments(style), content.cell_length)
        return Strip.join([strip.crop(0, x), over, strip.crop(x + content.cell_length)])

    def _style(self, kind: str) -> RichStyle:
        style = self.get_visual_style(f"steps--{kind}")
        return (style if kind == "blank" else replace(style, background=None)).rich_style
