"""Asking Appium for a session that leaves the app and its data alone."""

from collections.abc import Callable, Mapping
from concurrent.futures import wait
from typing import Any

from vibetest.device.phone.android import Android
from vibetest.device.phone.driver import Driver
from vibetest.device.phone.endpoint import Endpoint
from vibetest.device.phone.failures import cannot
from vibetest.device.phone.ios import IPhone
from vibetest.device.phone.phone import Phone, may_wipe
from vibetest.device.wire import Wire
from vibetest.model.background import in_background
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.settings import AppSettings, DeviceSettings

_START_SECONDS = 900.0
"""A first iOS session builds WebDriverAgent, and a cloud may queue."""
_STANDARD = frozenset(
    {
        "acceptInsecureCerts",
        "browserName",
        "browserVersion",
        "pageLoadStrategy",
        "platformName",
        "proxy",
        "setWindowRect",
        "strictFileInteractability",
        "timeouts",
        "unhandledPromptBehavior",
        "webSocketUrl",
    }
)
_SHARED = {"noReset": True, "autoLaunch": False, "newCommandTimeout": 3600}
# Neither names the app: with its name, the drivers refuse to start until it is installed.
_DRIVERS: dict[Platform, dict[str, Any]] = {
    Platform.ANDROID: {
        "platformName": "Android",
        "automationName": "UiAutomator2",
        # Under this tag the server on the phone logs all that is typed.
        "logcatFilterSpecs": ["appium:S"],
    },
    Platform.IOS: {"platformName": "iOS", "automationName": "XCUITest"},
}
# The engine does its own waiting, so the device's waits are off.
_SETTINGS: dict[Platform, dict[str, Any]] = {
    Platform.ANDROID: {
        "waitForIdleTimeout": 0,
        "waitForSelectorTimeout": 0,
        "enableMultiWindows": True,
        "snapshotMaxDepth": 200,
        "shouldUseCompactResponses": False,
        "elementResponseAttributes": "rect,attribute/resource-id,attribute/long-clickable",
    },
    Platform.IOS: {
        "waitForIdleTimeout": 0,
        "animationCoolOffTimeout": 0,
        "snapshotMaxDepth": 62,
        "respectSystemAlerts": True,
        "pageSourceExcludedAttributes": "index",
        "shouldUseCompactResponses": False,
        "elementResponseAttributes": "rect,attribute/name",
    },
}


def capabilities(device: DeviceSettings, endpoint: Endpoint) -> dict[str, Any]:
    """Ours, then the endpoint's, then the project's own."""
    settings = {f"settings[{name}]": value for name, value in _SETTINGS[device.platform].items()}
    serial = {"udid": device.serial} if device.serial and not endpoint.provider else {}
    merged: dict[str, Any] = {}
    for layer in (_DRIVERS[device.platform], _SHARED, settings, serial):
        merged |= _prefixed(layer)
    for given in (endpoint.capabilities, device.capabilities):
        for name, value in _prefixed(given).items():
            both = isinstance(value, Mapping) and isinstance(merged.get(name), Mapping)
            merged[name] = {**merged[name], **value} if both else value
    return merged


def start(device: DeviceSettings, app: AppSettings, endpoint: Endpoint) -> Phone:
    wanted = capabilities(device, endpoint)
    if _resets(wanted) and not may_wipe(app):
        raise cannot(
            f"The capabilities of {device.name} would have Appium wipe {app.id}. Remove noReset "
            f"and fullReset from them, or set allow_reset under app.{device.platform}."
        )
    advice = (
        "Check the session on the provider's dashboard."
        if endpoint.provider
        else "Check the phone and its cable, then run `vibetest doctor`."
    )
    wire = Wire(endpoint.url, auth=endpoint.auth, provider=endpoint.provider, advice=advice)
    granted = _open(wire, wanted, endpoint.cancelled)
    try:
        kind = Android if device.platform is Platform.ANDROID else IPhone
        return kind(Driver(wire, endpoint), device, app, granted)
    except BaseException:
        wire.end()
        raise


def _open(wire: Wire, wanted: Mapping[str, Any], cancelled: Callable[[], bool]) -> dict[str, Any]:
    """A session that opens after its caller has given up is ended at once."""
    opening = in_background(lambda: wire.start(wanted, _START_SECONDS))
    while not wait([opening], 0.1).done:
        if cancelled():
            opening.add_done_callback(lambda _: wire.end())
            raise Failed.of(FailureType.INTERRUPTED, "Stopped while the session was starting.")
    if opening.exception():
        wire.end()
    return opening.result()


def _prefixed(given: Mapping[str, Any]) -> dict[str, Any]:
    """With `appium:options` spread out, so that nothing in it overrides a guard unseen."""
    named = {
        name if ":" in name or name in _STANDARD else f"appium:{name}": value
        for name, value in given.items()
    }
    nested = named.pop("appium:options", None)
    return named | _prefixed(nested) if isinstance(nested, Mapping) else named


def _resets(wanted: Mapping[str, Any]) -> bool:
    def on(name: str) -> bool:
        return str(wanted.get(f"appium:{name}")).lower() == "true"

    return on("fullReset") or not on("noReset")
