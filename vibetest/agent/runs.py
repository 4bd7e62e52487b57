"""An agent's run, going on in the background while its tools answer."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future, wait
from functools import partial

from vibetest.agent.asking import hand_off
from vibetest.evidence import Batch
from vibetest.model import events
from vibetest.model.plan import Plan
from vibetest.project import Project
from vibetest.project.inbox import Inbox
from vibetest.run import Cancel, Controls, Options, run_plans


class BackgroundRun:
    def __init__(self, project: Project, plans: Sequence[Plan], options: Options, agent: str):
        self.cancel = Cancel()
        self._batch: Future[Batch] = Future()
        self._started = threading.Event()
        self._planned = self._ended = self._failed = 0
        self._doing: dict[str, str] = {}
        ask = partial(hand_off, Inbox(project), agent, self.cancel)
        work = (project, plans, options, Controls(cancel=self.cancel, ask=ask))
        threading.Thread(target=self._work, args=work).start()
        self._started.wait()

    @property
    def is_over(self) -> bool:
        return self._batch.done()

    def result(self, seconds: float) -> Batch | None:
        """None if it is still going after that long. Raises what stopped it from starting."""
        return self._batch.result() if wait([self._batch], seconds).done else None

    def progress(self) -> str:
        counts = f"{self._ended} of {self._planned} runs have ended, {self._failed} of them red."
        doing = [f"{device}: {text}" for device, text in self._doing.copy().items()]
        return "\n".join([counts, *doing])

    def _work(
        self, project: Project, plans: Sequence[Plan], options: Options, controls: Controls
    ) -> None:
        try:
            self._batch.set_result(run_plans(project, plans, options, controls, self._hear))
        except Exception as error:
            self._batch.set_exception(error)
        self._started.set()

    def _hear(self, event: events.Event) -> None:
        match event:
            case events.BatchStarted():
                self._planned = event.runs
                self._started.set()
            case events.StepStarted() | events.Noted():
                self._doing[event.device] = event.text.strip()
            case events.RunEnded(retried=False):
                self._ended += 1
                self._failed += bool(event.failures)
