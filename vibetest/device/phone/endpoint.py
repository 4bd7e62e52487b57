"""Where a phone's session is opened."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Protocol

from msgspec import Struct

SERIAL_KEYS = ("deviceUDID", "udid")


class Script(Protocol):
    def __call__(self, script: str, /, *args: Any) -> Any:
        """Run one script, such as `sauce:job-result=passed`, in the session."""


class Upload(Struct, frozen=True):
    """A build that the provider installs as the session starts. Its server can't see our file."""

    file: Path
    reinstall: Callable[[Script], None]
    """Removes the iOS app and installs this build again."""


class Endpoint(Struct, frozen=True):
    url: str
    capabilities: Mapping[str, Any] = {}
    """Ports and a provider's options, with their prefixes. The device's own are laid over them."""
    auth: tuple[str, str] | None = None
    provider: str = ""
    shell: bool = True
    """False where `mobile: shell` is known to be refused; otherwise it is tried once."""
    report: Callable[[Script, bool, str], None] | None = None
    """Tells the provider the result and its reason, just before the session ends."""
    link: Callable[[Script, str, Mapping[str, Any]], str] | None = None
    """The provider's page, from the session's id and the capabilities that it was given."""
    upload: Upload | None = None
    serial_keys: tuple[str, ...] = SERIAL_KEYS
    """The first of these among the session's capabilities says which phone was given."""
    cancelled: Callable[[], bool] = lambda: False
    """Asked while the session starts, which can take minutes."""

    def upload_of(self, file: Path) -> Upload | None:
        return self.upload if self.upload and self.upload.file.resolve() == file.resolve() else None

    def serial_in(self, granted: Mapping[str, Any]) -> str:
        return str(next(filter(None, map(granted.get, self.serial_keys)), ""))
