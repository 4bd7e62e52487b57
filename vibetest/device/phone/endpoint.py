"""Where a phone's session is opened."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct

Script = Callable[[str], Any]
"""Runs one script, such as `sauce:job-result=passed`, in the session and returns its value."""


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
    installed: Path | None = None
    """The build that the provider installs as the session starts."""
    cancelled: Callable[[], bool] = lambda: False
    """Asked while the session starts, which can take minutes."""

    def uploaded(self, file: Path) -> str | None:
        """The provider's own name for the file, if it is the one that was uploaded."""
        same = self.installed is not None and self.installed.resolve() == file.resolve()
        names = (value for name, value in self.capabilities.items() if name.endswith(":app"))
        return next(names, None) if same else None
