"""The tabs beside the editor, and the pane that keeps the requirement in view."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget

from vibetest.project import Requirement
from vibetest.tui.look import line, tab
from vibetest.tui.widgets.bar import Bar
from vibetest.tui.widgets.prose import Prose, escaped

PANES = {
    "key": ("F5", "Key"),
    "examples": ("F6", "Examples"),
    "plan": ("F7", "Dry run"),
    "device": ("F8", "Device"),
    "log": ("F9", "Log"),
}
NO_SOURCE = "Name a source above, and its text stays in view here."


class PaneTabs(Bar):
    def __init__(self) -> None:
        super().__init__()
        self.chosen = "key"
        self.has_failure = False

    def render(self) -> Content:
        panes = PANES | ({"failure": ("✗", "Failure")} if self.has_failure else {})
        fits = sum(len(key + title) + 3 for key, title in panes.values()) <= self.size.width
        tabs = []
        for name, (key, title) in panes.items():
            chosen = name == self.chosen
            tabs.append(tab(key, title * (fits or chosen), f"choose('{name}')", chosen=chosen))
        return line(*tabs)

    async def action_choose(self, name: str) -> None:
        await self.query_ancestor("Desk", Widget).run_action(f"pane('{name}')")


class RequirementPane(VerticalScroll):
    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.border_title = "Requirement"
        self._prose = Prose(NO_SOURCE)

    def compose(self) -> ComposeResult:
        yield self._prose

    def show(self, cited: Sequence[Requirement]) -> None:
        self.border_title = line(", ".join(one.source for one in cited) or "Requirement")
        self._prose.show("\n\n".join(map(_markdown, cited)) or NO_SOURCE)


def _markdown(cited: Requirement) -> str:
    if cited.file.lower().endswith((".md", ".markdown")):
        return cited.text
    text = "\\\n".join(filter(None, map(escaped, cited.text.splitlines())))
    return f"## {escaped(cited.source)}\n{text or 'Its text is not in the project.'}"
