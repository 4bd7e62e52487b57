"""Putting a build on an iPhone or a simulator, and making sure that it is the one there."""

import plistlib
import re
import zlib
from functools import partial
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile

from vibetest.device.phone.driver import Driver
from vibetest.device.phone.failures import UNSEEN_FILE, cannot, not_taken
from vibetest.device.phone.phone import LONG_SECONDS
from vibetest.device.wire import Refused
from vibetest.model.devices import InstalledApp

_INFO = re.compile(r"(Payload/)?[^/]+\.app/Info\.plist")
_LONGEST_INFO = 16 << 20
_WANTED = ["CFBundleIdentifier", "CFBundleVersion", "CFBundleShortVersionString", "Entitlements"]


def installed_app(driver: Driver, bundle: str) -> InstalledApp:
    """Only a real iPhone lists its apps, and then not Apple's own."""
    listed = driver.ask("listApps", returnAttributes=_WANTED)
    if not (isinstance(listed, dict) and (facts := listed.get(bundle))):
        return InstalledApp(driver.ask("isAppInstalled", bundleId=bundle))
    rights = facts.get("Entitlements")
    debuggable = None if rights is None else bool(rights.get("get-task-allow"))
    return InstalledApp(True, _version(facts), debuggable)


def install_app(driver: Driver, bundle: str, file: Path, afresh: bool) -> None:
    info = _info(file)
    if (holds := info.get("CFBundleIdentifier")) != bundle:
        raise cannot(f"{file.name} holds {holds}, but the app under test is {bundle}.")
    if not (upload := driver.endpoint.upload_of(file)):
        if afresh:
            _remove(driver, bundle, file)
        _send(driver, file)
    elif afresh:
        upload.reinstall(partial(driver.wire.script, seconds=LONG_SECONDS))
    there = installed_app(driver, bundle)
    if there.installed is False:
        raise not_taken(file, "the phone reported success, yet does not have the app.")
    if there.version not in (None, _version(info)):
        raise not_taken(file, f"it is version {_version(info)}, and the phone has {there.version}.")


def _remove(driver: Driver, bundle: str, file: Path) -> None:
    removed = driver.mobile("removeApp", bundleId=bundle)
    if not removed and driver.ask("isAppInstalled", bundleId=bundle):
        raise not_taken(file, "the app that is there could not be removed.")


def _send(driver: Driver, file: Path) -> None:
    app, milliseconds = str(file.resolve()), LONG_SECONDS * 1000
    try:
        driver.mobile("installApp", within=LONG_SECONDS + 10, app=app, timeoutMs=milliseconds)
    except Refused as error:
        if UNSEEN_FILE.search(error.detail):
            why = "the server can't see that file. Put it at the same path there."
            raise not_taken(file, why) from None
        if "Cannot install" in error.detail:
            raise not_taken(file, f"{error.detail} Check how it is signed.") from None
        raise


def _version(info: dict[str, Any]) -> str | None:
    name, build = info.get("CFBundleShortVersionString"), info.get("CFBundleVersion")
    return f"{name} ({build})" if name and build else name or build


def _info(file: Path) -> dict[str, Any]:
    try:
        if file.is_dir():
            return dict(plistlib.loads((file / "Info.plist").read_bytes()))
        with ZipFile(file) as archive:
            name = next(filter(_INFO.fullmatch, archive.namelist()), "")
            with archive.open(name) as info:
                return dict(plistlib.loads(info.read(_LONGEST_INFO)))
    except (BadZipFile, zlib.error, ExpatError, KeyError, TypeError, ValueError):
        raise cannot(f"{file} is not an .ipa, an .app folder or a zipped .app.") from None
