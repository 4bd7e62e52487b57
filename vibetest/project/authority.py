"""Who is sealing, and who may."""

import os
from pathlib import Path

from msgspec import Struct

from vibetest.model.account import account_name
from vibetest.model.faults import Place, refusal
from vibetest.model.folder import Folder, decode
from vibetest.project import limits
from vibetest.project.git import Commit, git_text
from vibetest.project.signing import KEY_VARIABLE, SIGNERS_FILE, SIGNERS_VARIABLE, Signers


class Sealer(Struct, frozen=True):
    name: str
    key: str = ""
    """The SSH key to sign with, where the project names signers."""


DEMO = Sealer("vibetest demo")


def person(root: Path, key: str = "") -> Sealer:
    """The user as git knows them, with the key that they sign commits with unless one is named."""
    key = key or os.environ.get(KEY_VARIABLE, "")
    if not key and git_text(root, "config", "gpg.format") == "ssh":
        key = git_text(root, "config", "user.signingkey")
    return Sealer(git_text(root, "config", "user.name") or account_name(), key)


def find_signers(folder: Folder, base: str = "") -> Signers | None:
    """From outside the repository, else the base commit, else (unverified) the work tree."""
    if named := os.environ.get(SIGNERS_VARIABLE):
        return Signers(_outside(folder.root, Path(named).expanduser().resolve()), trusted=True)
    for holder in [Commit(folder.root, base), folder] if base else [folder]:
        if holder.exists(SIGNERS_FILE):
            return Signers(_listed(holder, SIGNERS_FILE), trusted=holder is not folder)
    return None


def _outside(root: Path, path: Path) -> bytes:
    repository = next((one for one in (root, *root.parents) if (one / ".git").exists()), root)
    if path.is_relative_to(repository):
        advice = "Whoever can edit a scenario could edit it too. Keep it outside."
        raise refusal(f"{SIGNERS_VARIABLE} names a file in the repository", Place(), advice)
    return _listed(Folder(path.parent), str(path))


def _listed(folder: Folder, name: str) -> bytes:
    return decode(folder.read(name, limits.YAML_BYTES), name).encode()
