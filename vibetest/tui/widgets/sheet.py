"""Pages to read, over the whole window."""

import asyncio
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.screen import ModalScreen

from vibetest.model.faults import InvalidInput
from vibetest.tui.look import line, tab
from vibetest.tui.widgets.bar import Bar
from vibetest.tui.widgets.keys import KeyBar
from vibetest.tui.widgets.prose import Prose, escaped


class Sheet(ModalScreen[None]):
    """Each page has a name, and its first letter is its key."""

    BINDINGS: ClassVar = [Binding("escape,q", "dismiss", "Close")]
    PAGES: ClassVar[tuple[str, ...]] = ()

    def __init__(self, page: str) -> None:
        super().__init__()
        self.page = page
        self._tabs, self.prose = Bar(), Prose()

    def compose(self) -> ComposeResult:
        yield self._tabs
        yield VerticalScroll(self.prose)
        yield KeyBar()

    def markdown(self, page: str) -> str:
        """Called on a thread of its own."""
        raise NotImplementedError

    def on_mount(self) -> None:
        self.action_page(self.page)

    def on_key(self, event: events.Key) -> None:
        for page in self.PAGES:
            if event.key == page[0]:
                self.action_page(page)

    def action_page(self, page: str) -> None:
        self.page = page
        tabs = (tab(n[0], n.title(), f"screen.page('{n}')", chosen=n == page) for n in self.PAGES)
        self._tabs.update(line(*tabs))
        self.prose.show("Working…")
        self.run_worker(self._fill(page), exclusive=True)

    async def _fill(self, page: str) -> None:
        try:
            markdown = await asyncio.to_thread(self.markdown, page)
        except (InvalidInput, OSError) as error:
            markdown = "\n\n".join(map(escaped, str(error).splitlines()))
        self.prose.show(markdown)
        self.query_one(VerticalScroll).scroll_home(animate=False)
