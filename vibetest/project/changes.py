"""What has changed since a seal, shown without giving away the values to be typed."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from msgspec import Struct

from vibetest.language.tokens import quote
from vibetest.model.faults import InvalidInput
from vibetest.model.text import MASK
from vibetest.project.git import Commit, git_text
from vibetest.project.library import Library
from vibetest.project.review import Review
from vibetest.project.seals import Covered
from vibetest.project.settings_file import load_settings
from vibetest.project.state import State
from vibetest.project.tables import escaped

_COMMITS_SEARCHED = 10


class Change(Struct, frozen=True):
    part: str
    """steps, examples, sources, requirements or settings."""
    removed: tuple[str, ...]
    added: tuple[str, ...]
    """With `MASK` for each value that has yet to be typed."""

    def lines(self) -> list[str]:
        return [*(f"- {line}" for line in self.removed), *(f"+ {line}" for line in self.added)]

    def edits(self) -> Iterator[tuple[str, ...]]:
        """The words replaced, which are the same wherever the same change was made."""
        old, new = " \n ".join(self.removed).split(" "), " \n ".join(self.added).split(" ")
        for removed, added in _differences(old, new):
            yield self.part, " ".join(removed), " ".join(added)


def changes(review: Review) -> list[Change]:
    """With no seal, or no copy of what it covered, each part that differs is new as a whole."""
    before = _sealed(review) or Covered()
    masked = _masking(review)
    return [
        Change(part, removed, added if part == "requirements" else tuple(map(masked, added)))
        for part in review.seal.changed(review.covered)
        for removed, added in _differences(getattr(before, part), getattr(review.covered, part))
    ]


def _masking(review: Review) -> Callable[[str], str]:
    """Hides each value that is to be typed, also as it is written in quotes or in a cell."""
    texts = {answer.text for answer in review.hidden if answer.text}
    forms = {form for text in texts for form in (text, escaped(text), quote(text)[1:-1]) if form}
    values = "|".join(map(re.escape, sorted(forms, key=len, reverse=True)))
    hidden = re.compile(rf"(?<!\w)(?<!\d[.,])(?:{values})(?!\w|[.,]\d)")
    return partial(hidden.sub, MASK) if forms else str


def alike(reviews: Sequence[Review]) -> list[list[tuple[Review, list[Change]]]]:
    """Grouped so that the same change across files can be confirmed once."""
    groups: dict[object, list[tuple[Review, list[Change]]]] = {}
    for review in reviews:
        found = changes(review)
        edits = frozenset(edit for change in found for edit in change.edits())
        groups.setdefault(edits or review.document.file, []).append((review, found))
    return list(groups.values())


def _differences(
    old: Sequence[str], new: Sequence[str]
) -> Iterator[tuple[tuple[str, ...], tuple[str, ...]]]:
    from difflib import SequenceMatcher

    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            yield tuple(old[start:end]), tuple(new[new_start:new_end])


def _sealed(review: Review) -> Covered | None:
    if not review.seal.version:
        return None
    copies = _copies(review)
    return next((covered for covered in copies if covered and review.seal.covers(covered)), None)


def _copies(review: Review) -> Iterator[Covered | None]:
    """What this machine kept when it sealed, then the file in its last few commits."""
    root, name = review.library.folder.root, review.document.file
    yield State(root).recall(review.seal.parts)
    log = git_text(root, "log", f"-{_COMMITS_SEARCHED}", "--format=%H", "--", name)
    for commit in log.split():
        with suppress(InvalidInput):
            library = _library_at(root, commit)
            yield Review(library.read(name), library).covered


@lru_cache(maxsize=32)
def _library_at(root: Path, commit: str) -> Library:
    folder = Commit(root, commit)
    return Library(folder, load_settings(folder))
