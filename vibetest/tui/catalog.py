"""What the lists show of each scenario and flow, read again only when its files change."""

from collections.abc import Sequence

from msgspec import structs

from vibetest.evidence import Store
from vibetest.model.folder import is_flow
from vibetest.project import Project, Review
from vibetest.tui.items import Item, unread
from vibetest.tui.writing.keeping import Keeper


class Catalog:
    """It is read in short turns, so that a large project neither delays quitting nor shows late."""

    def __init__(self, store: Store, keeper: Keeper) -> None:
        self._store, self._keeper = store, keeper
        self._known: dict[str, Item] = {}
        self._stamps: dict[str, object] = {}
        self._uses: dict[str, set[str]] = {}

    def scan(self, project: Project) -> list[str]:
        """List the files, and give those that must be read."""
        listed = unread(project.folder)
        self._known = {name: self._known.get(name, item) for name, item in listed.items()}
        watched = {*self._known, *(file for files in self._uses.values() for file in files)}
        stamps: dict[str, object] = {file: project.folder.stamp(file) for file in watched}
        stamps[""] = project, [stamps[name] for name in listed if is_flow(name)]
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
            cited = (one.file for it in (review, *review.flows) for one in it.requirements)
            self._uses[name] = {review.examples.file, *cited}
            for file in self._uses[name] - self._stamps.keys():
                self._stamps[file] = project.folder.stamp(file)

    def items(self) -> dict[str, Item]:
        """With their results and their unsaved work."""
        items = dict(self._known)
        keys = {file: item.key for file, item in items.items() if item.key}
        for file, outcome in self._store.latest_outcomes(keys).items():
            if file in keys:
                items[file] = structs.replace(items[file], outcome=outcome)
        for file, work in sorted(self._keeper.works().items()):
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
