"""The demo's project: settings, the requirements and sealed scenarios, in a folder to edit."""

import re
from pathlib import Path

from vibetest.model.faults import Fault, InvalidInput, Place
from vibetest.model.files import write_whole
from vibetest.model.folder import SETTINGS
from vibetest.project import Project

_PACKAGE = Path(__file__).parent.parent
_URL = re.compile(rb"(?<=url: )\S+(?=\s+# vibetest demo)")
_TEMPLATE = """\
app:
  web:
    url: {url}  # vibetest demo sets this each time it starts
build:
  marker: BUILD_MARKER=48
  refresh: Run vibetest demo without --fault stale-build.
never: [Upgrade to Pro]
gate:
  accept: [browser]
"""


def make_project(folder: Path, url: str) -> None:
    """Fill a new or empty folder. One that the demo filled before only gets the new URL."""
    settings = folder / SETTINGS
    if settings.is_file() and _URL.search(text := settings.read_bytes()):
        write_whole(settings, _URL.sub(url.encode(), text))
        return
    if folder.exists() and any(not one.name.startswith(".") for one in folder.iterdir()):
        advice = "Name a new or empty folder, or one that the demo made."
        raise InvalidInput(Fault("this folder holds other files", Place(str(folder)), advice))
    # A wheel has the scenarios inside the package, and a checkout beside it.
    packed = _PACKAGE / "scenarios"
    originals = packed if packed.is_dir() else _PACKAGE.parent / "scenarios"
    write_whole(folder / "requirements.md", (originals / "requirements.md").read_bytes())
    for scenario in originals.glob("*.yaml"):
        write_whole(folder / "scenarios" / scenario.name, scenario.read_bytes())
    write_whole(settings, _TEMPLATE.format(url=url).encode())
    Project.open(folder).seal_as_demo()
