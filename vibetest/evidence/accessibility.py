"""Accessibility findings from the screens that runs stored, grouped by what would fix them."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from vibetest.evidence.batch import Batch
from vibetest.evidence.blobs import reference_to
from vibetest.evidence.folder import UNREADABLE
from vibetest.evidence.grouping import grouped
from vibetest.evidence.store import Store
from vibetest.evidence.verdicts import Run, Verdict
from vibetest.model.devices import DeviceInfo
from vibetest.model.events import Event, Listener, RunStarted, ScreenSeen
from vibetest.model.files import write_whole
from vibetest.model.platforms import Platform
from vibetest.model.text import counted
from vibetest.screen import audit
from vibetest.screen.audit import Finding, Rule

LOOK_BACK = 20
"""How many batches of earlier builds are searched for something to compare with."""


class View(Struct, frozen=True):
    """All that an audit depends on."""

    tree: str
    screenshot: str
    platform: Platform
    density: float
    app: str


class Problem(Struct, frozen=True):
    """One rule that one component breaks: what a single fix clears."""

    example: Finding
    view: View
    """Where the example was found."""
    names: tuple[str, ...]
    """The distinct elements that have it."""
    scenarios: tuple[str, ...]
    new: bool
    """The last build ran one of these scenarios, and didn't have it."""

    def __str__(self) -> str:
        name = f' "{self.example.name}"' if self.example.name else ""
        reach = f" One fix clears {len(self.names)}." if len(self.names) > 1 else ""
        message = self.example.message.rstrip(".")
        return f"{'NEW ' * self.new}{self.example.rule}{name}: {message}.{reach}"


class Audit(Struct, frozen=True):
    problems: tuple[Problem, ...]
    screens: int
    unaudited: int
    """Runs and screens whose evidence is gone."""

    def __str__(self) -> str:
        if not self.problems:
            return f"no findings on {counted(self.screens, 'screen')}"
        findings = counted(sum(len(problem.names) for problem in self.problems), "finding")
        new = sum(problem.new for problem in self.problems)
        text = f"{findings} from {counted(len(self.problems), 'problem')}"
        return text + f", {new} new since the last build" * bool(new)


def audit_of(store: Store, batch: Batch) -> Audit:
    """New problems come first, then those that reach furthest."""
    views: dict[View, list[Verdict]] = {}
    pruned = 0
    for verdict in batch.verdicts:
        run = batch.run_of(verdict)
        pruned += verdict.complete and run.ended is None
        for view in _views(run):
            views.setdefault(view, []).append(verdict)
    findings = {view: findings_on(store, view) for view in views}
    located = [(view, finding) for view in views for finding in findings[view] or ()]
    compared, before = _last_build(store, batch) if located else (set(), set())
    found = []
    for kind, group in grouped(located, lambda pair: _kind(*pair)).items():
        verdicts = [one for view in dict(group) for one in views[view]]
        names = dict.fromkeys(finding.name or f"one at {finding.rect[:2]}" for _, finding in group)
        scenarios = dict.fromkeys(verdict.started.scenario for verdict in verdicts)
        new = kind not in before and any(_slot(verdict) in compared for verdict in verdicts)
        found.append(Problem(group[0][1], group[0][0], tuple(names), tuple(scenarios), new))
    found.sort(key=lambda problem: (not problem.new, -len(problem.names)))
    lost = sum(one is None for one in findings.values())
    return Audit(tuple(found), len(views) - lost, lost + pruned)


def _views(run: Run) -> list[View]:
    return [_view(one, run.started.info) for one in run.each(ScreenSeen)]


def _view(seen: ScreenSeen, info: DeviceInfo) -> View:
    return View(seen.tree, seen.screenshot, info.platform, info.density, info.app)


def _kind(view: View, finding: Finding) -> tuple[Platform, Rule, str]:
    return view.platform, finding.rule, finding.component


def _slot(verdict: Verdict) -> tuple[str, str, Platform]:
    return verdict.started.file, verdict.started.row, verdict.started.info.platform


def _last_build(store: Store, batch: Batch) -> tuple[set[object], set[object]]:
    """The scenarios that earlier builds ran, and their kinds of finding.

    A red run may have stopped short of some screens, so the search goes back to a green one.
    """
    builds = {verdict.build for verdict in batch.verdicts}
    first = min(verdict.batch for verdict in batch.verdicts)
    rows = store.query("SELECT batch, build FROM builds WHERE batch < ? ORDER BY batch DESC", first)
    ids = list(dict.fromkeys(id for id, build in rows if build not in builds))[:LOOK_BACK]
    wanted = set(map(_slot, batch.verdicts))
    compared: set[object] = set()
    views: set[View] = set()
    for id in ids:
        for verdict in store.verdicts([id]):
            if _slot(verdict) in wanted and verdict.build not in builds:
                seen = _views(batch.run_of(verdict))
                views.update(seen)
                compared.update([_slot(verdict)] * bool(seen))
                wanted -= {_slot(verdict)} if verdict.passed else set()
        if not wanted:
            break
    return compared, {_kind(view, one) for view in views for one in findings_on(store, view) or ()}


@contextmanager
def auditing_ahead(store: Store) -> Iterator[Listener]:
    """Audit a batch's screens while it waits for its devices, so that its end needn't."""
    devices: dict[str, DeviceInfo] = {}
    thread = ThreadPoolExecutor(1, "audit")

    def listen(event: Event) -> None:
        if isinstance(event, RunStarted):
            devices[event.device] = event.info
        elif isinstance(event, ScreenSeen) and event.device in devices:
            thread.submit(findings_on, store, _view(event, devices[event.device]))

    try:
        yield listen
    finally:
        thread.shutdown(cancel_futures=True)


def findings_on(store: Store, view: View) -> list[Finding] | None:
    """Each screen is audited once and remembered. None if its evidence is gone."""
    path = store.audits / reference_to(msgspec.json.encode([view, _edition()]), "json")
    with suppress(*UNREADABLE):
        return msgspec.json.decode(path.read_bytes(), type=list[Finding])
    screen, png = store.screen(view.tree, view.app), store.blobs.find(view.screenshot)
    if screen is None or (view.screenshot and png is None):
        return None
    findings = audit.audit(screen, png, view.density, view.app)
    with suppress(OSError):
        write_whole(path, msgspec.json.encode(findings), durable=False)
    return findings


@cache
def _edition() -> float:
    """Changes when vibetest is upgraded, so that a better audit looks at old screens again."""
    return Path(audit.__file__).stat().st_mtime
