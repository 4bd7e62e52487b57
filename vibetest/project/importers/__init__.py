"""Other tools' tests as unsealed drafts."""

from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path

from msgspec import Struct, structs

from vibetest.model.faults import Fault, InvalidInput, Place, Severity, refusal
from vibetest.model.folder import YAML_SUFFIXES, Folder, decode
from vibetest.model.placeholders import name_key
from vibetest.project import limits
from vibetest.project.importers.drafts import Draft
from vibetest.project.importers.features import read_feature
from vibetest.project.importers.maestro import Conversion, FlowFile
from vibetest.project.project import Project

_FEATURE = ".feature"


class Imported(Struct, frozen=True):
    files: list[str]
    """The drafts that were written."""
    faults: list[Fault]
    """Errors for files that couldn't be read, and the drafts' own remarks."""


def import_files(project: Project, paths: Iterable[Path]) -> Imported:
    """Write a draft for each scenario, unless the project has one of that name already."""
    result = Imported([], [])
    present = {name_key(one.name): one.file for one in project.entries(project.scenario_files())}
    for draft in _named_apart(_drafts(paths, project.flows, result.faults)):
        if file := present.get(name_key(draft.document.name)):
            message = f'"{draft.document.name}" was not imported: {file} has that name'
            advice = "To import it afresh, delete or rename that scenario."
            result.faults.append(Fault(message, draft.origin, advice, Severity.WARNING))
            continue
        try:
            result.files.append(project.write(draft.document).file)
        except InvalidInput as error:
            fault = error.faults[0]
            message = f'"{draft.document.name}" was not imported: {fault.place}: {fault.message}'
            result.faults.append(Fault(message, draft.origin, fault.advice))
        else:
            result.faults.extend(draft.remarks)
    return Imported(result.files, list(dict.fromkeys(result.faults)))


def _drafts(paths: Iterable[Path], flows: tuple[str, ...], faults: list[Fault]) -> list[Draft]:
    """A flow that another one runs is a part of that draft, and not a draft of its own."""
    drafts: list[Draft] = []
    subflows: set[Path] = set()
    for name, named_by_user in _files(paths):
        try:
            if name.lower().endswith(_FEATURE):
                drafts += read_feature(name, _read(name), flows, faults)
            elif (
                name.lower().endswith(YAML_SUFFIXES)
                and (flow := FlowFile(name, _read(name))).is_flow
            ):
                conversion = Conversion(flow, _read)
                drafts.append(conversion.draft())
                subflows.update(Path(one).resolve() for one in conversion.subflows)
            elif named_by_user:
                advice = "A Maestro flow is a .yaml file with a list of commands after its ---."
                raise refusal("this is not a .feature file or a Maestro flow", Place(name), advice)
        except InvalidInput as error:
            faults += error.faults
    return [one for one in drafts if Path(one.origin.file).resolve() not in subflows] or drafts


def _files(paths: Iterable[Path]) -> Iterable[tuple[str, bool]]:
    files: dict[Path, tuple[str, bool]] = {}
    for path in paths:
        inside = Folder(path).listing(".", (_FEATURE, *YAML_SUFFIXES)) if path.is_dir() else [""]
        for name in inside:
            files.setdefault((path / name).resolve(), ((path / name).as_posix(), not name))
    return files.values()


def _read(name: str) -> str:
    path = Path(name).resolve()
    try:
        return decode(Folder(path.parent).read(path.name, limits.YAML_BYTES), path.name)
    except InvalidInput as error:
        fault = error.faults[0]
        raise refusal(fault.message, Place(name, fault.place.line), fault.advice) from None


def _named_apart(drafts: list[Draft]) -> Iterator[Draft]:
    taken: set[str] = set()
    for draft in drafts:
        title = draft.document.name or Path(draft.origin.file).stem
        names = (title if number == 1 else f"{title} ({number})" for number in count(1))
        name = next(name for name in names if name_key(name) not in taken)
        taken.add(name_key(name))
        yield structs.replace(draft, document=structs.replace(draft.document, name=name))
