"""The tabs beside the editor."""

from textual.content import Content
from textual.widget import Widget

from vibetest.tui.look import line, tab
from vibetest.tui.widgets.bar import Bar

PANES = {
    "key": ("F5", "Key"),
    "examples": ("F6", "Examples"),
    "plan": ("F7", "Dry run"),
    "device": ("F8", "Device"),
    "log": ("F9", "Log"),
}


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
            tabs.append(tab(key * fits, title, f"choose('{name}')", chosen=chosen))
        return line(*tabs)

    async def action_choose(self, name: str) -> None:
        await self.query_ancestor("Desk", Widget).run_action(f"pane('{name}')")
