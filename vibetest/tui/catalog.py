"""What the lists show of each scenario and flow, read again only when its files change."""

import os
from collections.abc import Sequence
from pathlib import PurePosixPath

from msgspec import Struct, structs
from textual.content import Content

from vibetest.evidence import Store
from vibetest.model.failures import Outcome
from vibetest.model.folder import is_flow
from vibetest.project import Project, Review
from vibetest.tui.look import ACTIVE, BAD, MUTED, WARN, Mark, line, outcome_mark, spread

UNSAVED = "unsaved:"
"""With the id of its unfinished work, this stands for the file of a document that has none yet."""
AT_A_TIME = 50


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
            return outcome_mark(self.outcome)
        return ("●", ACTIVE) if self.sealed else ("◌" if self.read else " ", MUTED)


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


class Catalog:
    """It is read in short turns, so that a large project neither delays quitting nor shows late."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._known: dict[str, Item] = {}
        self._stamps: dict[str, object] = {}
        self._uses: dict[str, set[str]] = {}

    def scan(self, project: Project) -> list[str]:
        """List the files, and give those that must be read."""
        names = project.folder.scenarios()
        flows = [path.relative_to(project.root).as_posix() for path in project.flow_files()]
        self._known = {
            name: self._known.get(name) or Item(name, PurePosixPath(name).stem.replace("-", " "))
            for name in names + flows
        }
        watched = {*self._known, *(file for files in self._uses.values() for file in files)}
        stamps = {file: _stamp(project, file) for file in watched}
        stamps[""] = project, [stamps[flow] for flow in flows]
        changed = {file for file in stamps if stamps[file] != self._stamps.get(file)}
        self._stamps = stamps
        for name in self._known:
            if not changed.isdisjoint({"", name, *self._uses.get(name, ())}):
                self._uses.pop(name, None)
        return [name for name in self._known if name not in self._uses]

    def read(self, project: Project, files: Sequence[str]) -> None:
        for name in files:
            self._known[name] = Item(name, self._known[name].name, read=True, broken=True)
            self._uses[name] = set()
        for review in project.reviews(files, []):
            name = review.document.file
            self._known[name] = _item(review, self._known[name].name)
            self._uses[name] = {review.examples.file, *(one.file for one in review.requirements)}
            for file in self._uses[name] - self._stamps.keys():
                self._stamps[file] = _stamp(project, file)

    def listed(self) -> dict[str, Item]:
        return dict(self._known)

    def items(self, project: Project) -> dict[str, Item]:
        """With their results and their unsaved work."""
        items = self.listed()
        keys = {file: item.key for file, item in items.items() if item.key}
        for file, outcome in self._store.latest_outcomes(keys).items():
            if file in keys:
                items[file] = structs.replace(items[file], outcome=outcome)
        for work in sorted(project.work.unfinished(), key=lambda work: work.id):
            file = work.document.file or UNSAVED + work.id
            item = items.get(file) or Item(file, work.document.name or "Untitled")
            items[file] = structs.replace(item, unsaved=True)
        return items


def _item(review: Review, stand_in: str) -> Item:
    document, whole = review.document, not review.lacks
    runnable = whole and not document.flow
    return Item(
        document.file,
        document.name or stand_in,
        document.tags,
        read=True,
        broken=bool(review.written.faults),
        runnable=runnable,
        sealed=whole and not review.unsealed,
        key=review.run_key if runnable else "",
    )


def _stamp(project: Project, file: str) -> object:
    try:
        status = os.stat(f"{project.root}/{file}")  # noqa: PTH116 - called for every file, often
    except OSError:
        return "gone"
    return status.st_mtime_ns, status.st_size
