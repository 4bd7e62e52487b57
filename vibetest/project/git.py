"""A project as git remembers it."""

import posixpath
import subprocess
from functools import cached_property
from pathlib import Path, PurePosixPath

from vibetest.model.faults import Place, refusal
from vibetest.model.folder import SETTINGS, Folder, check_size, is_passed_over

_SMALL = 50_000


def git(root: Path, *arguments: str, given: bytes = b"") -> bytes | None:
    """What git prints; None if it fails or isn't installed."""
    try:
        done = subprocess.run(["git", *arguments], cwd=root, input=given, capture_output=True)
    except OSError:
        return None
    return None if done.returncode else done.stdout


def git_text(root: Path, *arguments: str) -> str:
    return (git(root, *arguments) or b"").decode(errors="replace").strip()


class Commit(Folder):
    """The project's files at a commit."""

    def __init__(self, root: Path, ref: str) -> None:
        super().__init__(root)
        self.id = git_text(root, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}")
        if not self.id:
            advice = "Fetch it first. On GitHub Actions, check out with `fetch-depth: 0`."
            raise refusal(f'git has no commit "{ref}" here', Place(), advice)
        self._blobs: dict[str, bytes] = {}

    @cached_property
    def _entries(self) -> dict[str, list[str]]:
        """Each file's mode, type, object and size, from wherever the project then was."""
        here = self._listed()
        if SETTINGS in here:
            return here
        every = self._listed("--full-tree")
        top = Path(git_text(self.root, "rev-parse", "--show-toplevel"))
        gone = [one for one in every if Path(one).name == SETTINGS and not (top / one).exists()]
        if len(gone) > 1:
            message = f"this project may have been any of {', '.join(gone)} at {self.id[:12]}"
            raise refusal(message, Place(), "Move or remove one project in each change.")
        if not gone:
            return here
        was = gone[0].removesuffix(SETTINGS)
        return {name.removeprefix(was): every[name] for name in every if name.startswith(was)}

    @cached_property
    def _folders(self) -> set[str]:
        innermost = {posixpath.dirname(name) for name in self._entries}
        return innermost | {str(one) for name in innermost for one in PurePosixPath(name).parents}

    def _listed(self, *options: str) -> dict[str, list[str]]:
        listed = git(self.root, "ls-tree", "-r", "-l", "-z", *options, self.id)
        if listed is None:
            raise refusal(f"git can't list commit {self.id}", Place(), "Fetch it whole.")
        entries = (
            one.partition("\t") for one in listed.decode(errors="replace").split("\0") if one
        )
        return {name: facts.split() for facts, _, name in entries}

    def exists(self, name: str) -> bool:
        return name in self._entries or name in self._folders

    def is_file(self, name: str) -> bool:
        return name in self._entries

    def read(self, name: str, limit: int, follow: bool = True) -> bytes:
        mode, kind, blob, size = self._entries.get(name, [""] * 4)
        if kind != "blob":
            raise refusal(f"commit {self.id[:12]} has no such file", Place(name))
        check_size(name, int(size), limit)
        self._fetch([blob])
        if mode == "120000" and follow:
            target = posixpath.join(posixpath.dirname(name), self._blobs[blob].decode())
            return self.read(posixpath.normpath(target), limit, follow=False)
        return self._blobs[blob]

    def listing(self, folder: str, suffixes: tuple[str, ...]) -> list[str]:
        prefix = "" if folder == "." else f"{folder}/"
        return sorted(
            name
            for name in self._entries
            if name.startswith(prefix)
            and name.lower().endswith(suffixes)
            and not any(map(is_passed_over, name.removeprefix(prefix).split("/")))
        )

    def preload(self, names: list[str]) -> None:
        """Fetch the small files among these in one call to git. The rest wait to be read."""
        entries = (self._entries[name] for name in names)
        self._fetch(
            [blob for _, kind, blob, size in entries if kind == "blob" and int(size) <= _SMALL]
        )

    def _fetch(self, blobs: list[str]) -> None:
        if not (wanted := [blob for blob in blobs if blob not in self._blobs]):
            return
        data = git(self.root, "cat-file", "--batch", given="\n".join(wanted).encode()) or b""
        start = 0
        for blob in wanted:
            body = data.find(b"\n", start) + 1
            if not (size := data[start:body].strip().rpartition(b" ")[2]).isdigit():
                raise refusal(f"git can't read commit {self.id}", Place(), "Fetch it whole.")
            self._blobs[blob] = data[body : body + int(size)]
            start = body + int(size) + 1
