"""The sections of a Markdown file of requirements."""

import re
from functools import lru_cache

from msgspec import Struct

from vibetest.model.folder import LINE_END, decode

IDENTIFIER = re.compile(r"[A-Za-z]*[-_]?\d+([.-]\d+)*[a-z]?")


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
        return word if IDENTIFIER.fullmatch(word) else ""

    @property
    def end(self) -> int:
        return self.line + self.text.count("\n")


def slug(text: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", re.sub("['’]", "", text.casefold())))


@lru_cache(maxsize=256)
def sections(name: str, data: bytes) -> tuple[Section, ...]:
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


def anchors(section: Section) -> list[str]:
    """What can follow the `#` of a citation to name a section, as slugs."""
    words = section.title.split()
    rest = " ".join(words[1:]) if section.identifier else ""
    first = words[0].strip("[]().:,") if words else ""
    github = re.sub(r"[^\w -]", "", section.title)
    return [slug(name) for name in (section.title, first, rest, github) if slug(name)]
