"""F1: the manual's own pages on the TUI and on the language."""

from pathlib import Path

from vibetest.tui.widgets.sheet import Sheet

FILES = {"keys": "tui.md", "language": "language.md"}


class Help(Sheet):
    PAGES = tuple(FILES)

    def markdown(self, page: str) -> str:
        package = Path(__file__).parents[1]
        installed = package / "docs"
        folder = installed if installed.is_dir() else package.parent / "docs"
        return (folder / FILES[page]).read_text("utf-8")
