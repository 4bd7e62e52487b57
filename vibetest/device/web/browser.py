"""The `Device` for a browser."""

import time
from base64 import b64decode
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec import structs

from vibetest.device.protocol import (
    Action,
    Choose,
    EnterText,
    PasteText,
    Slide,
    Spread,
    StaleElement,
    Stroke,
    Touch,
)
from vibetest.device.web import dialogs, document, emulation, fingers, keyboard, menus, options
from vibetest.device.web.lifecycle import Lifecycle
from vibetest.device.web.tabs import Tabs
from vibetest.device.web.watchdog import Frozen
from vibetest.device.wire import Refused
from vibetest.model import steps
from vibetest.model.devices import AppState, Conditions, DeviceInfo, Hardware, InstalledApp, LogLine
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.support import unsupported
from vibetest.screen.read_web import Page

_DIALOG_OPEN = "unexpected alert open"
_MOST_READS = 3
_PAGE_CHANGED = ("no such window", "no such frame", "aborted by navigation", "javascript error")


class Browser:
    overlaps_reads = False

    def __init__(self, tabs: Tabs, name: str, url: str, version: str, undo: ExitStack) -> None:
        self._tabs, self._wire, self._traffic = tabs, tabs.wire, tabs.traffic
        self._app = Lifecycle(tabs, url)
        self._undo = undo
        self._seen: Page | None = None
        self._unreported: list[LogLine] = []
        self.info = DeviceInfo(name, Platform.WEB, Hardware.BROWSER, "", "Chrome", version, app=url)

    def source(self) -> str:
        with self._explained():
            self._seen = self._page()
            return msgspec.json.encode(self._seen).decode()

    def screenshot(self) -> bytes:
        with self._explained():
            if self._dialog_is_open():
                return dialogs.picture_of(self._traffic.dialog)
            shot = self._tabs.cdp("Page.captureScreenshot", optimizeForSpeed=True)
            return b64decode(shot["data"])

    def do(self, action: Action) -> None:
        if isinstance(action, steps.Command) and (why := unsupported(action, Platform.WEB)):
            raise Failed.of(FailureType.INVALID_STEP, f"This can't be done on the web: {why}.")
        with self._explained(action.hold if isinstance(action, Touch) else 0):
            if self._on_the_app(action):
                return
            if self._dialog_is_open():
                self._on_the_dialog(action)
                return
            try:
                self._on_the_page(action)
            except Refused as error:
                # The action landed, and the page answered it with a dialog or by closing its tab.
                if error.code not in (_DIALOG_OPEN, "no such window"):
                    raise

    def app_state(self) -> AppState:
        return self._app.state

    def log(self) -> list[LogLine] | None:
        lines = []
        try:
            with self._explained():
                lines = self._traffic.console()
        except Failed as error:
            if not (isinstance(error, Refused) or self._unreported):
                raise
        crashes, self._unreported = self._unreported, []
        return lines + crashes

    def restore(self) -> None:
        with self._explained():
            self._app.restore()

    def installed(self) -> InstalledApp:
        return InstalledApp()

    def install(self, file: Path, *, afresh: bool = False) -> None:
        message = f"A browser can't install {file.name}. Serve the build at {self.info.app}."
        raise Failed.of(FailureType.INVALID_STEP, message)

    def conditions(self) -> Conditions:
        with suppress(Failed), self._explained():
            heap = self._tabs.cdp("Runtime.getHeapUsage")["usedSize"]
            return Conditions(locked=False, memory=round(heap / 1e6, 1))
        return Conditions(locked=False)

    def start_video(self) -> bool:
        return False

    def stop_video(self) -> bytes | None:
        return None

    def close(self, passed: bool | None = None, reason: str = "") -> None:
        self._undo.close()

    def _page(self) -> Page:
        """Reading does nothing to the page, so one that changes meanwhile is simply read again."""
        for reads_left in reversed(range(_MOST_READS)):
            try:
                self._tabs.follow()
                if page := document.read(self._wire):
                    return self._in_browser(page)
            except Refused as error:
                if error.code == _DIALOG_OPEN:
                    self._traffic.catch_up()
                    return dialogs.page_of(self._traffic.dialog)
                if not reads_left or error.code not in _PAGE_CHANGED:
                    raise
                self._tabs.find_newest()
        raise Failed.of(FailureType.UNREADABLE_SCREEN, "The page kept changing as it was read.")

    def _in_browser(self, page: Page) -> Page:
        """The page with what only the browser knows of it."""
        if page.url.startswith("chrome-error:"):
            return structs.replace(page, nodes=())
        if select := menus.open_select(page):
            page = menus.with_menu(page, select)
        return structs.replace(page, busy=page.busy or self._traffic.requests.in_flight)

    def _on_the_app(self, action: Action) -> bool:
        """Do what works whatever state the page is in. False if the action is not of that kind."""
        match action:
            case steps.Launch(arguments):
                self._app.launch(arguments)
            case steps.Restart():
                self._app.restart()
            case steps.Close():
                self._app.close()
            case steps.ResetData():
                self._app.reset()
            case _:
                return False
        return True

    def _on_the_page(self, action: Action) -> None:  # noqa: C901
        tabs, wire = self._tabs, self._wire
        match action:
            case Touch(point) if self._seen and (select := menus.open_select(self._seen)):
                option = menus.option_at(self._seen, point)
                document.act(wire, "dismiss", select.handle, option)
            case Touch() | Stroke() | Spread():
                fingers.perform(wire, action)
            case Slide():
                fingers.slide(wire, action)
            case EnterText():
                keyboard.enter(tabs, action)
            case PasteText():
                keyboard.paste(tabs, action)
            case Choose():
                keyboard.choose(tabs, action)
            case steps.PressKey(key):
                keyboard.press(tabs, keyboard.KEYS[key])
            case steps.Foreground():
                self._app.launch()
            case steps.Background() | steps.Home():
                tabs.show_home()
            case steps.KillInBackground():
                self._app.discard()
            case steps.OpenLink(url):
                self._app.open_link(url)
            case steps.Back():
                self._app.back()
            case steps.Rotate():
                emulation.rotate(tabs, action)
            case steps.Network():
                emulation.network(tabs, action)
            case steps.Location():
                emulation.location(tabs, action)
            case steps.DarkMode():
                emulation.dark_mode(tabs, action)
            case steps.Permission():
                emulation.permission(tabs, action)
            case steps.AnswerDialog():
                raise Failed.of(FailureType.ELEMENT_NOT_FOUND, "The page has no dialog open.")

    def _on_the_dialog(self, action: Action) -> None:
        dialog, accept = self._traffic.dialog, None
        match action:
            case Touch(point):
                accept = dialogs.answer_at(point)
            case steps.AnswerDialog():
                accept = action.accept
            case steps.PressKey(steps.Key.ENTER):
                accept = True
            case steps.Back() | steps.PressKey(steps.Key.ESCAPE):
                accept = False
            case EnterText(field, text, secret) if field.handle == dialogs.PROMPT:
                self._wire.post("/alert/text", {"text": text}, secret=text if secret else "")
                self._traffic.dialog = structs.replace(dialog, answer=text)
            case EnterText() | PasteText() | Choose() if dialog.type != "prompt":
                raise StaleElement
            case _:
                message = f'The page\'s dialog "{dialog.message}" must be answered first.'
                raise Failed.of(FailureType.SYSTEM_DIALOG, message)
        if accept is not None:
            self._wire.post("/alert/accept" if accept else "/alert/dismiss")

    def _dialog_is_open(self) -> bool:
        try:
            self._wire.get("/alert/text")
        except Refused as error:
            if error.code in ("no such alert", "no such window"):
                return False
            raise
        self._traffic.catch_up()
        return True

    @contextmanager
    def _explained(self, seconds: float = 0.0) -> Iterator[None]:
        """Put down to the page what the driver reports of it. The call itself takes `seconds`."""
        try:
            with self._tabs.watched(options.FROZEN_SECONDS + seconds):
                yield
        except Frozen:
            raise self._crash(f"The page froze for {options.FROZEN_SECONDS} s.") from None
        except Refused as error:
            if not self._tabs.in_front:
                raise
            if "tab crashed" in error.detail or "page crash" in error.detail:
                raise self._crash("The page's tab crashed.") from None
            if error.code in ("timeout", "script timeout"):
                message = f"The page gave no answer in {options.PAGE_SECONDS} s."
                raise Failed.of(FailureType.TIMEOUT, message) from None
            if error.code == "javascript error":
                message = f"The page can't be read: {error.detail}"
                raise Failed.of(FailureType.UNREADABLE_SCREEN, message) from None
            raise

    def _crash(self, message: str) -> Failed:
        self._unreported.append(LogLine(message, time.time(), crash=True))
        self._app.close()
        return Failed.of(FailureType.APP_CRASHED, message)
