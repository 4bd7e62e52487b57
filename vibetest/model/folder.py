"""A project's files, by their names from its root. Nothing outside the root can be read."""

import os
import re
import stat
from pathlib import Path

from vibetest.model.faults import InvalidInput, Place, refusal

SETTINGS = "vibetest.yaml"
DROPPED = "dropped.yaml"
SCENARIOS = "scenarios"
FLOWS = "flows"
STATE = ".vibetest"
YAML_SUFFIXES = (".yaml", ".yml")
LINE_END = re.compile(r"\r\n|\r|\n")
MEGABYTE = 2**20


def is_flow(name: str) -> bool:
    return name.startswith(f"{FLOWS}/")


def is_document(name: str) -> bool:
    return name not in (SETTINGS, DROPPED)


def is_passed_over(part: str) -> bool:
    """Whether a listing leaves out a file or folder of this name."""
    return part.startswith(".") or part == "node_modules"


def no_such_path(path: Path) -> InvalidInput:
    advice = "Give a path such as scenarios/deal.yaml. To run one by its name, use --name."
    return refusal(f"there is no file or folder {path}", Place(), advice)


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

    @staticmethod
    def holding(path: Path) -> "Folder":
        """The project of a file or folder: by the nearest settings, or else by the layout."""
        if not os.path.exists(path):  # noqa: PTH110 - this one is False for a name too long
            raise no_such_path(path)
        start = path.resolve() if path.is_dir() else path.absolute().parent.resolve()
        upward = (start, *start.parents)
        marked = (folder for folder in upward if os.path.lexists(folder / SETTINGS))
        laid_out = (folder.parent for folder in upward[:3] if folder.name in (SCENARIOS, FLOWS))
        return Folder(next(marked, None) or next(laid_out, start))

    @property
    def state(self) -> Path:
        """Where runs and unfinished work are kept. It may not exist yet."""
        return self.root / STATE

    def scenarios(self) -> list[str]:
        """Those under `scenarios/`. A bare folder, with no settings either, holds them itself."""
        laid_out = self.exists(SCENARIOS) or self.exists(SETTINGS)
        names = self.listing(SCENARIOS if laid_out else ".", YAML_SUFFIXES)
        return [name for name in names if is_document(name) and not is_flow(name)]

    def flows(self) -> list[str]:
        return self.listing(FLOWS, YAML_SUFFIXES)

    def path(self, name: str) -> Path:
        path = Path(os.path.realpath(self.root / name))
        if not self._holds(path):
            advice = "Copy it into the project. Links may not lead out either."
            raise refusal(f"{name} is outside the project", Place(name), advice)
        return path

    def name_of(self, path: Path | str) -> str:
        """The name of an absolute path, or of one given from the root."""
        named = self.root / path
        if ".." in named.parts or not self._holds(named):
            named = Path(os.path.realpath(named))
        if not self._holds(named):
            advice = f"The project is {self.root}. Work on one project at a time."
            raise refusal(f"{path} is outside the project", Place(), advice)
        return "/".join(named.parts[len(self.root.parts) :]) or "."

    def _holds(self, path: Path) -> bool:
        """As `is_relative_to`, which is slow enough to show in a large project."""
        root = self.root.parts
        return path.parts[: len(root)] == root or path.is_relative_to(self.root)

    def exists(self, name: str) -> bool:
        return os.path.lexists(f"{self.root}/{name}")

    def is_file(self, name: str) -> bool:
        return (self.root / name).is_file()

    def stamp(self, name: str) -> str:
        """It changes when the file does. Empty if there is no file."""
        try:
            status = os.stat(f"{self.root}/{name}")  # noqa: PTH116 - pathlib is slow
        except OSError:
            return ""
        return f"{status.st_ino} {status.st_ctime_ns} {status.st_mtime_ns} {status.st_size}"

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
                    if is_passed_over(entry.name):
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(name)
                    elif name.lower().endswith(suffixes) or entry.is_dir():
                        found.append(name)
        return sorted(found)
