"""Projects on disk for the stand-in phones."""

import json

from vibetest.project import Project


def write_project(folder, app, devices, /, **settings):
    """`devices` maps each name to its entry in vibetest.yaml."""
    apps = {"android": {"package": app.id}, "ios": {"bundle": app.id}}
    for platform, more in settings.pop("app", {}).items():
        apps[platform] = apps.get(platform, {}) | more
    everything = {"app": apps, "devices": devices, **settings}
    (folder / "vibetest.yaml").write_text(json.dumps(everything, indent=2))
    return Project.open(folder)
