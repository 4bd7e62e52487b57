"""Verdicts in words, for the terminal and the reports."""

import time
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from vibetest.evidence.batch import Batch
from vibetest.evidence.grouping import grouped
from vibetest.evidence.verdicts import Blame, Verdict, name_of_build
from vibetest.model.devices import DeviceInfo
from vibetest.model.events import RunStarted
from vibetest.model.failures import Failure, Outcome
from vibetest.model.plan import Plan
from vibetest.model.platforms import Platform
from vibetest.model.text import counted

WHOSE = {
    Outcome.PASSED: "Passed",
    Outcome.APP: "The app is wrong",
    Outcome.INVALID: "The scenario is at fault",
    Outcome.DEVICE: "The device's conditions are at fault",
    Outcome.LAB: "The lab is at fault",
}
MARKS = {
    Outcome.PASSED: "✓",
    Outcome.APP: "✗",
    Outcome.INVALID: "?",
    Outcome.DEVICE: "▲",
    Outcome.LAB: "■",
}
NAMES = {one: str(one) if one is Outcome.PASSED else f"failed ({one})" for one in Outcome}
PLATFORMS = {Platform.ANDROID: "Android", Platform.IOS: "iOS", Platform.WEB: "web"}


def local_time(at: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at))


def system_of(info: DeviceInfo) -> str:
    if info.platform is Platform.WEB and info.model:
        return f"{info.model} {info.os_version.partition('.')[0]}".strip()
    return f"{PLATFORMS[info.platform]} {info.os_version}".strip()


def line_of(failure: Failure) -> str:
    """`scenarios/deal.yaml:14`"""
    return str(replace(failure.place, column=0))


def setting_of(verdict: Verdict) -> str:
    """`pixel8, Android 15, build 48`"""
    build = name_of_build(verdict.started.build)
    parts = verdict.device, system_of(verdict.started.info), build and f"build {build}"
    return ", ".join(filter(None, parts))


def reasons_given(sealed: Iterable[Plan | RunStarted]) -> list[str]:
    """A sentence for each reason that was typed at sealing."""
    given = {(one.seal.by, one.seal.reason, one.scenario): None for one in sealed if one.seal}
    sentences = []
    for (by, reason), group in grouped(given, lambda one: one[:2]).items():
        names = (
            ", ".join(one[2] for one in group) if len(group) < 4 else f"{len(group):,} scenarios"
        )
        sentences += [f"{by} sealed {names} with a reason: {reason}"] * bool(reason)
    return sentences


def notes_on(verdict: Verdict) -> list[str]:
    notes = {
        "draft": verdict.draft,
        "incomplete": not verdict.complete,
        "flaky": verdict.flaky,
        f"only on {', '.join(verdict.only_on)}": bool(verdict.only_on),
    }
    return [note for note, holds in notes.items() if holds]


def cautions(batch: Batch) -> list[str]:
    """What a headline of passes and failures leaves unsaid."""
    drafts = sum(one.draft for one in batch.verdicts)
    flaky = len({one.case for one in batch.verdicts if one.flaky})
    said = {
        batch.problem: batch.problem,
        f"Drafts, whose answers nobody has confirmed: {counted(drafts, 'run')}.": drafts,
        f"Flaky, both red and green on one build: {counted(flaky, 'scenario')}.": flaky,
    }
    return [sentence for sentence, holds in said.items() if holds]


def totals(batch: Batch) -> str:
    return by_outcome(batch.verdicts)


def by_outcome(verdicts: Iterable[Verdict]) -> str:
    """`5 passed, 1 failed (app)`"""
    counts = Counter(None if verdict.stopped else verdict.outcome for verdict in verdicts)
    parts = [(counts[one], NAMES[one]) for one in Outcome] + [(counts[None], "stopped")]
    return ", ".join(f"{count:,} {name}" for count, name in parts if count) or "nothing ran"


def explain_failure(verdict: Verdict) -> str:
    """Each failure with its line, expected, observed and source, then whose fault it is."""
    if verdict.passed:
        return ""
    lines = [line for blame in verdict.blames for line in _explained(blame, verdict)]
    setting = "; ".join([setting_of(verdict), *notes_on(verdict)])
    whose = "Stopped, so not a pass" if verdict.stopped else WHOSE[verdict.outcome]
    return "\n".join([*lines, f"  {whose} ({setting}). Evidence: vibetest report"])


def _explained(blame: Blame, verdict: Verdict) -> list[str]:
    failure, started = blame.failure, verdict.started
    place = line_of(failure) or started.file
    heading = place, failure.step or started.scenario, started.row and f"[{started.row}]"
    lines = ["  ".join(filter(None, heading))]
    details = list(blame.evidence)
    if failure.expected or failure.observed:
        expected, observed = failure.expected or '""', failure.observed or "nothing"
        width = min(max(len(expected), len(observed)), 40)
        lines.append(f"  expected  {expected:{width}}   {', '.join(started.sources)}".rstrip())
        lines.append(f"  observed  {observed:{width}}   {' '.join(details[:1])}".rstrip())
        del details[:1]
    if failure.suggestions:
        details.append("On the screen: " + ", ".join(failure.suggestions))
    if blame.outcome is not Outcome.APP:
        details.append(f"{failure.type}: {blame.reason}")
    return lines + [f"  {line}" for detail in details for line in detail.splitlines()]
