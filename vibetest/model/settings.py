"""What `vibetest.yaml` says."""

from enum import StrEnum
from typing import Any

from msgspec import Struct

from vibetest.model.platforms import Platform


class FreshStart(StrEnum):
    """How each scenario begins. Anything but a relaunch loses the app's data, so it is opt-in."""

    RELAUNCH = "relaunch"
    CLEAR = "clear"
    REINSTALL = "reinstall"


class AppSettings(Struct, frozen=True):
    id: str
    """The package, the bundle id or the URL."""
    activity: str = ""
    file: str = ""
    """A build to install before a run."""
    allow_reset: bool = False
    """This app's data may be wiped."""
    fresh: FreshStart = FreshStart.RELAUNCH


class BuildSettings(Struct, frozen=True):
    marker: str = ""
    debuggable: bool = False
    refresh: str = ""
    """What to tell a person whose device has the wrong build."""


class DeviceSettings(Struct, frozen=True):
    name: str
    platform: Platform
    serial: str = ""
    server: str = ""
    provider: str = ""
    capabilities: dict[str, Any] = {}
    variables: dict[str, str] = {}


class Hook(Struct, frozen=True):
    """A command, run with no shell, or an HTTP call. Its texts may hold placeholders."""

    command: tuple[str, ...] = ()
    url: str = ""
    method: str = "GET"
    headers: dict[str, str] = {}
    body: str = ""
    field: str = ""
    """The dotted path of the output in a JSON answer; empty for the whole answer."""
    secret: bool = False
    timeout: float = 30


class GateSettings(Struct, frozen=True):
    devices: tuple[str, ...] = ()
    """The devices that every scenario must pass on; empty for all."""
    accept: tuple[str, ...] = ()
    """`browser` and `emulator`, where the project accepts them in place of a real device."""
    accessibility_budget: int | None = None


class Settings(Struct, frozen=True):
    """Variables, environment names, secrets and hooks are keyed by `name_key`."""

    apps: dict[Platform, AppSettings] = {}
    build: BuildSettings = BuildSettings()
    devices: dict[str, DeviceSettings] = {}
    never: tuple[str, ...] = ()
    locale: str = "en_US"
    timeout: float = 5.0
    quiet: float = 1.0
    screenshots: str = "screens"
    """`screens` for one of each screen, `always` for each change of its values, or `failures`."""
    video: bool = False
    variables: dict[str, str] = {}
    environment: dict[str, str] = {}
    """Placeholders, each with the environment variable that supplies it."""
    secrets: dict[str, str] = {}
    """The same, for values that are never shown or stored."""
    hooks: dict[str, Hook] = {}
    gate: GateSettings = GateSettings()
