"""Which phone a device's settings point at, and where it is."""

import os
from ipaddress import ip_address
from typing import Any
from urllib.parse import quote, urlsplit

from msgspec.structs import replace

from vibetest.model.failures import Failed, FailureType
from vibetest.model.placeholders import fill, names_in
from vibetest.model.platforms import Platform
from vibetest.model.settings import DeviceSettings, Settings


def with_values(settings: Settings, device: DeviceSettings) -> DeviceSettings:
    """With the placeholders in `server` and `capabilities` filled, such as a farm's password."""
    variables = settings.environment | settings.secrets
    values = settings.variables | device.variables
    values |= {name: value for name, key in variables.items() if (value := os.environ.get(key))}

    def filled(given: Any, values: dict[str, str]) -> Any:
        if isinstance(given, dict):
            return {name: filled(value, values) for name, value in given.items()}
        if unset := [name for name in names_in(given) if name in variables and name not in values]:
            message = f"{device.name} needs {variables[unset[0]]} in the environment."
            raise Failed.of(FailureType.DEVICE_UNREACHABLE, message)
        return fill(given, values)

    login, at, place = device.server.rpartition("@")
    quoted = {name: quote(value, safe="") for name, value in values.items()}
    server = filled(login, quoted) + at + filled(place, values)
    return replace(device, server=server, capabilities=filled(device.capabilities, values))


def capability(device: DeviceSettings, name: str) -> Any:
    """An Appium capability, in whichever of its three spellings the settings have it."""
    given = device.capabilities
    grouped = given.get("appium:options")
    if isinstance(grouped, dict) and name in grouped:
        return grouped[name]
    return given.get(f"appium:{name}", given.get(name))


def serial_of(device: DeviceSettings) -> str:
    return str(capability(device, "udid") or device.serial)


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_local(device: DeviceSettings) -> bool:
    """Its Appium server, named or ours, runs on this computer."""
    return not device.provider and (not device.server or is_loopback(_host(device)))


def needs_discovery(device: DeviceSettings) -> bool:
    """Which phone is meant depends on what is attached to this computer."""
    told = ("avd", "remoteAdbHost", "webDriverAgentUrl")
    settled = (device.server and serial_of(device)) or any(capability(device, c) for c in told)
    return device.platform is not Platform.WEB and is_local(device) and not settled


def place_of(device: DeviceSettings) -> str:
    """Where it runs, with none of the credentials that a URL may hold."""
    if device.provider or device.server:
        return f"at {device.provider or _host(device)}"
    return "a browser" if device.platform is Platform.WEB else ""


def lease_key(device: DeviceSettings) -> str:
    """What is leased. Empty for a browser or a cloud's pool, where each session gets its own."""
    serial = serial_of(device)
    if device.platform is Platform.WEB or (device.provider and not serial):
        return ""
    if serial and is_local(device):
        return serial
    return f"{serial or device.name} at {device.provider or _host(device) or 'this computer'}"


def _host(device: DeviceSettings) -> str:
    return urlsplit(device.server).hostname or ""
