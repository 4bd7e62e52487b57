"""Which phone is an agent's. It stays so from one session to the next, until it names another."""

from contextlib import suppress

import msgspec
from msgspec.structs import replace

from vibetest.agent.client import Agent
from vibetest.device import discover
from vibetest.device.addresses import serial_of
from vibetest.model.files import write_whole
from vibetest.model.settings import DeviceSettings, FreshStart, Settings
from vibetest.project import Project
from vibetest.run import device_named

_WIPING = ("fullReset", "noReset", "fastReset", "uninstallOtherPackages")


class Pin(msgspec.Struct, frozen=True):
    name: str
    serial: str = ""


def pin(agent: Agent, name: str, serial: str) -> None:
    write_whole(agent.file("pin.json"), msgspec.json.encode(Pin(name, serial)), durable=False)


def device_for(agent: Agent, project: Project, wanted: str) -> DeviceSettings:
    """`wanted` is a name from the settings or a serial; left empty, it is the agent's pin."""
    devices = project.settings.devices
    if not wanted:
        pinned = _pinned(agent)
        if pinned and (device := devices.get(pinned.name)):
            return replace(device, serial=serial_of(device) or pinned.serial)
        wanted = pinned.serial if pinned else ""
    if wanted and wanted not in devices:
        for device in devices.values():
            if serial_of(device) == wanted:
                return device
        for phone in discover.attached():
            if phone.serial == wanted and phone.platform in project.settings.apps:
                like = (one for one in devices.values() if _takes_any(one, phone))
                return replace(next(like, DeviceSettings(wanted, phone.platform)), serial=wanted)
    return device_named(project, wanted)


def harmless(settings: Settings, device: DeviceSettings) -> Settings:
    """The settings for this one device, less every opt-in to wiping its app, and with no
    screenshots that nobody asked for.
    """
    apps = {
        platform: replace(app, allow_reset=False, fresh=FreshStart.RELAUNCH)
        for platform, app in settings.apps.items()
        if platform is device.platform
    }
    device = replace(device, capabilities=_without_wiping(device.capabilities))
    return replace(settings, apps=apps, devices={device.name: device}, screenshots="failures")


def _without_wiping(capabilities: dict[str, object]) -> dict[str, object]:
    return {
        name: _without_wiping(value) if isinstance(value, dict) else value
        for name, value in capabilities.items()
        if name.removeprefix("appium:") not in _WIPING
    }


def _takes_any(device: DeviceSettings, phone: discover.Phone) -> bool:
    return device.platform is phone.platform and not (serial_of(device) or device.provider)


def _pinned(agent: Agent) -> Pin | None:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(agent.file("pin.json").read_bytes(), type=Pin)
    return None
