"""A line of things to click."""

from textual.widgets import Static


class Bar(Static):
    ALLOW_SELECT = False
    DEFAULT_CLASSES = "tabs"

    def on_mount(self) -> None:
        self.auto_links = False
