"""Which app a new project means: what is on a phone, and the settings that name it."""

import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from vibetest.device.discover import Phone, devicectl
from vibetest.device.programs import adb, output_of
from vibetest.model.devices import Hardware
from vibetest.model.platforms import Platform
from vibetest.model.settings import AppSettings, DeviceSettings, Settings

_FOCUSED = re.compile(r"mFocusedApp=.*?ActivityRecord\{\S+ u\d+ ([\w.]+)/")
_HELPERS = ("io.appium.", "com.facebook.WebDriverAgentRunner")


def offered_apps(phone: Phone) -> tuple[str, list[str]]:
    """The app in front, and all that a person installed. Raises `Failed`.

    The first is empty for the home screen or another of the system's apps, and on iOS, whose
    tools don't say.
    """
    if phone.platform is Platform.IOS:
        return "", _without_helpers(_ios_apps(phone))
    listing = adb("-s", phone.serial, "shell", "pm list packages -3")
    installed = _without_helpers(re.findall(r"^package:(\S+)", listing, re.MULTILINE))
    focused = _FOCUSED.search(adb("-s", phone.serial, "shell", "dumpsys window displays"))
    return focused[1] if focused and focused[1] in installed else "", installed


def first_settings(platform: Platform, app: str, phone: Phone | None = None) -> Settings:
    """Settings for one app, pinned to the phone if there is one."""
    apps = {platform: AppSettings(app)}
    if not phone:
        return Settings(apps)
    name = re.sub(r"[^a-z0-9]+", "", phone.model.lower()) or platform.value
    return Settings(apps, devices={name: DeviceSettings(name, platform, phone.serial)})


def _ios_apps(phone: Phone) -> list[str]:
    if phone.hardware is Hardware.REAL:
        apps = devicectl("device", "info", "apps", "--device", phone.serial)["result"]["apps"]
        return [app["bundleIdentifier"] for app in apps]
    # simctl prints an old-style property list, which only plutil reads.
    with TemporaryDirectory() as folder:
        listing = Path(folder, "apps.plist")
        listing.write_text(output_of("xcrun", "simctl", "listapps", phone.serial), "utf-8")
        apps = json.loads(output_of("plutil", "-convert", "json", "-o", "-", str(listing)))
    return [bundle for bundle, app in apps.items() if app.get("ApplicationType") == "User"]


def _without_helpers(apps: list[str]) -> list[str]:
    return sorted(app for app in apps if not app.startswith(_HELPERS))
