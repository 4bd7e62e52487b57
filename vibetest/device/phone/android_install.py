"""Putting an APK on a phone, and making sure that it is the one that is there."""

import re
import uuid
from base64 import b64encode
from hashlib import file_digest
from pathlib import Path

from vibetest.device.phone.android_shell import Shell
from vibetest.device.phone.apk import Apk, read_apk
from vibetest.device.phone.driver import Driver
from vibetest.device.phone.failures import UNSEEN_FILE, cannot, not_taken
from vibetest.device.phone.phone import LONG_SECONDS
from vibetest.device.wire import Refused

_REJECTED = re.compile(r"INSTALL_\w*FAILED\w*")
_ONLY_BY_UNINSTALLING = ("INSTALL_FAILED_VERSION_DOWNGRADE", "INSTALL_FAILED_UPDATE_INCOMPATIBLE")


def install_apk(driver: Driver, shell: Shell, package: str, file: Path, afresh: bool) -> None:
    apk = read_apk(file)
    if apk.package != package:
        raise cannot(f"{file.name} holds {apk.package}, but the app under test is {package}.")
    if driver.endpoint.upload_of(file):
        # Not every provider can install its build again, and clearing it leaves the same state.
        if afresh:
            driver.mobile("clearApp", appId=package)
        # A provider may sign the build anew, which changes its digest.
        _verify_version(driver, file, apk)
        return
    with file.open("rb") as content:
        digest = file_digest(content, "sha256").hexdigest()
    if afresh:
        driver.mobile("removeApp", appId=package)
    elif shell.digest() == digest:
        return
    _refuse_if_rejected(file, _send(driver, shell, file))
    if not (there := shell.digest()):
        _verify_version(driver, file, apk)
    elif there != digest:
        raise not_taken(file, "the phone reported success, yet still has another build.")


def _refuse_if_rejected(file: Path, said: str) -> None:
    if rejection := _REJECTED.search(said):
        way_out = (
            " The phone has a newer or differently signed build. Uninstall that yourself, which "
            "loses its data, or set `fresh: reinstall`."
        )
        advice = way_out if rejection[0] in _ONLY_BY_UNINSTALLING else ""
        raise not_taken(file, f"Android said {rejection[0]}.{advice}")


def version_code(driver: Driver, package: str) -> int | None:
    code: int | None = (driver.ask("listApps") or {}).get(package, {}).get("versionCode")
    return code


def _send(driver: Driver, shell: Shell, file: Path) -> str:
    """What the package manager had to say, if anything."""
    try:
        driver.mobile(
            "installApp",
            within=LONG_SECONDS + 10,
            appPath=str(file.resolve()),
            replace=True,
            allowTestPackages=True,
            timeout=LONG_SECONDS * 1000,
        )
    except Refused as error:
        if UNSEEN_FILE.search(error.detail):
            return _push(driver, shell, file)
        if not _REJECTED.search(error.detail):
            raise
        return error.detail
    return ""


def _push(driver: Driver, shell: Shell, file: Path) -> str:
    """For a server on another computer, which can't see the file."""
    if not shell.allowed:
        why = "the server can't see that file. Put it at the same path there, or allow adb_shell."
        raise not_taken(file, why)
    copy = f"/data/local/tmp/{uuid.uuid4().hex}.apk"
    payload = b64encode(file.read_bytes()).decode()
    driver.mobile("pushFile", within=LONG_SECONDS, remotePath=copy, payload=payload)
    return shell.run(f"pm install -r -t {copy} 2>&1; rm {copy}", LONG_SECONDS) or ""


def _verify_version(driver: Driver, file: Path, apk: Apk) -> None:
    if (code := version_code(driver, apk.package)) is None:
        if not driver.mobile("isAppInstalled", appId=apk.package):
            raise not_taken(file, "the phone reported success, yet does not have the app.")
    elif code != apk.version_code:
        raise not_taken(file, f"it is version {apk.version_code}, and the phone has {code}.")
