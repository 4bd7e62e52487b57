"""The capabilities of a browser session."""

import os
import sys
from typing import Any

from vibetest.model.failures import Failed, FailureType
from vibetest.model.settings import DeviceSettings

PAGE_SECONDS = 30
"""The browser's own limit on a load or a script."""
FROZEN_SECONDS = 45
"""Past that limit, and inside the wire's on a request."""
_CHROME = "goog:chromeOptions"
_UNWANTED_FEATURES = (
    "AutofillServerCommunication",
    "BackForwardCache",
    "CertificateTransparencyComponentUpdater",
    "InitialWebUI",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "OverscrollHistoryNavigation",
    "PreloadTopChromeWebUI",
    "Translate",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
)
_ARGUMENTS = (
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--disable-domain-reliability",
    "--disable-search-engine-choice-screen",
    "--disable-sync",
    # Chrome still asks Google for components and for its accounts, unless sent nowhere.
    "--component-updater=url-source=data:,",
    "--gaia-url=http://accounts.invalid",
    "--host-resolver-rules=MAP accounts.invalid ~NOTFOUND",
    "--no-default-browser-check",
    "--no-pings",
    "--deny-permission-prompts",
    "--use-fake-device-for-media-stream",
    "--force-color-profile=srgb",
    "--window-size=520,1000",
    f"--disable-features={','.join(_UNWANTED_FEATURES)}",
)
_PREFERENCES = {
    "autofill.credit_card_enabled": False,
    "autofill.profile_enabled": False,
    "credentials_enable_service": False,
    "profile.password_manager_leak_detection": False,
    "download_restrictions": 3,
}


def capabilities(device: DeviceSettings, program: str | None) -> dict[str, Any]:
    """The device's own win, and its `args` and `prefs` add. `program` is None on a named server."""
    given = dict(device.capabilities)
    chrome = given.pop(_CHROME, {})
    arguments = chrome.get("args", []) if isinstance(chrome, dict) else None
    if not (isinstance(arguments, list) and isinstance(chrome.get("prefs", {}), dict)):
        raise _refused(device, f"{_CHROME} and its prefs must be mappings, and its args a list")
    if "debuggerAddress" in chrome or any("user-data-dir" in str(one) for one in arguments):
        raise _refused(device, "each scenario wipes the browser's profile, so it can't be your own")
    local = program is not None
    return {
        "browserName": "chrome",
        **given,
        "pageLoadStrategy": "eager",
        "unhandledPromptBehavior": "ignore",
        "timeouts": {"pageLoad": PAGE_SECONDS * 1000, "script": PAGE_SECONDS * 1000},
        "goog:loggingPrefs": {"browser": "ALL", "performance": "ALL"},
        _CHROME: {
            **({"binary": program} if program else {}),
            **chrome,
            "prefs": {**_PREFERENCES, **chrome.get("prefs", {})},
            "args": [*_ARGUMENTS, *(_local_arguments() if local else ()), *arguments],
        },
    }


def emulates_its_own(device: DeviceSettings) -> bool:
    return "mobileEmulation" in device.capabilities.get(_CHROME, {})


def _local_arguments() -> list[str]:
    if sys.platform in ("win32", "darwin"):
        return ["--headless=new"] if os.environ.get("CI") else []
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    headless = [] if has_display and not os.environ.get("CI") else ["--headless=new"]
    # Chrome refuses to run as root inside its sandbox.
    return headless + (["--no-sandbox"] if os.geteuid() == 0 else [])


def _refused(device: DeviceSettings, problem: str) -> Failed:
    message = f"The capabilities of {device.name} in vibetest.yaml can't be used: {problem}."
    return Failed.of(FailureType.INVALID_STEP, message)
