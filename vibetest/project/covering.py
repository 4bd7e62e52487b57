"""The text that a seal covers. A change here unseals projects, so it needs a new version."""

from collections.abc import Iterable

from vibetest.model.plan import Phase
from vibetest.project.answers import Key
from vibetest.project.document import Document
from vibetest.project.examples import Examples
from vibetest.project.expansion import Expansion
from vibetest.project.names import Supply
from vibetest.project.requirements import MARKDOWN, Requirement
from vibetest.project.seals import significant
from vibetest.project.settings_file import SettingsFile


def steps(document: Document) -> tuple[str, ...]:
    """Set-up and clean-up are marked with `#`, which no step can start with."""
    found = [f"flow: {document.name}"] * document.flow
    for phase in Phase:
        lines = significant(getattr(document, phase).split("\n"))
        found += lines if phase is Phase.STEPS else (f"# {phase}: {line}" for line in lines)
    return tuple(found)


def requirements(sources: Iterable[Requirement], examples: Examples) -> tuple[str, ...]:
    """Of a cited table, only the cells used."""
    found: list[str] = []
    for cited in sources:
        if examples.are_in(cited) and not cited.file.lower().endswith(MARKDOWN):
            found += examples.covered()
        else:
            found += filter(None, map(str.strip, cited.text.split("\n")))
    return tuple(found)


def settings(
    document: Document, file: SettingsFile, key: Key, expansion: Expansion
) -> tuple[str, ...]:
    used = {one.name for one in key.origins if one.supply is Supply.VARIABLE and key.owns(one.line)}
    found = [f"locale: {file.settings.locale}"]
    for name in sorted(used):
        for device, value in sorted(file.variables[name].items()):
            found.append(f"variable {name}{device and f' on {device}'}: {value.text}")
    # With a flow added or deleted, the same line could mean something else.
    found += sorted({f"flow: {name}" for name, line in expansion.calls if key.owns(line)})
    if not document.flow:
        found += (f"never: {text}" for text in sorted(file.settings.never))
        for phase, shared in ((Phase.SETUP, file.setup), (Phase.CLEANUP, file.cleanup)):
            found += (f"{phase}: {line}" for line in significant(one.text for one in shared))
    return tuple(found)
