"""What is known of a device and of the build on it. None always means that it can't tell."""

from enum import StrEnum

from msgspec import Struct

from vibetest.model.platforms import Platform


class Hardware(StrEnum):
    REAL = "real"
    EMULATOR = "emulator"
    BROWSER = "browser"
    UNKNOWN = "unknown"


class DeviceInfo(Struct, frozen=True, omit_defaults=True):
    name: str
    platform: Platform
    hardware: Hardware = Hardware.UNKNOWN
    serial: str = ""
    model: str = ""
    os_version: str = ""
    density: float = 1.0
    """Tree units to one dp or point."""
    app: str = ""
    """The package, bundle id or URL under test."""
    provider: str = ""
    link: str = ""
    """The provider's page for this session, with its video."""


class InstalledApp(Struct, frozen=True):
    installed: bool | None = None
    version: str | None = None
    debuggable: bool | None = None


class AppState(StrEnum):
    FRONT = "in front"
    BEHIND = "in the background"
    STOPPED = "not running"


class Conditions(Struct, frozen=True, omit_defaults=True):
    locked: bool | None = None
    clock_drift: float | None = None
    """Seconds ahead of this computer."""
    battery: int | None = None
    """Percent."""
    temperature: float | None = None
    """Degrees Celsius."""
    throttled: bool | None = None
    cpu: float | None = None
    """The app's share, in percent."""
    memory: float | None = None
    """The app's, in megabytes."""


class Build(Struct, frozen=True, omit_defaults=True):
    """A build is its file's hash or a marker that was seen in the log. A version is only shown."""

    digest: str = ""
    marker: str = ""
    version: str = ""

    @property
    def identity(self) -> str:
        return self.digest or self.marker


class LogLine(Struct, frozen=True, omit_defaults=True):
    text: str
    at: float = 0.0
    own: bool = True
    """False for a line that is known to come from another process."""
    crash: bool = False
    """It reports that the app under test has crashed."""
    process: str = ""
    """The id of the process that wrote it, if that is known to be one of the app's."""
