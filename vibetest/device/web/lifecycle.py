"""A page as an app: opening, leaving, ending and wiping it."""

import re
from urllib.parse import urlencode, urljoin, urlsplit

from vibetest.device.web.options import PAGE_SECONDS
from vibetest.device.web.tabs import OFFLINE, Tabs
from vibetest.device.wire import Refused
from vibetest.model.devices import AppState
from vibetest.model.failures import Failed, FailureType

_BLANK = "about:blank"
_NET_ERROR = re.compile(r"ERR_[A-Z_]+")
_OUTCOME = """return location.protocol === "chrome-error:" &&
  (document.querySelector(".error-code")?.textContent.trim() || "no answer");"""


class Lifecycle:
    def __init__(self, tabs: Tabs, url: str) -> None:
        self._tabs = tabs
        self._url = url
        self._discarded = False

    @property
    def state(self) -> AppState:
        if not self._tabs.running or self._discarded:
            return AppState.STOPPED
        return AppState.FRONT if self._tabs.in_front else AppState.BEHIND

    def launch(self, arguments: tuple[tuple[str, str], ...] = ()) -> None:
        """Arguments join the URL's query."""
        if self._tabs.running and not arguments:
            self._tabs.show_app()
            if self._discarded:
                self._discarded = False
                self._tabs.wire.post("/back")
            return
        parts = urlsplit(self._url)
        query = "&".join(filter(None, (parts.query, urlencode(arguments))))
        self.close()
        self.open_link(parts._replace(query=query).geturl())

    def close(self) -> None:
        self._discarded = False
        self._tabs.close_all()

    def restart(self) -> None:
        self.close()
        self.launch()

    def discard(self) -> None:
        """As a phone's browser does when short of memory: the page goes, and its tab stays."""
        if self.state is not AppState.STOPPED:
            self._tabs.show_app()
            self._tabs.wire.post("/url", {"url": _BLANK})
            self._discarded = True
        self._tabs.show_home()

    def reset(self) -> None:
        self.close()
        for origin in self._tabs.traffic.origins:
            self._tabs.cdp("Storage.clearDataForOrigin", origin=origin, storageTypes="all")
        self._tabs.traffic.origins.clear()
        self._tabs.cdp("Storage.clearCookies")
        self._tabs.cdp("Browser.resetPermissions")

    def restore(self) -> None:
        """Settings belong to tabs, and go with them."""
        if self._tabs.changed:
            self.close()
            self._tabs.cdp("Browser.resetPermissions")
            self._tabs.forget_settings()

    def back(self) -> None:
        """From its first page, this leaves the app, or closes a tab that the app opened."""
        history = self._tabs.cdp("Page.getNavigationHistory")
        earlier = history["entries"][: history["currentIndex"]]
        if earlier and earlier[-1]["url"] != _BLANK:
            self._tabs.wire.post("/back")
        else:
            self._tabs.leave()

    def open_link(self, link: str) -> None:
        url = urljoin(self._url, link)
        if urlsplit(url).scheme not in ("http", "https"):
            message = f"A browser opens only links that start with http:// or https://, not {url}."
            raise Failed.of(FailureType.INVALID_STEP, message)
        self._discarded = False
        if self._tabs.running:
            self._tabs.show_app()
        else:
            self._tabs.open()
        self._tabs.traffic.visit(url)
        if (reason := self._load(url)) and not self._tabs.setting(OFFLINE).get("offline"):
            self.close()
            message = (
                f"The page at {url} can't be opened ({reason}). "
                "Start the app's server, or mend the url under app.web in vibetest.yaml."
            )
            raise Failed.of(FailureType.APP_NOT_INSTALLED, message)

    def _load(self, url: str) -> str:
        """Why the page didn't load; empty if it did."""
        try:
            self._tabs.wire.post("/url", {"url": url})
            return self._tabs.wire.script(_OUTCOME) or ""
        except Refused as error:
            if error.code == "unexpected alert open":
                return ""
            if error.code == "timeout":
                return f"no answer in {PAGE_SECONDS} s"
            if error.code == "invalid argument":
                return "not a valid address"
            if found := _NET_ERROR.search(error.detail):
                return found[0]
            raise
