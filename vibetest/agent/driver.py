"""What an agent can do with its device. Nothing done here counts toward a verdict."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from vibetest.agent import pinning
from vibetest.agent.asking import hand_off
from vibetest.agent.capture import Capture
from vibetest.agent.client import Agent, Reply, Request
from vibetest.agent.pictures import Picture
from vibetest.agent.wording import failure_text, preflight_text, screen_text, step_text
from vibetest.device.addresses import is_local, serial_of
from vibetest.device.forwarding import forward
from vibetest.device.ports import free_ports
from vibetest.evidence.rules import outcome_of
from vibetest.language import parse_line
from vibetest.model import steps
from vibetest.model.events import DeviceLogged, Event, PreflightChecked, Status
from vibetest.model.failures import Failed, FailureType, Outcome
from vibetest.model.faults import Fault, InvalidInput
from vibetest.model.files import write_whole
from vibetest.model.plan import PlannedStep
from vibetest.model.platforms import Platform
from vibetest.model.settings import DeviceSettings
from vibetest.project import Project
from vibetest.project.inbox import Inbox
from vibetest.run import Cancel, Controls, Options, Session, open_session

_LOST = (FailureType.DEVICE_UNREACHABLE, FailureType.PROVIDER_ERROR)
_KEEP_ALIVE_SECONDS = 20
_REFUSED = {
    steps.ResetData: "an agent's session never wipes an app's data",
    steps.CallHook: "only a run calls hooks",
    steps.Waive: "waiving belongs in a scenario",
}


class Driver:
    """One thread at a time may use it; any may set `cancel`."""

    _session: Session
    _device: DeviceSettings
    _capture: Capture

    def __init__(self, agent: Agent) -> None:
        self._agent = agent
        self.cancel = Cancel()
        self.is_open = False
        self._undo = ExitStack()
        self._said: list[str] = []
        self._picture: Picture | None = None
        self._kept_alive_at = 0.0

    def answer(self, request: Request) -> Reply:
        self._said = []
        try:
            if self.holds_another(request.device):
                advice = "If that is another agent's work, pass your own --agent. Else release it."
                message = f"{self._agent.name} is pinned to {self._title}"
                raise InvalidInput(Fault(message, advice=advice))
            command = self._commands()[request.command]
            if not self.is_open and command != self.release:
                self._open(request)
            outcome, text = Outcome.PASSED, command(**request.arguments)
        except InvalidInput as error:
            outcome, text = Outcome.INVALID, str(error)
        except Failed as error:
            outcome, text = outcome_of(error.failure), failure_text(error.failure)
            if error.failure.type in _LOST:
                self.release()
        except Exception as error:
            self.release()
            outcome, text = Outcome.LAB, f"vibetest failed with {error!r}. The session has ended."
        return Reply(outcome, "\n".join(filter(None, (*self._said, text))))

    def holds_another(self, device: str) -> bool:
        return self.is_open and device not in ("", self._device.name, self._session.info.serial)

    def tend(self) -> None:
        """Between calls: capture the log, and keep a server from dropping a silent session."""
        if not self.is_open:
            return
        with suppress(Failed):
            self._session.log()
            if time.monotonic() - self._kept_alive_at > _KEEP_ALIVE_SECONDS:
                self._kept_alive_at = time.monotonic()
                self._session.device.app_state()

    def release(self) -> str:
        if not self.is_open:
            return f"{self._agent.name} holds no device."
        self.is_open, self._picture = False, None
        self._undo.close()
        return f"Released {self._title}."

    def _commands(self) -> dict[str, Callable[..., str]]:
        looking = (self.preflight, self.screen, self.screenshot, self.logs)
        acting = (self.launch, self.tap, self.do, self.forward, self.release)
        return {command.__name__: command for command in (*looking, *acting)}

    def preflight(self, build: str = "", app: str = "") -> str:
        project = self._project()
        if self._session.info.app not in (app.id for app in project.settings.apps.values()):
            message = "vibetest.yaml now names another app than this session's"
            raise InvalidInput(Fault(message, advice="Release the device, and try again."))
        self._session.log()
        self._session = self._session.renewed(project, _options(build, app))
        self._session.preflight()
        return f"Ready. The app's log is captured in {self._capture.path}"

    def launch(self) -> str:
        return self._perform([PlannedStep(steps.Restart(), "Start the app afresh")])

    def screen(self) -> str:
        return screen_text(self._session.look(settled=True))

    def screenshot(self, file: str = "", longest: int = 0) -> str:
        self._picture = picture = Picture.of(self._session.screenshot(), longest)
        path = Path(file) if file else self._agent.file("screen.png")
        try:
            write_whole(path, picture.png, durable=False)
        except OSError as error:
            raise InvalidInput(Fault(f"{path} can't be written: {error.strerror}")) from None
        return f"{path} ({picture.width} by {picture.height} pixels)"

    def tap(self, x: int, y: int) -> str:
        self._picture = self._picture or Picture.of(self._session.screenshot())
        point = self._picture.point(x, y, self._session.look())
        return self._perform([PlannedStep(steps.TapAt(*map(str, point)), f"Tap at {x}, {y}")])

    def do(self, text: str) -> str:
        project = self._project()
        # Planning would refuse a reset with advice to opt in, which is no way out here.
        apps = {key: replace(app, allow_reset=True) for key, app in project.settings.apps.items()}
        project.settings = replace(project.settings, apps=apps)
        planned = [step for line in text.splitlines() for step in project.plan_line(line)]
        spans = (span for line in text.splitlines() for span in parse_line(line).spans)
        if any(span.kind == "blank" for span in spans):
            raise InvalidInput(Fault("a blank can't be checked", advice="`screen` shows values."))
        for step in _with_inner(planned):
            if why := _REFUSED.get(type(step.step)):
                raise InvalidInput(Fault(f"{step.line}: {why}", advice="Nothing was done."))
        if not any(step.runs_on(self._device.platform) for step in planned):
            raise InvalidInput(Fault("there is no step to do here", advice='Try "Tap Log in".'))
        return self._perform(planned)

    def logs(self, containing: str = "", most: int = 100) -> str:
        self._session.log()
        if not self._session.log_readable:
            raise InvalidInput(Fault("this device's server doesn't let its log be read"))
        return self._capture.take(containing, most)

    def forward(self, port: int = 0, phone_port: int = 8081) -> str:
        if self._device.platform is not Platform.ANDROID or not is_local(self._device):
            advice = "Simulators and browsers share this computer's ports: give the app yours."
            raise InvalidInput(Fault("only an attached Android phone can forward", advice=advice))
        port = port or free_ports(1)[0]
        if not all(0 < number < 2**16 for number in (port, phone_port)):
            raise InvalidInput(Fault("a port is a number from 1 to 65535"))
        forward(self._session.info.serial, phone_port, port)
        return f"The phone's port {phone_port} leads to port {port} here. Serve your bundle on it."

    def _perform(self, planned: Sequence[PlannedStep]) -> str:
        ended = self._session.perform(planned)
        self._said += map(step_text, ended)
        for step in ended:
            if step.failure:
                raise Failed(step.failure)
        if any(step.status is Status.SKIPPED for step in ended):
            raise Failed.of(FailureType.INTERRUPTED, "Not every step was done.")
        return ""

    def _open(self, request: Request) -> None:
        project = Project.open(self._agent.root)
        self._device = device = pinning.device_for(self._agent, project, request.device)
        self._capture = Capture(self._agent.file("device.log"))
        ask = partial(hand_off, Inbox(project), self._agent.name, self.cancel)
        options = _options("", request.arguments.get("app", ""), request.wait)
        controls = Controls(cancel=self.cancel, ask=ask)
        opening = open_session(self._project(), None, controls, self._hear, options, self._keep)
        self._session = self._undo.enter_context(opening)
        self.is_open, self._kept_alive_at = True, time.monotonic()
        found = self._session.info.serial if is_local(device) else ""
        pinning.pin(self._agent, device.name, serial_of(device) or found)

    def _project(self) -> Project:
        """Read anew, since the agent may have changed a flow or the marker."""
        project = Project.open(self._agent.root)
        project.settings = pinning.harmless(project.settings, self._device)
        return project

    @property
    def _title(self) -> str:
        return " ".join(dict.fromkeys(filter(None, (self._device.name, self._session.info.serial))))

    def _keep(self, data: bytes, suffix: str) -> str:
        """Only the latest picture is kept: preflight's, or a failed step's."""
        if suffix != ".png":
            return ""
        write_whole(path := self._agent.file("evidence.png"), data, durable=False)
        return str(path)

    def _hear(self, event: Event) -> None:
        if isinstance(event, DeviceLogged):
            self._capture.add(event.lines)
        elif isinstance(event, PreflightChecked):
            self._said.append(preflight_text(event))


def _options(build: str, app: str, wait: float = 0.0) -> Options:
    return Options(build=build, app_file=Path(app) if app else None, wait=wait)


def _with_inner(planned: Sequence[PlannedStep]) -> Iterator[PlannedStep]:
    for step in planned:
        yield step
        yield from _with_inner(step.then)
