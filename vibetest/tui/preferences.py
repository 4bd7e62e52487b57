"""What the person chose last in this project."""

from contextlib import suppress
from pathlib import Path

import msgspec

from vibetest.model.files import write_whole

FILE = "tui.json"


class Preferences(msgspec.Struct, frozen=True):
    version: int = 1
    theme: str = ""
    devices: tuple[str, ...] = ()
    key: str = ""
    """The path of the SSH key that signed last."""

    @classmethod
    def read(cls, state: Path) -> "Preferences":
        with suppress(OSError, ValueError):
            return msgspec.json.decode((state / FILE).read_bytes(), type=cls)
        return cls()

    def write(self, state: Path) -> None:
        with suppress(OSError):
            write_whole(state / FILE, msgspec.json.encode(self), durable=False)
