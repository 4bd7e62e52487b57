"""A list of any length that draws only the rows in view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual
from textual.widget import Widget

from vibetest.tui.look import hint

T = TypeVar("T")


class Rows(ScrollView, Generic[T], can_focus=True):
    """One line for each item. A click moves the cursor, and a double click chooses."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar = {"rows--cursor"}
    BINDINGS: ClassVar = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "edge(-1)", show=False),
        Binding("end", "edge(1)", show=False),
        Binding("enter", "choose", show=False),
    ]

    @dataclass
    class Event(Message):
        rows: "Rows[Any]"
        item: Any

        @property
        def control(self) -> "Rows[Any]":
            return self.rows

    class Highlighted(Event):
        """The person moved the cursor."""

    class Chosen(Event):
        pass

    def __init__(
        self, draw: Callable[[T, int], Content], *, empty: str = "", id: str | None = None
    ) -> None:
        """`draw` is given an item and the width. `empty` is the hint shown with no items."""
        super().__init__(id=id)
        self._draw = draw
        self.empty = empty
        self.items: Sequence[T] = ()
        self.cursor = 0

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    def show(self, items: Sequence[T], *, width: int = 0) -> None:
        """`width` is that of the longest row, for lists that scroll sideways."""
        self.items = items
        self.cursor = max(0, min(self.cursor, len(items) - 1))
        self.virtual_size = Size(width, len(items))
        self.refresh()

    def point_at(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.items) - 1))
        self._reveal_cursor()
        self.call_after_refresh(self._reveal_cursor)
        self.refresh()

    def point_where(self, wanted: Callable[[T], bool]) -> bool:
        index = next((index for index, item in enumerate(self.items) if wanted(item)), None)
        if index is not None:
            self.point_at(index)
        return index is not None

    def render_line(self, y: int) -> Strip:
        left, top = self.scroll_offset
        width = self.scrollable_content_region.width
        style = self.visual_style
        if not self.items:
            words = hint(self.empty).wrap(max(width, 1))
            content = words[y] if y < len(words) else Content()
        elif top + y < len(self.items):
            content = self._draw(self.items[top + y], width)
            if top + y == self.cursor:
                style += self.get_visual_style("rows--cursor")
        else:
            return Strip.blank(width, style.rich_style)
        content = content.truncate(left + width, ellipsis=True, pad=True)
        strips = Visual.to_strips(self, content, left + width, 1, style, pad=True)
        return strips[0].crop(left, left + width) if strips else Strip.blank(width)

    def action_move(self, by: int) -> None:
        if self.items:
            self.point_at(self.cursor + by)
            self._tell(self.Highlighted)

    def action_page(self, by: int) -> None:
        self.action_move(by * self.scrollable_content_region.height)

    def action_edge(self, by: int) -> None:
        self.action_move(by * len(self.items))

    def action_choose(self) -> None:
        if self.items:
            self._tell(self.Chosen)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or (index := offset.y + self.scroll_offset.y) >= len(self.items):
            return
        if event.chain == 2:
            self.action_choose()
        else:
            self.action_move(index - self.cursor)

    def on_resize(self) -> None:
        self._reveal_cursor()

    def _tell(self, kind: "type[Rows.Event]") -> None:
        """Unless it is sent as its own, a message that the parent caused stops at the parent."""
        self.post_message(kind(self, self.current).set_sender(self))

    def _reveal_cursor(self) -> None:
        row = Region(self.scroll_offset.x, self.cursor, 1, 1)
        self.scroll_to_region(row, animate=False, force=True, immediate=True)


def pane(title: str, child: Widget, id: str | None = None) -> Vertical:
    """A titled border around a widget."""
    box = Vertical(child, id=id, classes="pane")
    box.border_title = title
    return box
