"""The footer: the keys of whatever has the focus, as many as fit."""

from textual.binding import ActiveBinding
from textual.content import Content
from textual.screen import Screen

from vibetest.tui.look import KEY, clickable, line
from vibetest.tui.widgets.bar import Bar

ALWAYS = ("ctrl+c", "f1", "ctrl+p")


class KeyBar(Bar):
    """One widget, where Textual's footer mounts one for each key at every change of focus."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._bindings_changed)

    def render(self) -> Content:
        labels: dict[str, tuple[str, Content]] = {}
        for key, (_, binding, _, _) in sorted(self.screen.active_bindings.items(), key=_turn):
            if binding.show:
                shown = (self.app.get_key_display(binding), KEY)
                label = line(" ", shown, f" {binding.description} ")
                label = clickable(label, f"app.simulate_key({key!r})")
                labels.setdefault(binding.action, (key, label))
        right = line(*(label for key, label in labels.values() if key in ALWAYS))
        left, room = Content(), self.size.width - right.cell_length
        for key, label in labels.values():
            if key not in ALWAYS and left.cell_length + label.cell_length <= room:
                left += label
        return left.truncate(max(room, 0), pad=True) + right

    def _bindings_changed(self, _: Screen[object]) -> None:
        self.refresh()


def _turn(item: tuple[str, ActiveBinding]) -> tuple[int, bool]:
    """The innermost widget's keys first. One taken over from it waits its turn."""
    key, (node, binding, _, _) = item
    return -len(node.ancestors), binding.priority and key != "enter"
