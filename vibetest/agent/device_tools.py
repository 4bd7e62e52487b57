"""MCP tools that drive the device, as `vibetest device` does. Models read their docstrings."""

from msgspec import Struct

from vibetest.agent.client import Agent, Reply
from vibetest.agent.project_tools import LONGEST_WAIT, inside
from vibetest.model.failures import Outcome

LONGEST_SIDE = 1200
"""Models shrink larger images, which would put their taps off."""


class Illustrated(Struct, frozen=True):
    text: str
    png: bytes | None


class DeviceTools:
    def __init__(self, agent: Agent) -> None:
        self._agent = agent

    def device_preflight(
        self, device: str = "", build: str = "", app: str = "", wait: float = 0
    ) -> Reply:
        """Take a device, prove that it runs the right build, and launch the app. Call this first.

        `device` is a name or a serial, and you stay pinned to it. `build` is the marker that the
        right build logs at launch, and `app` a build in the project to install over the app.
        `wait` is how many seconds to wait for a device that another holds.
        """
        file = str(inside(self._agent.root, app)) if app else ""
        return self._agent.call("preflight", device, min(wait, LONGEST_WAIT), build=build, app=file)

    def device_launch(self) -> Reply:
        """Start the app afresh, keeping its data."""
        return self._agent.call("launch")

    def device_screen(self) -> Reply:
        """List what shows, named as steps would name it. Cheaper than a screenshot."""
        return self._agent.call("screen")

    def device_screenshot(self) -> Reply | Illustrated:
        """Take a screenshot. device_tap takes positions in its pixels."""
        reply = self._agent.call("screenshot", longest=LONGEST_SIDE)
        if reply.outcome is not Outcome.PASSED:
            return reply
        return Illustrated(reply.text, self._agent.file("screen.png").read_bytes())

    def device_tap(self, x: int, y: int) -> Reply:
        """Tap at a position in the last screenshot. Prefer device_do, which names its target."""
        return self._agent.call("tap", x=x, y=y)

    def device_do(self, step: str) -> Reply:
        """Perform a plain-English step or check, such as `Tap Log in`; several, a line each.

        This is for diagnosis, and never counts toward a verdict.
        """
        return self._agent.call("do", text=step)

    def device_logs(self, containing: str = "", lines: int = 100) -> Reply:
        """Read what the app has logged since your last call. `containing` is literal text."""
        return self._agent.call("logs", containing=containing, most=lines)

    def device_forward(self, port: int = 0, phone_port: int = 8081) -> Reply:
        """Lead an Android phone's port to your bundler's, or with no port to a free one."""
        return self._agent.call("forward", port=port, phone_port=phone_port)

    def device_release(self) -> Reply:
        """End your session and free the device for others."""
        return self._agent.call("release")
