"""The per-user folder: leases, agents' sessions and the private Appium."""

import os
import re
from hashlib import sha256
from pathlib import Path

from vibetest.model.files import is_reserved


def home() -> Path:
    if moved := os.environ.get("VIBETEST_HOME"):
        return Path(moved).absolute()
    from platformdirs import user_data_path

    return user_data_path("vibetest", appauthor=False)


def file_name(name: str) -> str:
    """A readable file name that no other name gets, even where letter case is ignored."""
    if re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,39}", name) and not is_reserved(name):
        return name
    readable = re.sub(r"[^A-Za-z0-9_-]+", "-", name)[:40]
    return f"{readable}+{sha256(name.encode(errors='replace')).hexdigest()[:8]}"
