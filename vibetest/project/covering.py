"""The text that a seal covers. A change here unseals projects, so it needs a new version."""

from collections.abc import Iterable, Iterator

from msgspec import to_builtins

from vibetest.model.checks import Check
from vibetest.model.placeholders import name_key
from vibetest.model.plan import Phase
from vibetest.model.platforms import Platform
from vibetest.model.steps import CallHook
from vibetest.project.answers import Key
from vibetest.project.document import Document
from vibetest.project.examples import Examples
from vibetest.project.expansion import Expansion, flattened, origins
from vibetest.project.names import Origin, Supply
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
    checks = (step for step in expansion.steps if isinstance(step.planned.step, Check))
    used = (one for one in origins(checks) if key.owns(one.line))
    found = [f"locale: {file.settings.locale}", *_variables(file, used)]
    # With a flow added or deleted, the same line could mean something else.
    found += sorted({f"flow: {name}" for name, line in expansion.calls if key.owns(line)})
    if not document.flow:
        found += (f"never: {text}" for text in sorted(file.settings.never))
        for phase, shared in ((Phase.SETUP, file.setup), (Phase.CLEANUP, file.cleanup)):
            found += (f"{phase}: {line}" for line in significant(one.text for one in shared))
    return tuple(found)


def conditions(file: SettingsFile, expansion: Expansion) -> list[object]:
    """The settings that no seal covers, but that can turn a result. No seal depends on this."""
    settings, every = file.settings, list(flattened(expansion.steps))
    calls = (one.planned.step for one in every if isinstance(one.planned.step, CallHook))
    return [
        list(_variables(file, origins(every))),
        to_builtins([settings.hooks.get(name_key(call.hook)) for call in calls]),
        # A web app's address changes with where it is served; its marker tells which build it is.
        {platform: app.id for platform, app in settings.apps.items() if platform != Platform.WEB},
        float(settings.timeout),
        float(settings.quiet),
        settings.build.debuggable,
    ]


def _variables(file: SettingsFile, used: Iterable[Origin]) -> Iterator[str]:
    for name in sorted({one.name for one in used if one.supply is Supply.VARIABLE}):
        for device, value in sorted(file.variables[name].items()):
            yield f"variable {name}{device and f' on {device}'}: {value.text}"
