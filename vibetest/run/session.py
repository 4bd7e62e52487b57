"""An open device: for a batch's scenarios, for stepping in the TUI and for agents."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from vibetest.device.protocol import Device
from vibetest.model.devices import Build, DeviceInfo, LogLine
from vibetest.model.events import Listener, StepEnded
from vibetest.model.failures import Failed, Failure, FailureType
from vibetest.model.plan import Plan, PlannedStep
from vibetest.model.screen import Screen
from vibetest.model.settings import DeviceSettings
from vibetest.project import Project
from vibetest.run import scenario
from vibetest.run.context import Context
from vibetest.run.controls import Controls
from vibetest.run.options import Options, app_file_for, device_named, wanted_build
from vibetest.run.performer import Performer
from vibetest.run.preflight import Preflight
from vibetest.run.reporter import Keep, Reporter
from vibetest.run.variables import secrets_of, values_for
from vibetest.screen import read_screen


class Session:
    """One thread at a time may use it. Nothing that it returns holds a secret."""

    def __init__(
        self,
        device: Device,
        project: Project,
        wanted: DeviceSettings,
        options: Options,
        controls: Controls,
        reporter: Reporter,
    ) -> None:
        self.device = device
        self._project, self._wanted, self._options = project, wanted, options
        self._run = Context(device, project.settings, project.root, controls, reporter)
        self._run.values = values_for(project.settings, wanted)
        self._performer = Performer(self._run)
        self._performer.launcher.app_file = app_file_for(project, wanted, options)
        self.build = Build()
        """What preflight has verified."""

    @property
    def info(self) -> DeviceInfo:
        return self.device.info

    @property
    def has_acted(self) -> bool:
        return self._run.has_acted

    @property
    def log_readable(self) -> bool:
        return self._run.log.readable

    def preflight(self) -> Build:
        """Go through the checklist, which leaves the app freshly launched. Raises `Failed`."""
        build = wanted_build(self._project, self._wanted, self._options)
        self.build = Preflight(self._run, self._performer.launcher, self._wanted, build).check()
        return self.build

    def play(self, plan: Plan) -> tuple[list[Failure], str]:
        """Run a whole scenario. Returns its failures and the reference of its video."""
        self._run.values = values_for(self._project.settings, self._wanted)
        self._run.album.new_run()
        self._performer.ended, self._performer.failures = [], []
        return scenario.play(self._run, self._performer, plan, self.build)

    def perform(self, planned: Sequence[PlannedStep]) -> list[StepEnded]:
        """Perform steps on the screen as it is, stopping at the first that fails.

        `should never appear` speaks of a whole run, so here it is judged only at its own line.
        """
        self._performer.ended, self._performer.failures = [], []
        self._performer.perform(list(enumerate(planned)))
        return self._performer.ended

    def renewed(self, project: Project, options: Options) -> "Session":
        """The same connection under settings or options that have changed."""
        run = self._run
        return Session(self.device, project, self._wanted, options, run.controls, run.reporter)

    def look(self, settled: bool = False) -> Screen:
        view = self._run.watcher.settled() if settled else self._run.watcher.look()
        source = self._run.reporter.redacted(view.source, view.screen)
        return view.screen if source == view.source else read_screen(source, self.info.app)

    def screenshot(self) -> bytes:
        self._refuse_secrets()
        png = self.device.screenshot()
        self._refuse_secrets()
        return png

    def _refuse_secrets(self) -> None:
        secrets = self._run.reporter.secrets
        if secrets.values and secrets.shown_on(self._run.watcher.look().screen):
            raise Failed.of(
                FailureType.UNREADABLE_SCREEN, "No screenshot: a secret is on the screen."
            )

    def log(self) -> list[LogLine]:
        """The device's lines since the log was last read. Steps read it too: listen for all."""
        return [self._run.reporter.secrets.mask(line) for line in self._run.log.read()]


@contextmanager
def connected(
    project: Project,
    wanted: DeviceSettings,
    options: Options,
    controls: Controls,
    reporter: Reporter,
) -> Iterator[Session]:
    from vibetest.device import connect

    with connect.connect(
        project.settings,
        wanted,
        project.state,
        name=f"vibetest {project.root.name}",
        wait=options.wait,
        cancelled=controls.cancel.is_set,
        notify=reporter.note,
        app_file=app_file_for(project, wanted, options),
    ) as device:
        yield Session(device, project, wanted, options, controls, reporter)


@contextmanager
def open_session(
    project: Project,
    device_name: str | None,
    controls: Controls,
    listener: Listener,
    options: Options | None = None,
    keep: Keep = lambda data, suffix: "",
) -> Iterator[Session]:
    """A session outside any batch, so nothing done in it counts toward a verdict."""
    wanted = device_named(project, device_name)
    reporter = Reporter(wanted.name, listener, keep, secrets_of(project.settings))
    with connected(project, wanted, options or Options(), controls, reporter) as session:
        yield session
