"""A scenario or a flow: as a value to edit, and as it stands in its file."""

import re
from collections.abc import Iterable

from msgspec import Struct, structs
from yaml import MappingNode, Node, ScalarNode

from vibetest.model.faults import Fault, Place
from vibetest.project.splice import Block, Value, splice
from vibetest.project.yaml_file import Text, YamlFile
from vibetest.project.yaml_nodes import UNWRITABLE

SCENARIO_KEYS = ("scenario", "source", "tags", "setup", "steps", "cleanup", "examples", "seal")
FLOW_KEYS = ("flow", "source", "steps", "seal")
LINE_FIELDS = ("setup", "steps", "cleanup", "examples")
_NOTHING = ("?", "~", "null")


class Document(Struct, frozen=True):
    """Edit one with `msgspec.structs.replace`. The texts have `\\n` line ends and no margin."""

    name: str = ""
    sources: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    steps: str = ""
    examples: str = ""
    """A table with `|` between its cells, or the name of the file that holds one."""
    setup: str = ""
    cleanup: str = ""
    flow: bool = False
    file: str = ""
    """From the project's root. Left empty, the first save makes it from the name."""
    original: bytes | None = None
    """The file as it was loaded; None until it has been written."""

    @property
    def modified(self) -> bool:
        return self.original is None or self.rendered() != self.original

    def rendered(self) -> bytes:
        """The file with this document's changes spliced in. The seal is left as it was."""
        original = self.original or b""
        old = _values(Written.read(self.file, original, self.flow).document) if original else {}
        changes = {key: new for key, new in _values(self).items() if old.get(key) != new}
        return splice(self.file, original, changes, self.keys) if changes else original

    def edited(self, spot: "Spot", length: int, text: str) -> "Document":
        """With so many characters at a spot replaced."""
        lines = getattr(self, spot.field).split("\n")
        line = lines[spot.line].ljust(spot.column)
        lines[spot.line] = line[: spot.column] + text + line[spot.column + length :]
        return structs.replace(self, **{spot.field: "\n".join(lines)})

    @property
    def keys(self) -> tuple[str, ...]:
        return FLOW_KEYS if self.flow else SCENARIO_KEYS


class Spot(Struct, frozen=True):
    """A position in one of a `Document`'s fields. Lines and columns count from 0."""

    field: str
    line: int = 0
    column: int = 0


def _values(document: Document) -> dict[str, Value | None]:
    sources, tags = _filled(document.sources), _filled(document.tags)
    values: dict[str, Value | None] = {
        document.keys[0]: " ".join(_writable(document.name).split()),
        "source": sources[0] if len(sources) == 1 else sources or (None if document.flow else ""),
        "tags": tags or None,
    }
    for field in LINE_FIELDS:
        text = _writable(re.sub(r"\r\n?", "\n", getattr(document, field))).rstrip()
        values[field] = Block(text) if text or field == "steps" else None
    if names_a_file(document.examples):
        values["examples"] = "".join(_filled([document.examples]))
    return values


def _writable(text: str) -> str:
    """A pasted character that YAML can't hold is invisible in an editor, so it becomes a space."""
    return UNWRITABLE.sub(" ", text)


def _filled(texts: Iterable[str]) -> list[str]:
    return [one for text in texts if (one := " ".join(_writable(text).split()))]


def names_a_file(examples: str) -> bool:
    text = examples.strip()
    return bool(text) and "|" not in text and "\n" not in text and not text.startswith("#")


class Written(Struct, frozen=True):
    """A document with the place of everything in its file."""

    document: Document
    title: Text
    sources: tuple[Text, ...]
    lines: dict[str, tuple[Text, ...]]
    """For each of `LINE_FIELDS`, every line of the document's text."""
    places: dict[str, Place]
    """Where each key's value starts; for one left out, the top of the file."""
    seal: dict[str, str]
    faults: tuple[Fault, ...]
    data: bytes

    @classmethod
    def read(cls, name: str, data: bytes, flow: bool) -> "Written":
        file = YamlFile(name, data)
        keys = FLOW_KEYS if flow else SCENARIO_KEYS
        top = file.mapping(file.root, keys)
        title = file.text(top.get(keys[0])).strip()
        sources = tuple(one for one in file.texts(top.get("source")) if one.text not in _NOTHING)
        tags = [tag.strip() for one in file.texts(top.get("tags")) for tag in one.text.split(",")]
        lines = {field: file.block(top.get(field)) for field in LINE_FIELDS}
        texts = {field: "\n".join(line.text for line in lines[field]) for field in LINE_FIELDS}
        document = Document(
            name=title,
            sources=tuple(source.text for source in sources),
            tags=tuple(filter(None, tags)),
            steps=texts["steps"],
            examples=texts["examples"],
            setup=texts["setup"],
            cleanup=texts["cleanup"],
            flow=flow,
            file=name,
            original=data,
        )
        places = {key: file.place(top[key]) if key in top else Place(name, 1, 1) for key in keys}
        seal = seal_fields(file, top.get("seal"))
        return cls(
            document,
            Text(title, places[keys[0]]),
            sources,
            lines,
            places,
            seal,
            tuple(file.faults),
            data,
        )

    def spot(self, place: Place) -> Spot | None:
        """Where a place in the file is in the document. None for another file's."""
        if place.file != self.document.file:
            return None
        # A list in brackets has several lines on one of the file's.
        level = sorted(
            (line.place.column, field, index)
            for field, lines in self.lines.items()
            for index, line in enumerate(lines)
            if line.place.line == place.line
        )
        if level:
            start, field, index = max(
                (one for one in level if one[0] <= place.column), default=level[0]
            )
            return Spot(field, index, max(place.column - start, 0))
        for index, source in enumerate(self.sources):
            if source.place == place:
                return Spot("sources", index)
        if place == self.places["source"]:
            return Spot("sources")
        return Spot("name") if place == self.title.place else Spot("steps")

    def place(self, spot: Spot) -> Place:
        lines = self.lines.get(spot.field, ())
        return lines[spot.line].at(spot.column) if spot.line < len(lines) else self.title.place


def seal_fields(file: YamlFile, node: Node | None) -> dict[str, str]:
    """Anything but a mapping is no seal, so that sealing again mends it."""
    entries = file.entries(node) if isinstance(node, MappingNode) else ()
    return {name: str(value.value) for name, _, value in entries if isinstance(value, ScalarNode)}
