"""Looking over a project's scenarios: choosing some, listing them, and what they cite."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from vibetest.model.faults import InvalidInput, Place, refusal
from vibetest.model.folder import SETTINGS, YAML_SUFFIXES, is_document, no_such_path
from vibetest.model.placeholders import name_key
from vibetest.model.plan import Plan
from vibetest.project.document import Document
from vibetest.project.library import Library
from vibetest.project.requirements import MARKDOWN, Requirement
from vibetest.project.yaml_file import Text, did_you_mean


def entries(library: Library, names: Iterable[str]) -> Iterator[Document]:
    for name in names:
        with suppress(InvalidInput):
            if not (written := library.read(name)).faults:
                yield written.document


def select(
    library: Library, paths: Iterable[Path], tags: Iterable[str], names: Iterable[str]
) -> list[str]:
    """Raises if a tag or a name matches nothing. A file that can't be read is never left out."""
    named = (name for path in paths for name in _under(library, path))
    chosen = list(dict.fromkeys(named)) or library.folder.scenarios()
    tags, names = [_tag(tag) for tag in tags], [name_key(name) for name in names]
    if not (tags or names):
        return chosen
    read = {document.file: document for document in entries(library, chosen)}
    tagged = {name: set(map(_tag, document.tags)) for name, document in read.items()}
    titled = {name: name_key(document.name) for name, document in read.items()}
    if len(read) == len(chosen):
        known = set().union(*tagged.values())
        for tag in (tag for tag in tags if tag not in known):
            raise refusal(f'no scenario has the tag "{tag}"', Place(), did_you_mean(tag, known))
        for part in (part for part in names if not any(part in one for one in titled.values())):
            advice = did_you_mean(part, titled.values())
            raise refusal(f'no scenario has "{part}" in its name', Place(), advice)
    return [
        name
        for name in chosen
        if name not in read
        or (
            (not tags or tagged[name].intersection(tags))
            and (not names or any(part in titled[name] for part in names))
        )
    ]


def _tag(tag: str) -> str:
    return name_key(tag).removeprefix("@")


def _under(library: Library, path: Path) -> list[str]:
    name = library.folder.name_of(path.absolute())
    if not library.folder.exists(name):
        raise no_such_path(path)
    if name in (".", SETTINGS):
        found = library.folder.scenarios()
    elif path.is_dir():
        found = list(filter(is_document, library.folder.listing(name, YAML_SUFFIXES)))
    elif name.lower().endswith(YAML_SUFFIXES) and is_document(name):
        found = [name]
    else:
        raise refusal("this is not a scenario", Place(name), "Scenarios are .yaml files.")
    if not found and name not in (".", SETTINGS):
        raise refusal(f"there is no scenario in {path}", Place())
    return found


def requirements(library: Library, plans: Iterable[Plan] | None) -> list[Requirement]:
    """The rules in the project's Markdown requirements, each with the scenarios that cite it."""
    citing: dict[str, dict[int, list[str]]] = {file: {} for file in _documents(library)}
    for name, sources in _sources(library, plans).items():
        for source in sources:
            with suppress(InvalidInput):
                cited = library.sources.cite(Text(source, Place(name)))
                if cited.file.lower().endswith(MARKDOWN):
                    citing.setdefault(cited.file, {}).setdefault(cited.line, []).append(name)
    found = []
    for file, by_line in citing.items():
        for rule in library.sources.listed(file):
            names = {name for line in rule.lines for name in by_line.get(line, ())}
            found.append(structs.replace(rule, scenarios=tuple(sorted(names))))
    return found


def _sources(library: Library, plans: Iterable[Plan] | None) -> dict[str, tuple[str, ...]]:
    if plans is not None:
        return {plan.file: plan.sources for plan in plans}
    found = {}
    for name in library.folder.scenarios():
        with suppress(InvalidInput):
            found[name] = library.read(name).document.sources
    return found


def _documents(library: Library) -> Iterator[str]:
    """The Markdown files that the settings name, or else those with `requirement` in their path."""
    folder = library.folder
    for named in library.file.requirements:
        name = library.sources.locate(named.text, named.place)
        yield from folder.listing(name, MARKDOWN) if folder.path(name).is_dir() else [name]
    if not library.file.requirements:
        top = sorted(path.name for path in folder.root.iterdir())
        deeper = (
            name for one in ("requirements", "docs") for name in folder.listing(one, MARKDOWN)
        )
        for name in (*top, *deeper):
            if "requirement" in name.lower() and name.lower().endswith(MARKDOWN):
                yield name
