"""The sections of a Markdown file of requirements."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache

from msgspec import Struct

from vibetest.model.folder import LINE_END, decode

_IDENTIFIER = re.compile(r"[A-Za-z]*[-_]?\d+([.-]\d+)*[a-z]?")
_OPENING_RULE = re.compile(
    rf"^[ \t>|*_\[(+-]*({_IDENTIFIER.pattern})(?![^\W_]|[.-]\d)", re.IGNORECASE
)


class Section(Struct, frozen=True):
    title: str
    level: int
    line: int
    """Its heading's, counted from 1."""
    text: str
    """With its heading and its subsections."""

    @property
    def identifier(self) -> str:
        """The `R6` of `R6: Worked deals`, if it has one."""
        word = next(iter(self.title.split()), "").strip("[]().:,")
        return word if _IDENTIFIER.fullmatch(word) else ""

    @property
    def end(self) -> int:
        return self.line + self.text.count("\n")


def slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", text.casefold())))


class Outline:
    """A file's sections, and the names by which they can be cited."""

    def __init__(self, sections: tuple[Section, ...]) -> None:
        self.sections = sections
        self._by_anchor: dict[str, list[Section]] = {}
        for section in sections:
            for anchor in set(_anchors(section)):
                self._by_anchor.setdefault(anchor, []).append(section)

    def named(self, part: str) -> list[Section]:
        """Those with this very heading, else with this anchor, else holding this rule."""
        anchor = slug(part)
        found = self._by_anchor.get(anchor, [])
        found = [one for one in found if slug(one.title) == anchor] or found
        if found or not _IDENTIFIER.fullmatch(part):
            return found
        return self._by_rule.get(part.lower(), [])

    def rules(self) -> Iterator[tuple[str, Section]]:
        """The numbered sections, or with none, those with no subsections; each with its anchor."""
        leaves = (one for one, end in self._own_ends() if end > one.end)
        for section in [one for one in self.sections if one.identifier] or leaves:
            unique = len(self._by_anchor.get(slug(section.identifier), ())) == 1
            yield section.identifier if unique else slug(section.title), section

    @cached_property
    def _by_rule(self) -> dict[str, list[Section]]:
        """The sections around each rule that is a list item, a table's row or a paragraph."""
        index: dict[str, list[Section]] = {}
        for section, end in self._own_ends():
            openings = map(_OPENING_RULE.match, section.text.split("\n")[1 : end - section.line])
            for rule in {one[1].lower() for one in openings if one}:
                index.setdefault(rule, []).append(section)
        return index

    def _own_ends(self) -> Iterator[tuple[Section, int]]:
        """Each section, with the line of the next heading of any level."""
        ends = [one.line for one in self.sections[1:]] + [one.end + 1 for one in self.sections[-1:]]
        return zip(self.sections, ends, strict=True)


@lru_cache(maxsize=256)
def outline(name: str, data: bytes) -> Outline:
    return Outline(_sections(name, data))


def _sections(name: str, data: bytes) -> tuple[Section, ...]:
    from markdown_it import MarkdownIt

    lines = LINE_END.split(decode(data, name))
    tokens = MarkdownIt("commonmark").disable("inline").parse("\n".join(lines))
    headings = [
        (re.sub(r"[*`]|\b_+|_+\b", "", tokens[at + 1].content), int(token.tag[1]), token.map[0])
        for at, token in enumerate(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    ends = dict.fromkeys(range(1, 7), len(lines))
    found = []
    for title, level, row in reversed(headings):
        text = "\n".join(lines[row : ends[level]]).rstrip()
        found.append(Section(" ".join(title.split()), level, row + 1, text))
        ends.update(dict.fromkeys(range(level, 7), row))
    return tuple(reversed(found))


def _anchors(section: Section) -> list[str]:
    """What can follow the `#` of a citation to name a section, as slugs."""
    words = section.title.split()
    rest = " ".join(words[1:]) if section.identifier else ""
    first = words[0].strip("[]().:,") if words else ""
    github = re.sub(r"[^\w -]", "", section.title)
    return [slug(name) for name in (section.title, first, rest, github) if slug(name)]
