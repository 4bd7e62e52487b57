"""One device's share of a batch: a session reused across scenarios, and reopened when lost."""

import traceback
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from vibetest.model.devices import Build, DeviceInfo
from vibetest.model.events import RunEnded, RunStarted
from vibetest.model.failures import Failed, Failure, FailureType
from vibetest.model.faults import InvalidInput
from vibetest.model.settings import DeviceSettings
from vibetest.project import Project
from vibetest.run.context import LOST
from vibetest.run.controls import Controls
from vibetest.run.options import Job, Options
from vibetest.run.reporter import Reporter
from vibetest.run.session import Session, connected

_ATTEMPTS = 2
_RETRY_AFTER = 0.5


class Lane:
    def __init__(
        self,
        project: Project,
        wanted: DeviceSettings,
        options: Options,
        controls: Controls,
        reporter: Reporter,
        numbers: Iterator[int],
    ) -> None:
        self._project, self._wanted, self._options = project, wanted, options
        self._controls, self._reporter, self._numbers = controls, reporter, numbers
        self._open = ExitStack()
        self._session: Session | None = None
        self._first_failure: Failure | None = None
        self._info = DeviceInfo(wanted.name, wanted.platform, serial=wanted.serial)
        self.broken: Failure | None = None
        """Why no scenario can run here."""

    def open(self) -> bool:
        """Connect and pass preflight, unless that is done or has failed for good."""
        for attempt in range(1, _ATTEMPTS + 1):
            if self._session or self.broken:
                break
            failure = self._try_to_open()
            if failure and failure.type in LOST and attempt < _ATTEMPTS:
                self._reporter.note(f"Trying again: {failure.message}")
                self._controls.clock.sleep(_RETRY_AFTER, self._controls.cancel)
            else:
                self.broken = failure
        return self._session is not None

    def run(self, job: Job) -> None:
        """Record the job as run or as stopped. Only a lab failure before any action is retried."""
        for attempt in range(1, _ATTEMPTS + 1):
            self.open()
            session, began = self._session, self._controls.clock.now()
            self._start(job, attempt, session.build if session else Build())
            failures, video = self._play(session, job)
            lost = session is not None and any(one.type in LOST for one in failures)
            untouched = lost and session and not session.has_acted and len(failures) == 1
            retried = bool(untouched) and attempt < _ATTEMPTS
            seconds = round(self._controls.clock.now() - began, 3)
            self._reporter.emit(RunEnded(tuple(failures), seconds, video, retried))
            self._reporter.run = 0
            if failures and not retried:
                self._first_failure = self._first_failure or failures[0]
            if lost or any(one.type is FailureType.INTERNAL_ERROR for one in failures):
                self.close(failures[0])
            if not retried:
                return

    def close(self, failure: Failure | None = None) -> None:
        session, self._session = self._session, None
        with self._open:
            if session:
                failure = failure or self._first_failure
                reason = self._reporter.secrets.mask(failure.message) if failure else ""
                session.device.close(failure is None, reason)

    def _try_to_open(self) -> Failure | None:
        try:
            self._controls.stop_if_cancelled()
            self._session = self._open.enter_context(
                connected(
                    self._project, self._wanted, self._options, self._controls, self._reporter
                )
            )
            self._info = self._session.info
            self._session.preflight()
        except Exception as error:
            failure = _failure_of(error)
            self.close(failure)
            return failure
        return None

    def _start(self, job: Job, attempt: int, build: Build) -> None:
        plan = job.plan
        self._reporter.run = next(self._numbers)
        self._reporter.emit(
            RunStarted(
                plan.scenario,
                plan.file,
                self._info,
                plan.row,
                plan.sources,
                plan.key,
                plan.seal,
                build,
                plan.never,
                job.repetition,
                attempt,
                plan.rows,
            )
        )

    def _play(self, session: Session | None, job: Job) -> tuple[list[Failure], str]:
        try:
            self._controls.stop_if_cancelled()
            if session is None:
                assert self.broken
                return [self.broken], ""
            return session.play(job.plan)
        except Exception as error:
            return [_failure_of(error)], ""


def _failure_of(error: Exception) -> Failure:
    """A fault of our own must be red too, and must not take the other devices down."""
    if isinstance(error, Failed):
        return error.failure
    if isinstance(error, InvalidInput):
        return Failure(FailureType.INVALID_STEP, str(error))
    where = traceback.extract_tb(error.__traceback__)[-1]
    message = f"vibetest failed in {Path(where.filename).name}:{where.lineno} with {error!r}."
    return Failure(FailureType.INTERNAL_ERROR, f"{message} Please report this.")
