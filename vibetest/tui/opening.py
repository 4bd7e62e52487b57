"""From a path to the workspace, by way of the guided start where there is no project."""

from pathlib import Path
from typing import Any

from textual.app import App

from vibetest.model.folder import SETTINGS
from vibetest.project import Project
from vibetest.tui.bench import Bench
from vibetest.tui.workspace import Workspace


async def workspace_for(app: App[Any], path: Path) -> Workspace | None:
    """None if the person leaves the guided start."""
    app.stylesheet.read(Path(__file__).with_name("style.tcss"))
    project = Project.open(path)
    if not (project.folder.exists(SETTINGS) or project.scenario_files()):
        from vibetest.tui.welcome import guided_start

        if (made := await guided_start(app, project.root)) is None:
            return None
        project = made
    bench = Bench(project)
    if bench.preferences.theme in app.available_themes:
        app.theme = bench.preferences.theme
    return Workspace(bench, project.folder.name_of(path) if path.is_file() else "")
