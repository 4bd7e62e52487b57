"""What the page tells of each run."""

import base64
from bisect import bisect_right

from vibetest.evidence.batch import Batch
from vibetest.evidence.grouping import grouped
from vibetest.evidence.store import Store
from vibetest.evidence.verdicts import Blame, Verdict
from vibetest.model.devices import LogLine
from vibetest.model.events import DeviceLogged, Noted, Sampled, StepEnded

MOST_REDS = 500
MOST_GREENS = 300
LOG_BEFORE = 40
LOG_AFTER = 20
LARGEST_VIDEO = 8_000_000
MEASURES = {
    "cpu": "CPU {:.0f}%",
    "memory": "memory {:.0f} MB",
    "temperature": "{:.1f} °C",
    "battery": "battery {}%",
    "clock_drift": "clock {:+.1f} s",
}


def worth_telling(verdicts: list[Verdict]) -> list[Verdict]:
    """The reds, then one green of each row and device, as far as a browser can show them."""
    reds = [verdict for verdict in verdicts if not verdict.passed]
    greens = grouped((one for one in verdicts if one.passed), lambda one: (one.case, one.device))
    return reds[:MOST_REDS] + [same[0] for same in greens.values()][:MOST_GREENS]


class Story:
    def __init__(self, store: Store, batch: Batch, verdict: Verdict) -> None:
        self.verdict = verdict
        self.id = f"run-{verdict.batch}-{verdict.started.run}"
        self.run = batch.run_of(verdict)
        self.retries = batch.retries_of(verdict)
        self.pruned = verdict.complete and self.run.ended is None
        self.notes = list(dict.fromkeys(note.text for note in self.run.each(Noted)))
        self._store = store

    @property
    def link(self) -> str:
        link = self.verdict.started.info.link
        return link if link.startswith(("https://", "http://")) else ""

    @property
    def video_file(self) -> str:
        return self.run.ended.video if self.run.ended else ""

    def video(self) -> str:
        """In base64, for a red run."""
        data = None if self.verdict.passed else self._store.blobs.find(self.video_file)
        return base64.b64encode(data).decode() if data and len(data) <= LARGEST_VIDEO else ""

    def step_of(self, blame: Blame) -> StepEnded | None:
        return self.run.step_of(blame.failure)

    def conditions(self) -> list[str]:
        """The last that was known of each."""
        known: dict[str, object] = {}
        for sample in self.run.each(Sampled):
            values = {name: getattr(sample.conditions, name) for name in (*MEASURES, "throttled")}
            known |= {name: value for name, value in values.items() if value is not None}
        shown = [form.format(known[name]) for name, form in MEASURES.items() if name in known]
        return shown + ["throttled"] * bool(known.get("throttled"))

    def log(self) -> list[LogLine]:
        """Around the first failure, with the start of any crash; else the end of the log."""
        lines = [line for logged in self.run.each(DeviceLogged) for line in logged.lines]
        failed = next((step for step in self.run.steps if step.failure), None)
        middle = bisect_right(lines, failed.at, key=lambda one: one.at) if failed else len(lines)
        crash = next((at for at, line in enumerate(lines) if line.crash), len(lines))
        near = {*range(middle - LOG_BEFORE, middle + LOG_AFTER), *range(crash, crash + LOG_AFTER)}
        return [line for at, line in enumerate(lines) if at in near]
