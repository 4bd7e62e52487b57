"""MCP tools that read the project and reach the person. Models read their docstrings."""

from collections.abc import Sequence
from pathlib import Path
from threading import Event

from vibetest.agent.asking import await_answer
from vibetest.agent.client import Agent, Reply
from vibetest.agent.wording import at_most
from vibetest.device.roster import as_table, roster
from vibetest.evidence import Store
from vibetest.language import describe
from vibetest.model.failures import Outcome
from vibetest.model.faults import Fault, InvalidInput, Place, errors_in
from vibetest.model.folder import Folder
from vibetest.project import EVERY_CORE, Project
from vibetest.project.inbox import Draft, Inbox, Repair

LONGEST_WAIT = 50.0
"""Clients commonly give up on a call after a minute."""
_MOST_LINES = 100
_PROPOSED = "It waits in the TUI for the person, and nothing has changed yet."


def inside(root: Path, name: str) -> Path:
    """A path from the project's root. Neither `..` nor a link may lead out."""
    return Folder(root).path(name)


def selected(project: Project, paths: Sequence[str], tags: Sequence[str] = ()) -> list[Path]:
    return project.select([inside(project.root, path) for path in paths], tags, ())


class ProjectTools:
    def __init__(self, agent: Agent, ending: Event) -> None:
        self._agent = agent
        self._ending = ending

    def list_scenarios(self, paths: Sequence[str] = (), tags: Sequence[str] = ()) -> str:
        """List scenario files, each with its last outcome. Narrow by files, folders or tags."""
        project = self._project()
        names = project.folder.scenarios()
        if paths or tags:
            names = list(map(project.folder.name_of, selected(project, paths, tags)))
        store = Store(project.state)
        ran = set(store.files_run())
        latest = store.latest_outcomes(project.run_keys(ran.intersection(names[:_MOST_LINES])))
        unrun = {True: "not run in full as it stands", False: "never run"}
        lines = [f"{name}: {latest.get(name, unrun[name in ran])}" for name in names]
        lines = at_most(lines, _MOST_LINES, "Narrow by paths or tags.") or ["There are none."]
        return "\n".join([*lines, "Next: plan shows one; start_run runs them."])

    def list_requirements(self, containing: str = "") -> str:
        """List requirements and the scenarios that cite them. `containing` adds their text."""
        wanted, lines = containing.casefold(), []
        for one in self._project().requirements():
            if wanted in f"{one.source}\n{one.text}".casefold():
                cited = ", ".join(one.scenarios) or "no scenario"
                lines.append(
                    f"{one.source}: {one.title} ({cited})" + f"\n{one.text}" * bool(wanted)
                )
        most = _MOST_LINES // 10 if wanted else _MOST_LINES
        return "\n".join(at_most(lines, most, "Narrow with `containing`.")) or "None was found."

    def list_devices(self) -> str:
        """List devices and attached phones, with who holds each."""
        return as_table(roster(self._project().settings.devices.values()))

    def check(self, paths: Sequence[str] = ()) -> Reply:
        """Find every fault in the scenario files, with no device. This runs nothing."""
        project = self._project()
        if not (files := selected(project, paths)):
            raise InvalidInput(Fault("there is no scenario", advice="Call propose_draft."))
        faults = project.check(files, EVERY_CORE)
        lines = at_most(list(map(str, faults)), _MOST_LINES // 2, "Narrow by paths.")
        if errors_in(faults):
            return Reply(Outcome.INVALID, "\n".join([*lines, "Next: tell the person."]))
        return Reply(Outcome.PASSED, "\n".join([*lines, "No errors. Next: start_run."]))

    def plan(self, path: str) -> str:
        """Show how one scenario is read: each step with its file and line, for each row."""
        project, lines = self._project(), []
        for plan in project.plans(selected(project, [path]), draft=True):
            seal = f"sealed by {plan.seal.by}" if plan.seal else "not sealed"
            lines.append(f"{plan.title} ({seal}; from {', '.join(plan.sources)})")
            lines += [
                f"  {one.place.file}:{one.place.line} {describe(one.bound())}" for one in plan.steps
            ]
        return "\n".join(at_most(lines, _MOST_LINES, "Read the file for the rest."))

    def propose_draft(
        self, name: str, source: str, steps: str, why: str = "", tags: Sequence[str] = ()
    ) -> str:
        """Propose a new scenario: plain English, a step a line, citing a requirement as `source`.

        Write each check with a blank, as `Profit should be ?`. Any expected result is blanked:
        the person types it from the requirement.
        """
        draft = Draft(name, (source,), steps, tuple(tags), agent=self._agent.name, why=why)
        stored = Inbox(self._project()).propose(draft)
        return f"Proposed:\n{stored.steps}\n{_PROPOSED}"

    def propose_repair(self, file: str, line: int, new_line: str, why: str) -> str:
        """Propose a new target for the step on a file's line, as when a button was renamed.

        `new_line` is the whole step. Its action and any expected result must stay the same.
        """
        project = self._project()
        place = Place(project.folder.name_of(file), line)
        written = project.library().read(place.file)
        spot = written.spot(place)
        if not spot or spot.field not in written.lines or written.place(spot).line != line:
            raise InvalidInput(
                Fault("there is no step on this line", place, "plan gives the lines.")
            )
        before = written.lines[spot.field][spot.line].text.strip()
        repair = Repair(place, spot, before, new_line.strip(), agent=self._agent.name, why=why)
        return "\n".join(["Proposed:", *Inbox(project).propose(repair).diff(), _PROPOSED])

    def ask_person(self, steps: Sequence[str], seconds: float = LONGEST_WAIT) -> Reply:
        """Ask the person, in their open TUI, for what needs hands, and wait for "done".

        Give one list of exact steps, an action in each. Never ask for a password or a code.
        """
        instructions = tuple(filter(None, map(str.strip, steps)))
        question = Inbox(self._project()).ask(self._agent.name, instructions)
        return self.wait_for_person(question.id, seconds)

    def wait_for_person(self, id: str, seconds: float = LONGEST_WAIT) -> Reply:
        """Go on waiting for the answer to an earlier ask_person."""
        inbox = Inbox(self._project())
        if answer := await_answer(inbox, id, min(seconds, LONGEST_WAIT), self._ending):
            said = "Done. Next: device_screen." if answer.done else "The person did not do it."
            return Reply(
                Outcome.PASSED if answer.done else Outcome.LAB, f"{said} {answer.note}".strip()
            )
        if not inbox.question(id):
            raise InvalidInput(Fault(f"no question {id} is waiting", advice="Use ask_person."))
        nobody = "" if inbox.watched else " No TUI is open: ask the person to run `vibetest`."
        return Reply(Outcome.LAB, f'Not done yet.{nobody} Next: wait_for_person with id "{id}".')

    def _project(self) -> Project:
        return Project.open(self._agent.root)
