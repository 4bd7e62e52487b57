"""A real project and its commands, with phones in memory."""

import json
import subprocess

import pytest
from click.testing import CliRunner

from tests.run.fakes import App, plug_in
from tests.run.harness import Bench
from tests.trees import row, text
from vibetest.cli import gate as gate_command
from vibetest.cli import vibetest
from vibetest.model.events import RunStarted
from vibetest.project import Project, Sealer

MARKED = "build: {marker: BUILD=48}"
TWO_PHONES = "devices:\n  a: {platform: android, serial: A}\n  b: {platform: android, serial: B}"


class Team(Bench):
    def __init__(self, folder, monkeypatch):
        super().__init__(folder, lambda *phones: plug_in(monkeypatch, *phones))
        monkeypatch.chdir(folder)
        monkeypatch.setattr(gate_command, "attended", self._attended)
        self.configure(MARKED)
        self.add("one")

    def _attended(self, work, as_json):
        self.events = []
        return work(self.controls, self.events.append)

    def add(self, name, source="TICKET-1"):
        self.write(f'Profit should be $5\nProfit should not be "{name}"', name)
        path = self.folder / "scenarios" / f"{name}.yaml"
        path.write_text(path.read_text("utf-8").replace("TICKET-1", source), "utf-8")
        self.seal()

    def seal(self, **more):
        project = Project.open(self.folder)
        for document in map(project.load, project.scenario_files()):
            typed = project.review(document).hidden
            project.save(document, typed, sealer=Sealer("Ada"), **more)

    def showing(self, profit="$5", name="phone"):
        return self.phone(App(row(text("Profit"), text(profit))), name)

    def vibetest(self, *arguments):
        return CliRunner().invoke(
            vibetest, arguments, standalone_mode=False, catch_exceptions=False
        )

    def gate(self, *arguments, on=None):
        self.plug_in(*(on or [self.showing()]))
        result = self.vibetest("gate", "--json", *arguments)
        decision = json.loads(result.stdout)
        assert (result.return_value == 0) == (decision["outcome"] == "passed")
        return decision

    def ran(self):
        return sorted((event.scenario, event.device) for event in self.each(RunStarted))

    def git(self, *arguments):
        who = ["-c", "user.name=Ada", "-c", "user.email=ada@example.com"]
        subprocess.run(["git", *who, *arguments], cwd=self.folder, check=True, capture_output=True)


@pytest.fixture
def team(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    return Team(tmp_path / "project", monkeypatch)
