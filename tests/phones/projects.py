"""Projects on disk for the stand-in phones."""

import json

from vibetest.project import Project
from vibetest.run import Clock


class Brisk(Clock):
    """Time passes only as the engine waits, so a timeout is so many trees on any machine."""

    def __init__(self):
        self._now = 0.0

    def now(self):
        self._now += 0.0001
        return self._now

    def sleep(self, seconds, cancel):
        self._now += seconds
        cancel.wait(seconds / 10)


def write_project(folder, app, devices, /, **settings):
    """`devices` maps each name to its entry in vibetest.yaml."""
    apps = {"android": {"package": app.id}, "ios": {"bundle": app.id}}
    for platform, more in settings.pop("app", {}).items():
        apps[platform] = apps.get(platform, {}) | more
    everything = {"app": apps, "devices": devices, **settings}
    (folder / "vibetest.yaml").write_text(json.dumps(everything, indent=2))
    return Project.open(folder)
