"""English lines through the real engine on real Chromium, against a sound page and a faulty one."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from msgspec import structs

from tests.web.site import SAID, Site
from vibetest.model.checks import Logged, Never
from vibetest.model.events import StepStarted
from vibetest.model.failures import Failure, FailureType
from vibetest.project import Project
from vibetest.run import Controls, open_session

_CHOICE = re.compile(r"⟦(.*?)\|(.*?)⟧", re.DOTALL)
_PATIENT, _HASTY, _QUIET = 15.0, 0.25, 0.1


def case(name: str, page: str, lines: str, red: str = "VALUE_MISMATCH"):
    """`⟦sound|faulty⟧` in the page is its planted defect, which must fail the last line as `red`.

    Every page has the label `Said`, whose value `say(text)` sets.
    """
    return pytest.param(page, lines.split("; "), FailureType[red], id=name)


def both(page: str) -> tuple[str, str]:
    """The sound page and the faulty one."""
    return _CHOICE.sub(r"\1", page), _CHOICE.sub(r"\2", page)


class Tester:
    def __init__(self, site: Site, project: Project) -> None:
        self.site, self.project = site, project
        self.session = None
        self._reload = project.plan_line('Open the link "/"')
        self._doomed = None

    def proves(self, page: str, lines: list[str], red: FailureType, *, afresh=False) -> None:
        sound, faulty = both(page)
        failures = self.run(sound, lines, afresh=afresh)
        assert not failures, failures
        failures = self.run(faulty, lines, afresh=afresh, doomed=True)
        assert [one.type for one in failures] == [red], failures
        assert failures[0].step in (lines[-1], ""), failures

    def run(
        self, page: str, lines: list[str], *, afresh=False, doomed=False, timeout=_PATIENT
    ) -> list[Failure]:
        """Only a `doomed` last line is short of time, so a slow machine fails nothing else.

        Unless `afresh`, the page is only loaded again, which saves a scenario's wipe and new tab.
        """
        self.site.put(SAID + page)
        steps = textwrap.indent("\n".join(["Open the app", *lines]), "  ")
        file = self.project.root / "scenarios" / "case.yaml"
        file.write_text(f"scenario: Case\nsource: the page\nsteps: |\n{steps}\n", "utf-8")
        (plan,) = Project.open(file).plans([file], True)
        self._doomed = len(plan.steps) - 1 if doomed else None
        self._allow(timeout)
        if afresh or any(isinstance(one.step, Never | Logged) for one in plan.steps):
            return list(self.session.play(plan)[0])
        if self.session.look().system_dialog is not None:
            self.session.perform(self.project.plan_line("Restart the app"))
        ended = self.session.perform([*self._reload, *plan.steps[1:]])
        return [one.failure for one in ended if one.failure]

    def listen(self, event) -> None:
        if isinstance(event, StepStarted) and event.index == self._doomed:
            self._allow(_HASTY)

    def _allow(self, seconds: float) -> None:
        structs.force_setattr(self.project.settings, "timeout", seconds)


@contextmanager
def testing(site: Site, folder: Path) -> Iterator[Tester]:
    (folder / "scenarios").mkdir()
    settings = f"app:\n  web: {{url: '{site.url}'}}\nquiet: {_QUIET}\nscreenshots: failures\n"
    (folder / "vibetest.yaml").write_text(settings)
    tester = Tester(site, Project.open(folder))
    with open_session(tester.project, None, Controls(), tester.listen) as tester.session:
        yield tester
