"""A scenario or a flow as the lists show it, and finding one."""

from collections.abc import Sequence

from msgspec import Struct
from textual.content import Content

from vibetest.model.failures import Outcome
from vibetest.model.folder import Folder, is_flow
from vibetest.tui.look import ACTIVE, BAD, MUTED, WARN, Mark, line, spread

UNSAVED = "unsaved:"
"""With the id of its unfinished work, this stands for the file of a document that has none yet."""


class Item(Struct, frozen=True):
    file: str
    name: str
    tags: tuple[str, ...] = ()
    read: bool = False
    broken: bool = False
    runnable: bool = False
    sealed: bool = False
    unsaved: bool = False
    key: str = ""
    outcome: Outcome | None = None
    """Of its last run, if that was of the scenario as it now stands."""

    @property
    def green(self) -> bool:
        return self.sealed and self.outcome is Outcome.PASSED

    @property
    def red(self) -> bool:
        return self.outcome not in (None, Outcome.PASSED)

    @property
    def mark(self) -> Mark:
        if self.unsaved or self.broken:
            return ("✎", WARN) if self.unsaved else ("!", BAD)
        if self.outcome and (self.red or self.green):
            from vibetest.tui.marks import outcome_mark

            return outcome_mark(self.outcome)
        return ("●", ACTIVE) if self.sealed else ("◌" if self.read else " ", MUTED)


def unread(folder: Folder) -> dict[str, Item]:
    """Every scenario and flow, named for its file, with none opened."""
    files = folder.scenarios() + folder.flows()
    stems = (file.rpartition("/")[2].rpartition(".")[0] or file for file in files)
    return {
        file: Item(file, stem.replace("-", " ")) for file, stem in zip(files, stems, strict=True)
    }


def item_row(item: Item, width: int) -> Content:
    sign, style = item.mark
    note = " flow " if is_flow(item.file) else " draft " * (item.runnable and not item.sealed)
    return spread(width, line((f"{sign} ", style), item.name), line((note, MUTED)))


def tag_word(tag: str) -> str:
    return "-".join(tag.casefold().split())


def matching(items: Sequence[Item], query: str) -> Sequence[Item]:
    """Those with every `#tag`, best match for the other words first."""
    words = query.casefold().split()
    for tag in (word[1:] for word in words if word.startswith("#")):
        items = [item for item in items if tag in map(tag_word, item.tags)]
    if not (name := " ".join(word for word in words if not word.startswith("#"))):
        return items
    from rapidfuzz.fuzz import partial_ratio

    def score(item: Item) -> float:
        letters = iter(text := item.name.casefold())
        scattered = all(letter in letters for letter in name)
        return max(partial_ratio(name, text), 75 * scattered) - len(text) / 1000

    scores = {item: score(item) for item in items}
    return sorted((item for item in items if scores[item] > 74), key=lambda item: -scores[item])
