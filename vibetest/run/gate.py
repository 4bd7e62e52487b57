"""The gate from end to end: gather the runs, run what is missing, and decide."""

import gc
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from vibetest.evidence import Batch, Store, team
from vibetest.evidence.accessibility import audit_of
from vibetest.evidence.folder import Summary
from vibetest.evidence.gate.counting import Demand, Required, cells, missing
from vibetest.evidence.gate.decision import Decision, Facts, decide, deciding
from vibetest.evidence.gate.forbidden import never_seen
from vibetest.evidence.merging import merge
from vibetest.model.events import Listener
from vibetest.model.faults import Fault, InvalidInput, Place
from vibetest.model.plan import Plan
from vibetest.project import EVERY_CORE, Project
from vibetest.run.controls import Controls
from vibetest.run.matrix import run_jobs
from vibetest.run.options import Job, Options, app_file_for, device_named, wanted_build


class GateOptions(Struct, frozen=True):
    running: Options = Options()
    base: str | None = None
    """The git commit since which nothing may have been dropped."""
    shards: tuple[Path, ...] = ()
    checks: tuple[Path, ...] = ()
    """The JUnit files of the team's own tests."""


def run_gate(
    project: Project, options: GateOptions, controls: Controls, listener: Listener
) -> tuple[Decision, Batch]:
    """The decision, and the runs that it rests on. Bad input is refused before anything runs."""
    store = Store(project.state)
    demand = _demand(project, options.running)
    dropped = tuple(project.dropped_since(options.base)) if options.base else ()
    checks = team.read_junit(options.checks) if options.checks else None
    for shard in options.shards:
        merge(store, shard)

    known = _batches_on(store, demand)
    stored = store.verdicts(known)
    found = cells(demand, stored)
    own = Batch("", Summary(0, ()), store.folder)
    if todo := missing(found, demand.today):
        own = _run(project, todo, options.running, controls, listener)
        # Another process may have met a red on this build meanwhile.
        stored += store.verdicts(_batches_on(store, demand) - known - {own.id})
        found = cells(demand, stored + own.verdicts, [own.id])

    summary = Summary(len(found), (*deciding(found), *own.retries), own.seconds)
    batch = Batch(own.id, summary, store.folder, own.lost)
    if checks is not None:
        for build in {verdict.build for verdict in batch.verdicts}:
            team.remember(store, build, checks)
    unseen = tuple(never_seen(store, demand.plans, project.settings.never))
    facts = Facts(dropped, _uncovered(project, demand), unseen, audit_of(store, batch), batch.lost)
    return decide(demand, found, facts), batch


def _demand(project: Project, options: Options) -> Demand:
    settings = project.settings.gate
    plans = project.plans(project.scenario_files(), draft=True, processes=EVERY_CORE)
    gc.freeze()  # The plans last to the end, so searching them for garbage is time lost.
    names = settings.devices or project.settings.devices
    devices = [device_named(project, name) for name in dict.fromkeys(names)]
    if options.app_file and not _installs(project, options, list(names)):
        place = Place(str(options.app_file))
        raise InvalidInput(Fault("no required device can install this", place))
    required = (
        Required(one.name, one.platform, wanted_build(project, one, options), one.serial)
        for one in devices
    )
    today = datetime.now(UTC).date()
    return Demand(
        tuple(plans), tuple(required), today, settings.accept, settings.accessibility_budget
    )


def _installs(project: Project, options: Options, devices: list[str]) -> bool:
    """Whether `--app` is a build for any of the devices."""
    files = [app_file_for(project, device_named(project, name), options) for name in devices]
    return options.app_file is not None and options.app_file.resolve() in files


def _batches_on(store: Store, demand: Demand) -> set[str]:
    builds = {device.build for device in demand.devices}
    return {id for build in builds for id in store.ids_on(build)}


def _run(
    project: Project,
    todo: dict[str, list[Plan]],
    options: Options,
    controls: Controls,
    listener: Listener,
) -> Batch:
    if not _installs(project, options, list(todo)):
        options = replace(options, app_file=None)
    jobs = [Job(plan, device) for device, plans in todo.items() for plan in plans]
    return run_jobs(project, jobs, options, controls, listener)


def _uncovered(project: Project, demand: Demand) -> tuple[str, ...]:
    sealed = {plan.file for plan in demand.plans if plan.seal}
    rules = project.requirements(demand.plans)
    uncovered = (one for one in rules if sealed.isdisjoint(one.scenarios))
    return tuple(f"{one.source} ({one.title})" for one in uncovered)
