"""Running English lines against a phone in memory, through a real project and a real store."""

from textwrap import indent

from tests import trees
from tests.run.fakes import FakeClock, Phone
from vibetest.model.events import Noted, StepEnded
from vibetest.project import Project
from vibetest.run import Controls, Options, run_plans


class Bench:
    def __init__(self, folder, plug_in):
        self.folder = folder
        self.plug_in = plug_in
        self.clock = FakeClock()
        self.controls = Controls(self.clock)
        self.events = []
        self.configure()

    def configure(self, more="", app=""):
        android = ", ".join(filter(None, (f"package: {trees.APP}", app)))
        (self.folder / "vibetest.yaml").write_text(f"app:\n  android: {{{android}}}\n{more}\n")

    def write(self, lines, name="one", more=""):
        steps = indent("\n".join(line.strip() for line in lines.strip().split("\n")), "  ")
        (self.folder / "scenarios").mkdir(exist_ok=True)
        text = f"scenario: {name}\nsource: TICKET-1\nsteps: |\n{steps}\n{more}"
        (self.folder / "scenarios" / f"{name}.yaml").write_text(text, encoding="utf-8")

    def phone(self, app, name="phone"):
        return Phone(app, self.clock, name, latency=0.02)

    def run(self, *phones, **options):
        self.plug_in(*phones)
        self.events = []
        self.project = project = Project.open(self.folder)
        plans = project.plans(project.scenario_files(), True)
        return run_plans(project, plans, Options(**options), self.controls, self.events.append)

    def play(self, app, lines, more=""):
        """The types of the failures, which is empty for a pass."""
        self.write(lines, more=more)
        self.batch = self.run(app.phone or self.phone(app))
        [self.verdict] = self.batch.verdicts
        assert self.verdict.passed == (not self.verdict.failures)
        return [failure.type for failure in self.verdict.failures]

    def each(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def statuses(self):
        return [ended.status for ended in self.each(StepEnded)]

    @property
    def notes(self):
        return " ".join(noted.text for noted in self.each(Noted))

    def stored(self):
        """Every byte under `.vibetest/`."""
        files = (self.folder / ".vibetest").rglob("*")
        return b"".join(file.read_bytes() for file in files if file.is_file())
