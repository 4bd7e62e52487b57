"""What makes written-out steps unfit to run."""

import re
from collections.abc import Iterator, Sequence

from vibetest.model.checks import Check, Comparison, HasValue, InOrder, See
from vibetest.model.faults import Fault, Place
from vibetest.model.placeholders import fill, name_key
from vibetest.model.plan import Phase, PlannedStep
from vibetest.model.platforms import Platform
from vibetest.model.steps import OpenLink, ResetData, Step, Waive
from vibetest.model.support import unsupported
from vibetest.model.values import parse_number, plain
from vibetest.project.answers import Answer, expected_origins
from vibetest.project.expansion import Expanded, flattened
from vibetest.project.library import Library
from vibetest.project.names import Supply
from vibetest.project.yaml_file import did_you_mean

_NEVER_EXPECTED = (Supply.ENVIRONMENT, Supply.SECRET, Supply.HOOK, Supply.PERSON)
_PARTIAL = (Comparison.CONTAINS, Comparison.STARTS_WITH, Comparison.ENDS_WITH)
_LOCAL_LINK = re.compile(
    r"(file|filesystem|view-source|javascript|chrome|devtools):", re.IGNORECASE
)


def step_faults(
    steps: Sequence[Expanded], library: Library, platforms: Sequence[Platform]
) -> Iterator[Fault]:
    """Those that hold for every row. `platforms` must each be able to do every step."""
    for step in flattened(steps):
        planned = step.planned
        for platform in library.platforms:
            if planned.runs_on(platform):
                if platform in platforms and (reason := unsupported(planned.step, platform)):
                    yield _undoable(planned, platform, reason, library)
                if isinstance(planned.step, ResetData):
                    yield from _unallowed_reset(planned, platform, library)
        if isinstance(planned.step, Check):
            yield from _unsound_check(step)
        for inner in (step,) if planned.platforms else step.then:
            if isinstance(inner.planned.step, Waive):
                message = "a waiver holds for the whole scenario"
                yield Fault(message, inner.planned.place, "Take it out of the If or On.")


def _undoable(planned: PlannedStep, platform: Platform, reason: str, library: Library) -> Fault:
    others = " or ".join(one for one in library.platforms if one is not platform)
    advice = f"Keep it to {others}: start the line with `On …,`." if others else ""
    return Fault(f"this can't be done on {platform}: {reason}", planned.place, advice)


def _unallowed_reset(planned: PlannedStep, platform: Platform, library: Library) -> Iterator[Fault]:
    """A browser's profile is made for the run, so it holds nobody's data."""
    app = library.settings.apps.get(platform)
    if platform is not Platform.WEB and not (app and app.allow_reset):
        advice = f"To allow that, set `allow_reset: true` under app.{platform} in vibetest.yaml."
        yield Fault(f"this would wipe the {platform} app's data", planned.place, advice)


def _unsound_check(step: Expanded) -> Iterator[Fault]:
    if _expects_nothing(step.planned.step):
        message = 'every text holds "", so this check could never fail'
        yield Fault(message, step.planned.place, "Type the text from the requirement.")
    for origin in expected_origins(step):
        if origin.supply in _NEVER_EXPECTED:
            message = (
                f"<{origin.name}> comes from {origin.supply}, so it can't be an expected value"
            )
            yield Fault(message, origin.line.place, "Type the value from the requirement.")


def _expects_nothing(step: Step) -> bool:
    if not isinstance(step, HasValue) or step.negated:
        return False
    return step.comparison in _PARTIAL and step.expected.quoted and not step.expected.text.strip()


def row_faults(steps: Sequence[PlannedStep], library: Library) -> Iterator[Fault]:
    """Those that depend on a row's cells."""
    for planned in steps:
        if isinstance(planned.step, (OpenLink, Waive)):
            yield from _unsound_text(planned, library)
        if "" in planned.values.values() and not isinstance(planned.step, See | InOrder):
            yield from _emptied_targets(planned)
        if planned.then:
            yield from row_faults(planned.then, library)


def _unsound_text(planned: PlannedStep, library: Library) -> Iterator[Fault]:
    never = library.settings.never
    match planned.bound(library.settings.variables):
        case OpenLink(url=url) if _LOCAL_LINK.match(re.sub(r"[\0- ]", "", url)):
            message = "a link may not open a local file or run a script"
            yield Fault(message, planned.place, "Use a web address or one of the app's links.")
        case Waive(text=text) if "<" not in text and _key(text) not in map(_key, never):
            advice = f"{did_you_mean(text, never)}Only a text under `never:` can be waived."
            yield Fault(f'the project doesn\'t forbid "{text}"', planned.place, advice)


def _emptied_targets(planned: PlannedStep) -> Iterator[Fault]:
    """With no name, a target would mean the only thing of its kind."""
    for target in (getattr(planned.step, field, None) for field in ("target", "onto", "container")):
        while target:
            if target.name and not fill(target.name, planned.values).strip():
                message = f"{target.name} is empty, so this step would name nothing"
                yield Fault(message, planned.place, "Give it a value in every row.")
            target = target.anchor


def still_forbidden(steps: Sequence[PlannedStep], never: Sequence[str]) -> tuple[str, ...]:
    waivers = (planned.bound() for planned in steps if isinstance(planned.step, Waive))
    waived = {_key(step.text) for step in waivers if isinstance(step, Waive)}
    return tuple(text for text in never if _key(text) not in waived)


def _key(text: str) -> str:
    return name_key(plain(text))


def answer_faults(answers: Sequence[Answer], locale: str) -> Iterator[Fault]:
    for answer in answers:
        if answer.blank:
            message = f"the expected result is blank: {answer.title}"
            yield Fault(message, answer.place, "Type it from the requirement.")
        elif answer.numeric and parse_number(answer.text, locale) is None:
            message = f'"{answer.text}" is not a number, as {locale} writes them'
            yield Fault(message, answer.place, "Mend it, or set `locale` in vibetest.yaml.")


def own_checks(steps: Sequence[Expanded]) -> list[PlannedStep]:
    """The checks that hold the app to a requirement, and not merely to itself."""
    return [
        step.planned
        for step in steps
        if isinstance(step.planned.step, Check)
        and step.planned.phase is Phase.STEPS
        and all(origin.supply is not Supply.SCREEN for origin in expected_origins(step))
    ]


def check_faults(steps: Sequence[Expanded], library: Library, end: Place) -> Iterator[Fault]:
    advice = (
        "Add one, such as `Total should be ?`. Waits, set-up, clean-up and comparisons with "
        "remembered values don't count."
    )
    if not (found := own_checks(steps)):
        yield Fault("the scenario has no check", end, advice)
        return
    for platform in library.platforms:
        if not any(planned.runs_on(platform) for planned in found):
            yield Fault(f"the scenario has no check on {platform}", end, advice)
