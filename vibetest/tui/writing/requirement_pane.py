"""The pane that keeps the requirement in view."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.containers import VerticalScroll

from vibetest.project import Requirement
from vibetest.tui.look import line
from vibetest.tui.widgets.prose import Prose, escaped

NO_SOURCE = "Name a source above, and its text stays in view here."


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
