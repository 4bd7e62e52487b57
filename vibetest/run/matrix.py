"""A batch: scenarios across devices, each device on a thread of its own."""

import itertools
import threading
from collections import deque
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from vibetest.evidence import Batch, Store
from vibetest.evidence.accessibility import auditing_ahead
from vibetest.model.events import BatchEnded, BatchStarted, Event, Listener
from vibetest.model.faults import Fault, InvalidInput, Place
from vibetest.model.plan import Plan
from vibetest.model.settings import DeviceSettings
from vibetest.project import Project
from vibetest.run.controls import Controls
from vibetest.run.lane import Lane
from vibetest.run.options import Job, Options, app_file_for, device_named
from vibetest.run.reporter import Reporter
from vibetest.run.variables import require_environment, secrets_of


def run_plans(
    project: Project,
    plans: Sequence[Plan],
    options: Options,
    controls: Controls,
    listener: Listener,
) -> Batch:
    """Run every plan on every device or, with `split`, on one of them. This blocks."""
    names = [""] if options.split else list(_devices(project, options.devices))
    repetitions = range(1, options.repeat + 1)
    jobs = [Job(plan, name, count) for count in repetitions for plan in plans for name in names]
    return run_jobs(project, jobs, options, controls, listener)


def run_jobs(
    project: Project, jobs: Sequence[Job], options: Options, controls: Controls, listener: Listener
) -> Batch:
    """The listener is called from the devices' threads, one event at a time."""
    named = [job.device for job in jobs if job.device]
    shared = deque(job for job in jobs if not job.device)
    pool = _devices(project, options.devices) if shared else {}
    devices = (_devices(project, named) if named else {}) | pool
    _refuse_what_cannot_run(project, jobs, devices, options)
    store, secrets, numbers = Store(project.state), secrets_of(project.settings), itertools.count(1)
    began, emitting = controls.clock.now(), threading.Lock()
    with store.record() as recorder, auditing_ahead(store) as audit:

        def emit(event: Event) -> None:
            with emitting:
                recorder.emit(event)
                if recorder.error:
                    controls.cancel.set()
                audit(event)
                listener(event)

        def work(name: str) -> Lane:
            reporter = Reporter(name, emit, recorder.keep, secrets)
            lane = Lane(project, devices[name], options, controls, reporter, numbers)
            _drain(
                lane,
                [job for job in jobs if job.device == name],
                shared if name in pool else deque(),
            )
            return lane

        overall = Reporter("", emit, recorder.keep, secrets)
        overall.emit(BatchStarted(tuple(devices), len(jobs)))
        with ThreadPoolExecutor(len(devices), "device") as threads:
            lanes = list(threads.map(work, devices))
        for job in shared:
            next(lane for lane in lanes if lane.broken).run(job)
        overall.emit(BatchEnded(round(controls.clock.now() - began, 3)))
    return store.batch(recorder.id)


def shard(plans: Sequence[Plan], index: int, count: int) -> list[Plan]:
    """Share `index` of `count`, from 1. Every machine sorts alike, so the shares never overlap."""
    return sorted(plans, key=lambda plan: plan.file)[index - 1 :: count]


def _drain(lane: Lane, own: list[Job], shared: deque[Job]) -> None:
    """A device that can't run takes no shared work, which is left to the others."""
    try:
        for job in own:
            lane.run(job)
        with suppress(IndexError):
            while shared and lane.open():
                lane.run(shared.popleft())
    finally:
        lane.close()


def _devices(project: Project, names: Sequence[str]) -> dict[str, DeviceSettings]:
    chosen = [device_named(project, name) for name in dict.fromkeys(names or [""])]
    return {device.name: device for device in chosen}


def _refuse_what_cannot_run(
    project: Project, jobs: Sequence[Job], devices: dict[str, DeviceSettings], options: Options
) -> None:
    if not jobs:
        raise InvalidInput(Fault("there is nothing to run", advice="Write a scenario: vibetest"))
    files = [app_file_for(project, device, options) for device in devices.values()]
    if options.app_file and options.app_file.resolve() not in files:
        place = Place(str(options.app_file))
        raise InvalidInput(Fault("no chosen device can install this", place, "Add --device NAME."))
    plans = {id(job.plan): job.plan for job in jobs}.values()
    require_environment(project.settings, (step for plan in plans for step in plan.steps))
