"""The top line: the views, what waits for the person, and what the devices are doing."""

from textual.content import Content

from vibetest.tui.look import ACTIVE, BLANK, MUTED, clickable, line, spread, tab
from vibetest.tui.widgets.bar import Bar

VIEWS = {"scenarios": "F2", "requirements": "F3", "runs": "F4"}


class TopBar(Bar):
    def __init__(self, project: str) -> None:
        super().__init__()
        self._project = project
        self.view = "scenarios"
        self.devices = ""
        self.busy = ""
        self.proposals = 0

    def render(self) -> Content:
        tabs = [
            tab(key, name.title(), f"screen.view('{name}')", chosen=name == self.view)
            for name, key in VIEWS.items()
        ]
        left = line((" vibetest ", "bold $background on $primary"), *tabs)
        parts = []
        if self.proposals:
            parts.append(clickable(line((f" {self.proposals} proposed ", BLANK)), "screen.inbox"))
        if self.busy:
            parts.append(clickable(line((f" {self.busy} ", f"bold {ACTIVE}")), "screen.stop"))
        elif self.devices:
            parts.append(clickable(line((" on ", MUTED), self.devices, " "), "screen.devices"))
        right = line(*parts).truncate(max(self.size.width - left.cell_length - 1, 1), ellipsis=True)
        return spread(self.size.width, line(left, (f"  {self._project}", MUTED)), line(" ", right))
