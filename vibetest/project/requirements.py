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
from vibetest.project.markdown import Outline, Section, outline, slug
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
        self._outlines: dict[str, Outline] = {}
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
        found = self._outline(file).named(part)
        if len(found) > 1:
            lines = " and ".join(str(section.line) for section in found[:5])
            message = f'"{part}" names several sections of {file}, on lines {lines}'
            raise refusal(message, citing, "Cite the whole heading, or make the headings differ.")
        if not found:
            names = [one.identifier or slug(one.title) for one in self._outline(file).sections]
            advice = f"{did_you_mean(part, names)}Cite the first word of a heading, or all of it."
            raise refusal(f'{file} has no section "{part}"', citing, advice)
        return found[0]

    def _outline(self, file: str) -> Outline:
        if file not in self._outlines:
            self._outlines[file] = outline(file, self._folder.read(file, limits.MARKDOWN_BYTES))
        return self._outlines[file]

    def listed(self, file: str) -> list[Requirement]:
        """A file's rules, each as a scenario would cite it."""
        rules = self._outline(file).rules()
        return [
            Requirement(f"{file}#{anchor}", section.title, section.text, file, section.line)
            for anchor, section in rules
        ]
