"""What scenarios cite: a section of a file, a whole file, a ticket or free text."""

import hashlib
import posixpath
import re
from contextlib import suppress
from urllib.parse import unquote

from msgspec import Struct

from vibetest.model.faults import InvalidInput, Place, refusal
from vibetest.model.folder import LINE_END, Folder, decode
from vibetest.project import limits
from vibetest.project.markdown import IDENTIFIER, Section, anchors, sections, slug
from vibetest.project.yaml_file import Text, did_you_mean

MARKDOWN = (".md", ".markdown")
_TEXT = (*MARKDOWN, ".txt", ".rst", ".adoc", ".feature", ".csv", ".tsv")
_BINARY = (".xlsx", ".pdf", ".docx", ".png", ".jpg", ".jpeg")
_FILE_NAME = re.compile(r"(?<![\w./\\:-])[\w./\\-]+\.[A-Za-z]\w*")
_SECTION_WORDS = re.compile(r"^\W*(?:(?:section|rule|requirement) )?", re.IGNORECASE)


class Requirement(Struct, frozen=True):
    source: str
    """As a scenario cites it."""
    title: str = ""
    text: str = ""
    """Empty for a ticket or free text. For a file that isn't text, its digest."""
    file: str = ""
    line: int = 0
    """0 for a whole file."""
    scenarios: tuple[str, ...] = ()
    """The files that cite it or a part of it. Only `Project.requirements` fills this in."""

    @property
    def lines(self) -> range:
        first = self.line or 1
        return range(first, first + self.text.count("\n") + 1)


def split_citation(text: str) -> tuple[str, str]:
    """The file and the part of it that a text names."""
    name, _, part = text.partition("#")
    return name.strip().replace("\\", "/"), unquote(part).strip()


class Sources:
    """Finds what is cited, reading each file once."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._sections: dict[str, dict[str, list[Section]]] = {}
        self._cited: dict[tuple[str, str], Requirement] = {}

    def locate(self, name: str, citing: Place) -> str:
        """A file named from the project's root, or else from the citing file's folder."""
        options = [name, posixpath.join(posixpath.dirname(citing.file), name)]
        inside = [
            one for one in map(posixpath.normpath, options) if not re.match(r"\.\./|/|\w:", one)
        ]
        if not inside:
            raise refusal(f"{name} is outside the project", citing, "Copy it into the project.")
        for option in inside:
            if self._folder.exists(option):
                return option
        raise refusal(f"there is no file {name}", citing, "Name it from the project's root.")

    def cite(self, source: Text) -> Requirement:
        key = source.text, posixpath.dirname(source.place.file)
        if key not in self._cited:
            self._cited[key] = self._resolve(source)
        return self._cited[key]

    def _resolve(self, source: Text) -> Requirement:
        name, part = split_citation(source.text)
        if "://" in name:
            return Requirement(source.text, source.text)
        if file := self._watchable(name, source.place):
            return self._text_of(source, file, part)
        if mentioned := self._mentioned(source):
            return mentioned
        is_path = " " not in name or "/" in name or part
        if is_path and name.lower().endswith((*_TEXT, *_BINARY, ".html")):
            return self._text_of(source, self.locate(name, source.place), part)
        return Requirement(source.text, source.text)

    def _mentioned(self, source: Text) -> Requirement | None:
        """The file in free text such as `rules.md, R6`: the section named after it, else all."""
        for found in _FILE_NAME.finditer(source.text):
            if file := self._watchable(found[0].replace("\\", "/"), source.place):
                with suppress(InvalidInput):
                    part = _SECTION_WORDS.sub("", source.text[found.end() :])
                    return self._text_of(source, file, part)
                return self._text_of(source, file, "")
        return None

    def _watchable(self, name: str, citing: Place) -> str:
        """The project's file of this name, if it has one that sealing doesn't itself change."""
        try:
            file = self.locate(name, citing)
        except (InvalidInput, ValueError):
            return ""
        holds_seal = file == citing.file or re.fullmatch(r"(scenarios|flows)/.*\.ya?ml", file)
        return "" if holds_seal or not self._folder.is_file(file) else file

    def _text_of(self, source: Text, file: str, part: str) -> Requirement:
        if part and file.lower().endswith(MARKDOWN):
            section = self._section(file, part, source.place)
            return Requirement(source.text, section.title, section.text, file, section.line)
        data = self._folder.read(file, limits.SOURCE_BYTES)
        if file.lower().endswith(_TEXT):
            text = LINE_END.sub("\n", decode(data, file)).rstrip()
        else:
            # git changes the line ends of whatever it takes for text.
            data = data if file.lower().endswith(_BINARY) else data.replace(b"\r\n", b"\n")
            text = f"sha256 {hashlib.sha256(data).hexdigest()}"
        return Requirement(source.text, file, text, file)

    def _section(self, file: str, part: str, citing: Place) -> Section:
        found = self._anchors(file).get(slug(part), [])
        found = [one for one in found if slug(one.title) == slug(part)] or found
        found = found or self._holding(file, part)
        if len(found) > 1:
            lines = " and ".join(str(section.line) for section in found[:5])
            message = f'"{part}" names several sections of {file}, on lines {lines}'
            raise refusal(message, citing, "Cite the whole heading, or make the headings differ.")
        if not found:
            names = [one.identifier or slug(one.title) for one in self._read(file)]
            advice = f"{did_you_mean(part, names)}Cite the first word of a heading, or all of it."
            raise refusal(f'{file} has no section "{part}"', citing, advice)
        return found[0]

    def _holding(self, file: str, part: str) -> list[Section]:
        """The section around a rule that is a list item, a table's row or a paragraph."""
        if not IDENTIFIER.fullmatch(part):
            return []
        rule = re.compile(rf"^[ \t>|*_\[(+-]*{re.escape(part)}(?![^\W_]|[.-]\d)", re.IGNORECASE)
        every = self._read(file)
        ends = [one.line for one in every[1:]] + [None]
        return [
            one
            for one, end in zip(every, ends, strict=False)
            if any(map(rule.match, one.text.split("\n")[1 : end and end - one.line]))
        ]

    def _read(self, file: str) -> tuple[Section, ...]:
        return sections(file, self._folder.read(file, limits.MARKDOWN_BYTES))

    def _anchors(self, file: str) -> dict[str, list[Section]]:
        if file not in self._sections:
            index: dict[str, list[Section]] = {}
            for section in self._read(file):
                for anchor in set(anchors(section)):
                    index.setdefault(anchor, []).append(section)
            self._sections[file] = index
        return self._sections[file]

    def listed(self, file: str) -> list[Requirement]:
        """A file's rules: its numbered sections, or with none, those that have no subsections."""
        every = self._read(file)
        following = [one.line for one in every[1:]] + [0]
        leaves = [
            one for one, line in zip(every, following, strict=False) if not 0 < line <= one.end
        ]
        rules = []
        for section in [one for one in every if one.identifier] or leaves:
            unique = len(self._anchors(file).get(slug(section.identifier), ())) == 1
            source = f"{file}#{section.identifier if unique else slug(section.title)}"
            rules.append(Requirement(source, section.title, section.text, file, section.line))
        return rules
