"""F1: the manual's own pages on the TUI and on the language."""

from pathlib import Path

from vibetest.tui.widgets.sheet import Sheet

FILES = {"keys": "tui.md", "language": "language.md"}


class Help(Sheet):
    PAGES = tuple(FILES)

    def markdown(self, page: str) -> str:
        package = Path(__file__).parents[1]
        installed, checked_out = package / FILES[page], package.parent / "docs" / FILES[page]
        return (installed if installed.exists() else checked_out).read_text("utf-8")
