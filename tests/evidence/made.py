"""Events and stored batches made to order."""

from msgspec.structs import replace

from tests.trees import android
from vibetest.evidence import Run, rules
from vibetest.model.devices import Build, DeviceInfo, Hardware
from vibetest.model.events import (
    BatchEnded,
    BatchStarted,
    RunEnded,
    RunStarted,
    ScreenSeen,
    Status,
    StepEnded,
)
from vibetest.model.failures import Failure, FailureType
from vibetest.model.faults import Place
from vibetest.model.plan import SealFacts
from vibetest.model.platforms import Platform

FILE = "scenarios/deal.yaml"
SEAL = SealFacts("Ada", "2026-03-01T10:00:00Z")
BUILD = Build(marker="48")
DEVICES = {
    info.name: info
    for info in [
        DeviceInfo("pixel8", Platform.ANDROID, Hardware.REAL, os_version="15"),
        DeviceInfo("pixel9", Platform.ANDROID, Hardware.REAL, os_version="15"),
        DeviceInfo("moto", Platform.ANDROID, Hardware.REAL, os_version="11"),
        DeviceInfo("nokia", Platform.ANDROID, Hardware.REAL, os_version="11"),
        DeviceInfo("avd", Platform.ANDROID, Hardware.EMULATOR, os_version="15"),
        DeviceInfo("unknown", Platform.ANDROID),
        DeviceInfo("nameless", Platform.ANDROID),
        DeviceInfo("iphone", Platform.IOS, Hardware.REAL, os_version="18"),
        DeviceInfo("simulator", Platform.IOS, Hardware.EMULATOR, os_version="18"),
        DeviceInfo("chrome", Platform.WEB, Hardware.BROWSER),
    ]
}
WRONG = Failure(
    FailureType.VALUE_MISMATCH,
    'beside "Profit", unchanged for 5.0 s',
    expected="$45,388",
    observed="$45,389",
    place=Place(FILE, 14),
    step="Profit should be $45,388",
)
CHECKED = StepEnded(0, "Profit should be $45,388", Status.PASSED, check=True)


def failure(kind):
    return Failure(FailureType[kind], f"planted {kind}")


def run(*failures, device="pixel8", events=(CHECKED,), end=True, retried=False, **facts):
    """The events of one run. It passes unless it is given failures."""
    batch = facts.pop("batch", "first")
    facts = {
        "scenario": "A deal",
        "file": FILE,
        "info": DEVICES.get(device),
        "sources": ("requirements.md#R6",),
        "key": "key",
        "seal": SEAL,
        "build": BUILD,
    } | facts
    ended = [RunEnded(failures, seconds=1.5, retried=retried)] * end
    return Run(batch, RunStarted(device=device, **facts), (*events, *ended))


def verdict(*failures, **facts):
    return rules.judge(run(*failures, **facts))


def emit(recorder, runs, planned=None):
    planned = len(runs) if planned is None else planned
    recorder.emit(BatchStarted(tuple({one.started.device for one in runs}), planned))
    for number, one in enumerate(runs, 1):
        for event in (one.started, *one.events):
            recorder.emit(replace(event, run=number, device=one.started.device))
    recorder.emit(BatchEnded(2.0))


def record(store, *runs, planned=None):
    with store.record() as recorder:
        emit(recorder, runs, planned)
    return store.batch(recorder.id)


def seen(store, *nodes, picture=None):
    """An Android screen, kept in the store."""
    tree = store.blobs.keep(android(*nodes).encode(), "xml")
    return ScreenSeen(tree, store.blobs.keep(picture, "png") if picture else "")
