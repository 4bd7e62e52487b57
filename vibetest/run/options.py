"""What to run, where and how often."""

import hashlib
from pathlib import Path

from msgspec import Struct

from vibetest.model.devices import Build
from vibetest.model.faults import Fault, InvalidInput, Place
from vibetest.model.folder import SETTINGS
from vibetest.model.plan import Plan
from vibetest.model.platforms import Platform
from vibetest.model.settings import DeviceSettings, FreshStart
from vibetest.project import Project

_SETTINGS = Place(SETTINGS)
_BUILD_FILES = {".apk": Platform.ANDROID} | dict.fromkeys((".ipa", ".app", ".zip"), Platform.IOS)


class Options(Struct, frozen=True):
    devices: tuple[str, ...] = ()
    """Empty for the first in the settings."""
    repeat: int = 1
    split: bool = False
    """Share the scenarios among the devices, rather than run each on all."""
    build: str = ""
    """The marker, in place of the settings'."""
    app_file: Path | None = None
    wait: float = 0.0
    """Seconds to wait for a device that someone else holds."""


class Job(Struct, frozen=True):
    plan: Plan
    device: str = ""
    """Empty for whichever of the options' devices is free first."""
    repetition: int = 1


def device_named(project: Project, name: str | None) -> DeviceSettings:
    """With no name, the first in the settings."""
    devices, apps = project.settings.devices, project.settings.apps
    if not devices:
        advice = "Run `vibetest init`, or name the app under app: in vibetest.yaml."
        raise InvalidInput(Fault("there is no app to run on any device", _SETTINGS, advice))
    device = devices.get(name or next(iter(devices)))
    if device is None:
        advice = f"The devices are {', '.join(devices)}."
        raise InvalidInput(Fault(f'there is no device named "{name}"', _SETTINGS, advice))
    if device.platform not in apps:
        advice = f"Add {device.platform}: under app:."
        raise InvalidInput(
            Fault(f'no app is named for the device "{device.name}"', _SETTINGS, advice)
        )
    return device


def app_file_for(project: Project, device: DeviceSettings, options: Options) -> Path | None:
    """The build to install. `--app` goes to the devices whose platform takes that kind of file."""
    app, given = project.settings.apps[device.platform], options.app_file
    fits = given and _platform_of(given) is device.platform
    file = given if fits else project.root / app.file if app.file else None
    if file and _platform_of(file) is not device.platform:
        message = f"this is not a build for {device.platform}"
        raise InvalidInput(Fault(message, Place(str(file)), f"Check app.{device.platform}.file."))
    if file and not file.exists():
        raise InvalidInput(
            Fault("there is no such build", Place(str(file)), "Build the app first.")
        )
    if file is None and app.fresh is FreshStart.REINSTALL:
        advice = f"Set app.{device.platform}.file, or pass --app FILE."
        raise InvalidInput(Fault("reinstalling needs the build's file", _SETTINGS, advice))
    return file and file.resolve()


def _platform_of(build: Path) -> Platform:
    suffix = build.suffix.casefold()
    if suffix in (".aab", ".apks"):
        message = "a phone takes an APK, not an app bundle or a set of APKs"
        advice = "Run `bundletool build-apks --mode=universal`, and unzip its universal.apk."
        raise InvalidInput(Fault(message, Place(str(build)), advice))
    if suffix not in _BUILD_FILES:
        advice = f"A build is one of: {', '.join(_BUILD_FILES)}."
        raise InvalidInput(Fault("this is not an app's build", Place(str(build)), advice))
    return _BUILD_FILES[suffix]


def wanted_build(project: Project, device: DeviceSettings, options: Options) -> Build:
    """The build that a run will be recorded against, once preflight has verified it."""
    file = app_file_for(project, device, options)
    return Build(_digest_of(file) if file else "", options.build or project.settings.build.marker)


def _digest_of(file: Path) -> str:
    """A build's hash. An iOS simulator's build is a folder."""
    files = sorted(one for one in file.rglob("*") if one.is_file()) if file.is_dir() else [file]
    whole = hashlib.sha256()
    for one in files:
        with one.open("rb") as data:
            hashlib.file_digest(data, lambda: whole)
    return whole.hexdigest()
