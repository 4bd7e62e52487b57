"""MCP tools that run scenarios and read their evidence. Models read their docstrings."""

import threading
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from vibetest.agent import pinning, verdicts
from vibetest.agent.client import Agent, Reply
from vibetest.agent.device_tools import LONGEST_SIDE, Illustrated
from vibetest.agent.pictures import Picture
from vibetest.agent.project_tools import LONGEST_WAIT, inside, selected
from vibetest.agent.runs import BackgroundRun
from vibetest.evidence import Batch, Store
from vibetest.model.faults import Fault, InvalidInput, Place
from vibetest.model.plan import Plan
from vibetest.project import EVERY_CORE, Project
from vibetest.run import Options

_MOST_LOG_LINES = 500


class RunTools:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self._run: BackgroundRun | None = None
        self._starting = threading.Lock()

    def start_run(
        self,
        paths: Sequence[str] = (),
        tags: Sequence[str] = (),
        devices: Sequence[str] = (),
        build: str = "",
        app: str = "",
        wait: float = 0,
    ) -> Reply | str:
        """Start a run of sealed scenarios: all, or those under `paths` or with `tags`.

        `devices` are names or serials. `build` is the marker that the right build logs at launch,
        and `app` a build in the project to install first. `wait` is how many seconds to wait for
        a device that another holds. This ends your own device session.
        """
        with self._starting:
            if self._run and not self._run.is_over:
                advice = "Call follow_run or cancel_run."
                raise InvalidInput(Fault("your last run is still going", advice=advice))
            project = Project.open(self._agent.root)
            plans = _sealed_plans(project, selected(project, paths, tags))
            chosen = [pinning.device_for(self._agent, project, name) for name in devices or [""]]
            known = project.settings.devices | {device.name: device for device in chosen}
            project.settings = replace(project.settings, devices=known)
            file = inside(project.root, app) if app else None
            names = tuple(device.name for device in chosen)
            self._agent.call("release")
            options = Options(names, build=build, app_file=file, wait=wait)
            self._run = BackgroundRun(project, plans, options, self._agent.name)
        return self.follow_run(0)

    def follow_run(self, seconds: float = LONGEST_WAIT) -> Reply | str:
        """Wait for your run to end. Returns its verdict or, if it is still going, its progress."""
        run = self._own_run()
        if batch := run.result(min(seconds, LONGEST_WAIT)):
            return verdicts.verdict_reply(Project.open(self._agent.root), batch)
        return f"RUNNING, with no verdict yet. {run.progress()}\nNext: follow_run."

    def cancel_run(self) -> Reply | str:
        """Stop your run. A stopped run is never a pass."""
        self._own_run().cancel.set()
        return self.follow_run()

    def read_verdict(self, run: str = "") -> Reply:
        """Read a run's verdict, with each failure's line, expected and observed.

        With no id: your own last run, or else the project's.
        """
        return verdicts.verdict_reply(Project.open(self._agent.root), self._batch(run))

    def failing_screen(self, failure: int = 1, run: str = "", image: bool = False) -> Illustrated:
        """Read the screen at the moment of a failure, numbered as in the verdict."""
        verdict = verdicts.failure_numbered(self._batch(run), failure)
        text, png = verdicts.failing_screen(self._store(), verdict)
        return Illustrated(text, Picture.of(png, LONGEST_SIDE).png if png and image else None)

    def failure_log(
        self, failure: int = 1, run: str = "", containing: str = "", lines: int = 60
    ) -> str:
        """Read the app's own log up to a failure, with the steps among its lines."""
        batch = self._batch(run)
        verdict = verdicts.failure_numbered(batch, failure)
        return verdicts.failure_log(batch, verdict, containing, min(lines, _MOST_LOG_LINES))

    def close(self) -> None:
        if self._run:
            self._run.cancel.set()

    def _own_run(self) -> BackgroundRun:
        if not self._run:
            raise InvalidInput(Fault("you have started no run", advice="Call start_run."))
        return self._run

    def _batch(self, id: str) -> Batch:
        if id or not self._run:
            return self._store().batch(id or None)
        if batch := self._run.result(0):
            return batch
        raise InvalidInput(Fault("your run is still going", advice="Call follow_run."))

    def _store(self) -> Store:
        return Store(Project.open(self._agent.root).state)


def _sealed_plans(project: Project, files: Sequence[Path]) -> list[Plan]:
    plans = project.plans(files, draft=True, processes=EVERY_CORE)
    if unsealed := dict.fromkeys(plan.file for plan in plans if not plan.seal):
        advice = "Only the person can seal it. Tell them, and meanwhile select others with `paths`."
        message = "this scenario, or a flow that it uses, is not sealed as it stands"
        raise InvalidInput(*(Fault(message, Place(file), advice) for file in unsealed))
    return plans
