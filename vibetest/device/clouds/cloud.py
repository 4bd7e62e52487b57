"""What all providers have in common."""

import io
import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar
from urllib.parse import urlsplit

import httpx2

from vibetest.device.addresses import is_loopback
from vibetest.device.phone import SERIAL_KEYS, Script
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.settings import DeviceSettings
from vibetest.model.text import MASK

_SILENCE_SECONDS = 300
"""A provider may scan a large build for minutes before it answers."""


class Cloud(ABC):
    """One session's dealings with a provider."""

    title: ClassVar[str]
    variables: ClassVar[tuple[str, str]]
    """The environment variables with the user name and the key."""
    default_hub: ClassVar[str]
    options_key: ClassVar[str] = ""
    """The capability that groups the provider's own options, where it has one."""
    serial_keys: ClassVar[tuple[str, ...]] = SERIAL_KEYS

    def __init__(self, device: DeviceSettings, cancelled: Callable[[], bool]) -> None:
        self.device = device
        self._cancelled = cancelled
        user, key = (os.environ.get(variable, "").strip() for variable in self.variables)
        if not (user and key):
            message = f"{self.title} needs {' and '.join(self.variables)} in the environment."
            raise Failed.of(FailureType.PROVIDER_ERROR, message)
        self.auth = (user, key)
        self.hub = device.server or self.default_hub

    @property
    def api(self) -> str:
        """A `server:` outside the provider's domain, such as a gateway, gets the REST calls too."""
        hub = urlsplit(self.hub)
        origin = f"{hub.scheme}://{hub.netloc.rpartition('@')[2]}"
        domain = str(urlsplit(self.default_hub).hostname).split(".")[-2:]
        return self.own_api(origin) if str(hub.hostname).split(".")[-2:] == domain else origin

    @abstractmethod
    def own_api(self, hub_origin: str) -> str: ...

    @abstractmethod
    def upload(self, file: Path) -> str:
        """Returns what a session names the build by."""

    @abstractmethod
    def defaults(self, name: str, project: str) -> dict[str, Any]:
        """Capabilities that name the session and ask for the named phone, or else for any."""

    @abstractmethod
    def link(self, script: Script, session: str, granted: Mapping[str, Any]) -> str: ...

    @abstractmethod
    def report(self, script: Script, passed: bool, reason: str) -> None: ...

    def reinstall(self, bundle: str, build: str, script: Script) -> None:
        """Put the uploaded build in the place of an iOS app, losing its data."""
        message = (
            f"{self.title} can't install its build again during a session, which is the only way "
            "to wipe an iPhone app's data. Have the app reset itself, as by a launch argument."
        )
        raise Failed.of(FailureType.INVALID_STEP, message)

    def installing(self, build: str) -> dict[str, Any]:
        """Capabilities that have an uploaded build installed."""
        return {"appium:app": build}

    def chosen(self, build: str) -> dict[str, Any]:
        """The settings' own capabilities. An uploaded build takes the place of any `app` there."""
        given = _without_app(self.device.capabilities) if build else self.device.capabilities
        chosen = {
            self.options_key if name.lower() == self.options_key.lower() else name: value
            for name, value in given.items()
        }
        for name, value in self.installing(build).items() if build else ():
            chosen[name] = {**chosen.get(name, {}), **value} if isinstance(value, dict) else value
        return chosen

    def given(self, name: str) -> Any:
        """A capability that the settings give, with any prefix or among grouped options."""
        given = self.device.capabilities
        groups = [given, *(value for value in given.values() if isinstance(value, dict))]
        found = (v for group in groups for k, v in group.items() if k.rpartition(":")[2] == name)
        return next(found, None)

    def model(self, android: str, ios: str, every: str = ".*") -> dict[str, str]:
        """A pattern for `deviceName`, which is required even beside a serial."""
        if self.given("deviceName"):
            return {}
        usual = android if self.device.platform is Platform.ANDROID else ios
        return {"deviceName": every if self.device.serial else usual}

    def call(self, method: str, url: str, **request: Any) -> Any:
        """A REST call that returns its JSON. Credentials go only with a path under `api`."""
        if url.startswith("/"):
            url, request["auth"] = self.api + url, self.auth
        host = urlsplit(url).hostname or ""
        request.setdefault("timeout", httpx2.Timeout(_SILENCE_SECONDS, connect=10))
        try:
            response = httpx2.request(method, url, trust_env=not is_loopback(host), **request)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            raise self.failed(f"can't be reached at {host}: {error}") from None
        if response.status_code == 401:
            raise self.failed(f"refused the credentials. Check {' and '.join(self.variables)}.")
        if not response.is_success:
            raise self.failed(f"answered HTTP {response.status_code}: {response.text}")
        try:
            return response.json()
        except ValueError:
            return response.text

    def post_file(self, path: str, field: str, file: Path, **fields: str) -> Any:
        with self.reading(file) as content:
            return self.call("POST", path, files={field: (file.name, content)}, data=fields)

    def reading(self, file: Path) -> io.FileIO:
        """The file, opened so that a stop ends its upload."""
        check = self.check_cancelled

        class Stoppable(io.FileIO):
            def read(self, size: int | None = -1, /) -> bytes:
                check()
                return super().read(size)

        return Stoppable(file)

    def check_cancelled(self) -> None:
        if self._cancelled():
            raise Failed.of(FailureType.INTERRUPTED, f"Stopped while uploading to {self.title}.")

    def field(self, answer: Any, *path: str) -> str:
        value = answer
        for name in path:
            value = value.get(name) if isinstance(value, dict) else None
        if not value:
            raise self.failed(f"answered with no {path[-1]}: {answer}")
        return str(value)

    def failed(self, what: str) -> Failed:
        what = " ".join(what.replace(self.auth[1], MASK).split())[:400]
        return Failed.of(FailureType.PROVIDER_ERROR, f"{self.title} {what}")


def _without_app(capabilities: dict[str, Any]) -> dict[str, Any]:
    return {
        name: _without_app(value) if isinstance(value, dict) else value
        for name, value in capabilities.items()
        if name.rpartition(":")[2] != "app"
    }
