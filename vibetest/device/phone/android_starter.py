"""Starting and stopping apps on Android."""

import re
from functools import cached_property
from shlex import quote
from typing import Any

from vibetest.device.phone.android_shell import Shell
from vibetest.device.phone.driver import Driver, tries
from vibetest.device.phone.failures import cannot, not_accepted, not_installed
from vibetest.device.wire import Refused
from vibetest.model.settings import AppSettings

_AS_ITS_ICON_DOES = {
    "action": "android.intent.action.MAIN",
    "categories": "android.intent.category.LAUNCHER",
    "flags": "0x10200000",
}
_NOT_STARTED = re.compile(
    r"Activity class \S+ does not exist|unable to resolve|Permission Denial|Cannot activate", re.I
)
_ASKERS = ("com.android.permissioncontroller", "com.google.android.permissioncontroller")
"""An app may ask for a permission as soon as it starts."""
_PACKAGE = re.compile(r"[\w.]+", re.ASCII)


class Starter:
    def __init__(self, driver: Driver, shell: Shell, app: AppSettings) -> None:
        self._driver = driver
        self._shell = shell
        self._package = _checked(app.id)
        self._component = app.activity and (
            app.activity if "/" in app.activity else f"{app.id}/{_class(app.activity)}"
        )
        self.started = False

    def launch(self, arguments: tuple[tuple[str, str], ...], afresh: bool) -> None:
        """With a component this is one request, which returns when the app has drawn."""
        self._component = self._component or self._shell.launcher() or ""
        if self._component or arguments:
            where = (
                {"component": self._word(self._component)}
                if self._component
                else {"package": self._package}
            )
            extras = [["s", self._word(name), self._word(value)] for name, value in arguments]
            if why := self._start(stop=afresh, extras=extras, **_AS_ITS_ICON_DOES, **where):
                raise not_installed(self._component or self._package, f"{why}. Check `activity`.")
        else:
            if afresh:
                self.stop()
            self.activate(self._package)
        self.started = True

    def activate(self, package: str) -> None:
        try:
            self._driver.mobile("activateApp", appId=_checked(package))
        except Refused as error:
            if not _NOT_STARTED.search(error.detail):
                raise
            raise not_installed(package, "it has no activity to launch.") from None
        for _ in tries(10):
            if self._driver.mobile("getCurrentPackage") in (package, *_ASKERS):
                return

    def stop(self) -> None:
        self._driver.mobile("terminateApp", appId=self._package, timeout=10_000)

    def open_link(self, url: str, package: str) -> None:
        if self._start(action="android.intent.action.VIEW", uri=self._word(url), package=package):
            raise not_accepted(f"{package} does not take the link {url}.")

    def _word(self, text: str) -> str:
        """The text in the form that reaches `am` unchanged, by way of the phone's shell."""
        return text if quote(text) == text or self._driver_quotes else quote(text)

    @cached_property
    def _driver_quotes(self) -> bool:
        """Newer drivers quote what they pass on, so that quotes of ours would arrive as text.

        No call gives the driver's version, so a harmless question is put both ways.
        """
        plain, quoted = (self._driver.ask("getUiMode", mode=it) for it in ("night", "'night'"))
        return plain is not None and quoted != plain

    def _start(self, **intent: Any) -> str:
        """Why nothing started, if so. `am` reports that with either exit status."""
        try:
            said = str(self._driver.mobile("startActivity", wait=True, **intent))
        except Refused as error:
            said = error.detail
            if not _NOT_STARTED.search(said):
                raise
        return refusal[0] if (refusal := _NOT_STARTED.search(said)) else ""


def _class(activity: str) -> str:
    return activity if "." in activity else f".{activity}"


def _checked(package: str) -> str:
    if not _PACKAGE.fullmatch(package):
        raise cannot(f'"{package}" is not a package name, such as com.example.app.')
    return package
