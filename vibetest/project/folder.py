"""A project's files, by their names from its root. Nothing outside the root can be read."""

import os
import re
import stat
from pathlib import Path

from vibetest.model.faults import Fault, InvalidInput, Place
from vibetest.project.limits import MEGABYTE

LINE_END = re.compile(r"\r\n|\r|\n")
YAML_SUFFIXES = (".yaml", ".yml")


def refusal(message: str, place: Place, advice: str = "") -> InvalidInput:
    return InvalidInput(Fault(message, place, advice))


def decode(data: bytes, name: str) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        place = Place(name, data.count(b"\n", 0, error.start) + 1)
        advice = 'Save it as UTF-8. In a spreadsheet, that is "CSV UTF-8".'
        raise refusal("the file is not UTF-8 text", place, advice) from None
    if "\0" in text:
        raise refusal("the file is not UTF-8 text", Place(name), "Save it as UTF-8.")
    return text


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        message = f"the file is larger than {limit // MEGABYTE} MB"
        raise refusal(message, Place(name), "Split it into smaller files.")


class Folder:
    """The files as they are on disk."""

    def __init__(self, root: Path) -> None:
        self.root = root

    def path(self, name: str) -> Path:
        path = Path(os.path.realpath(self.root / name))
        if not path.is_relative_to(self.root):
            advice = "Copy it into the project. Links may not lead out either."
            raise refusal(f"{name} is outside the project", Place(name), advice)
        return path

    def name_of(self, path: Path | str) -> str:
        """The name of an absolute path, or of one given from the root."""
        named = self.root / path
        if ".." in named.parts or not named.is_relative_to(self.root):
            named = Path(os.path.realpath(named))
        if not named.is_relative_to(self.root):
            advice = f"The project is {self.root}. Work on one project at a time."
            raise refusal(f"{path} is outside the project", Place(), advice)
        return named.relative_to(self.root).as_posix()

    def exists(self, name: str) -> bool:
        return os.path.lexists(self.root / name)

    def is_file(self, name: str) -> bool:
        return (self.root / name).is_file()

    def read(self, name: str, limit: int) -> bytes:
        path = self.path(name)
        try:
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                advice = "Links to folders are not followed; move the files here."
                raise refusal(
                    "this is not a file", Place(name), advice * (self.root / name).is_symlink()
                )
            check_size(name, status.st_size, limit)
            return path.read_bytes()
        except OSError as error:
            raise refusal(f"the file can't be read: {error.strerror}", Place(name)) from None

    def listing(self, folder: str, suffixes: tuple[str, ...]) -> list[str]:
        """The files under a folder. A link to a folder is listed, so that reading it fails."""
        found = []
        pending = [folder] if (self.root / folder).is_dir() else []
        while pending:
            current = pending.pop()
            with os.scandir(self.root / current) as entries:
                for entry in entries:
                    name = entry.name if current == "." else f"{current}/{entry.name}"
                    if entry.name.startswith(".") or entry.name == "node_modules":
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(name)
                    elif name.lower().endswith(suffixes) or entry.is_dir():
                        found.append(name)
        return sorted(found)
