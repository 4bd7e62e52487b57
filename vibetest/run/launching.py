"""The fresh launch that every scenario starts from."""

from pathlib import Path

from vibetest.model import steps
from vibetest.model.platforms import Platform
from vibetest.model.settings import FreshStart
from vibetest.run.context import Context, Done

_BEFORE_THE_APP = (steps.Network, steps.Location, steps.DarkMode, steps.Permission)
_WITHOUT_THE_APP = (steps.CallHook, steps.Waive)
_STARTS_THE_APP = (steps.Launch, steps.Restart, steps.Foreground)
_MAY_END_THE_APP = (steps.Close, steps.KillInBackground, steps.Back)


class Launcher:
    """The launch waits for the first step that needs the app, so that set-up can precede it."""

    def __init__(self, run: Context) -> None:
        self._run = run
        self.app_file: Path | None = None
        self.should_be_running = False
        self.due = False
        """This scenario has yet to launch the app."""
        self._wiped = False
        self._unused = False
        """Preflight has just launched the app, so the first scenario needn't."""

    def launch(self, step: steps.Command | None = None) -> None:
        run = self._run
        self._wipe()
        run.log.start_afresh()
        run.device.do(step or steps.Restart())
        run.acted(None, expects_effect=False)
        run.app, run.drifted = run.device.info.app, False
        run.typed, run.tapped_on = set(), None
        self.due = self._wiped = False
        self._unused = self.should_be_running = True

    def begin_scenario(self) -> None:
        self.due, self._run.has_acted = True, False
        self._run.device.restore()

    def before(self, step: steps.Step) -> Done | None:
        """Launch if that is due. A result means that this has dealt with the step."""
        done = None
        if self.due and isinstance(step, _BEFORE_THE_APP):
            self._wipe()
            self._run.act(step, None, expects_effect=False)
            done = Done()
        elif self.due and not isinstance(step, _WITHOUT_THE_APP):
            opens = isinstance(step, steps.Launch)
            if isinstance(step, steps.Launch) and step.arguments:
                self.launch(step)
            elif not self._unused:
                self.launch()
            self.due, done = False, Done() if opens else None
        self._unused = False
        if isinstance(step, _STARTS_THE_APP + _MAY_END_THE_APP):
            self.should_be_running = isinstance(step, _STARTS_THE_APP)
        return done

    def _wipe(self) -> None:
        """Only where the project has opted in. A browser's data is ours to wipe."""
        device = self._run.device
        fresh = self._run.settings.apps[device.info.platform].fresh
        if self._wiped:
            return
        if fresh is FreshStart.REINSTALL and self.app_file:
            device.install(self.app_file, afresh=True)
        elif fresh is not FreshStart.RELAUNCH or device.info.platform is Platform.WEB:
            device.do(steps.ResetData())
        self._wiped = True
