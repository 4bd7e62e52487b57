"""The state of the tool chain that a project's devices need."""

import re
import shutil
from collections.abc import Iterator

from msgspec import Struct

from vibetest.device import toolchain
from vibetest.device.addresses import with_values
from vibetest.device.programs import ADB_ADVICE, android_sdk, find_adb, output_of
from vibetest.device.web.driver import BROWSER_ADVICE, find_browser
from vibetest.model.events import Status
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.settings import DeviceSettings, Settings


class Finding(Struct, frozen=True):
    item: str
    status: Status
    detail: str
    fixable: bool = False
    """Installing the pinned Appium mends it."""


def examine(settings: Settings) -> Iterator[Finding]:
    """With no devices, as outside a project, it checks for whichever phones this computer runs."""
    if not (devices := list(settings.devices.values())):
        platforms = [Platform.ANDROID, *([Platform.IOS] if shutil.which("xcrun") else [])]
        devices = [DeviceSettings(platform, platform) for platform in platforms]
    ours = [device for device in devices if not (device.server or device.provider)]
    phones = sorted({device.platform for device in ours} - {Platform.WEB})
    if phones:
        yield _node()
        yield from _appium(phones)
    if Platform.ANDROID in phones:
        yield from _android_tools()
    for device in devices:
        yield _device(settings, device)


def satisfies(version: str, wanted: str) -> bool:
    """Whether a version is in an npm range of the form `^20.19.0 || >=24.0.0`."""
    have = _numbers(version)
    for choice in map(str.strip, wanted.split("||")):
        least = _numbers(choice)
        if have >= least and (choice.startswith(">") or have[:1] == least[:1]):
            return True
    return False


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", text)[:3]]


def _node() -> Finding:
    if not (node := shutil.which("node")):
        return Finding("Node.js", Status.FAILED, f"Not installed. {toolchain.NODE_ADVICE}")
    appium = toolchain.find_appium()
    wanted = appium.needs_node if appium else toolchain.PINNED_NODE
    try:
        version = output_of(node, "--version").strip().removeprefix("v")
    except Failed as error:
        return Finding("Node.js", Status.FAILED, f"{error} {toolchain.NODE_ADVICE}")
    if satisfies(version, wanted):
        return Finding("Node.js", Status.PASSED, version)
    problem = f"{version}, but Appium needs {wanted}. {toolchain.NODE_ADVICE}"
    return Finding("Node.js", Status.FAILED, problem)


def _appium(platforms: list[Platform]) -> Iterator[Finding]:
    missing = f"Not installed. {toolchain.FIX_ADVICE}"
    if not (appium := toolchain.find_appium()):
        yield Finding("Appium 3 or later", Status.FAILED, missing, fixable=True)
        return
    yield Finding("Appium", Status.PASSED, f"{appium.version}, in {appium.home}")
    for platform in platforms:
        item, version = f"{toolchain.DRIVERS[platform]} driver", appium.driver_version(platform)
        yield Finding(
            item, Status.PASSED if version else Status.FAILED, version or missing, not version
        )


def _android_tools() -> Iterator[Finding]:
    if not (adb := find_adb()):
        yield Finding("adb", Status.FAILED, f"Not installed. {ADB_ADVICE}")
        return
    yield Finding("adb", Status.PASSED, str(adb))
    sdk = android_sdk()
    if not (sdk and any(sdk.glob("build-tools/*/aapt2*"))):
        advice = "Without them, Appium installs its helper app again for every session."
        yield Finding("Android build-tools", Status.NOTED, f"Not in {sdk}. {advice}")


def _device(settings: Settings, device: DeviceSettings) -> Finding:
    item = f"device {device.name}"
    try:
        return Finding(item, Status.PASSED, _readiness(with_values(settings, device)))
    except Failed as error:
        return Finding(item, Status.FAILED, str(error))


def _readiness(device: DeviceSettings) -> str:
    """No provider is contacted, and no session is opened."""
    if device.provider:
        from vibetest.device.clouds import cloud_for

        cloud = cloud_for(device)
        return f"{' and '.join(cloud.variables)} are set"
    if device.server:
        from vibetest.device.wire import Wire

        return f"{Wire(device.server).status()} answers"
    if device.platform is Platform.WEB:
        if not (browser := find_browser()):
            raise Failed.of(FailureType.DEVICE_UNREACHABLE, f"No browser. {BROWSER_ADVICE}")
        return browser
    from vibetest.device.connect import attached_phone

    phone = attached_phone(device)
    return f"{phone} is attached and authorised" if phone else "left to the driver to find"
