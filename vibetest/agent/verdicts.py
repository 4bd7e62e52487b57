"""A stored batch as an agent reads it: the verdict, the failing screen and the log around it."""

from vibetest.agent.capture import excerpt
from vibetest.agent.client import Reply
from vibetest.agent.wording import at_most, screen_text
from vibetest.evidence import Batch, Store, Verdict, explain_failure, totals
from vibetest.model.events import DeviceLogged, Status, StepEnded
from vibetest.model.failures import Outcome, overall
from vibetest.model.faults import Fault, InvalidInput
from vibetest.project import EVERY_CORE, Project

_MOST_FAILURES = 5
_MOST_DOUBTS = 20
_NEXT = {
    Outcome.APP: "Next: read failing_screen and failure_log, mend the app, and start_run again. "
    "The expected results are the person's: if one looks wrong, tell them.",
    Outcome.INVALID: "Next: call check, and tell the person what it finds.",
    Outcome.DEVICE: "Next: mend the build or the device's state, not the app's code. "
    "device_preflight says when it is ready, and ask_person does what needs hands.",
    Outcome.LAB: "Nothing was proved. Next: call list_devices, mend the cause, and run again.",
}


def verdict_reply(project: Project, batch: Batch) -> Reply:
    """Running the same build again, or only what is green, never reads as a pass."""
    summary = f"{totals(batch)}. Run {batch.id}."
    if batch.outcome is not Outcome.PASSED:
        told = [f"Failure {n}: {explain_failure(one)}" for n, one in enumerate(_reds(batch), 1)]
        lines = [f"FAILED ({batch.outcome}): {summary}", batch.problem]
        lines += [*at_most(told, _MOST_FAILURES, "Mend these first."), _NEXT[batch.outcome]]
        return Reply(batch.outcome, "\n".join(filter(None, lines)))
    if any(one.flaky for one in batch.verdicts):
        why = "The same build failed before. Next: find the cause, and give the fix a new marker."
        return Reply(Outcome.APP, f"FLAKY: {summary} {why}")
    if doubts := _doubts(project, batch):
        told = at_most([f"  {why}" for why in doubts], _MOST_DOUBTS, "")
        return Reply(overall(doubts.values()), "\n".join([f"NOT GREEN: {summary} But:", *told]))
    ran = len({one.started.file for one in batch.verdicts})
    share = f"It covered {ran} of the project's {len(project.folder.scenarios())} scenarios."
    return Reply(Outcome.PASSED, f"PASSED: {summary} {share}")


def _doubts(project: Project, batch: Batch) -> dict[str, Outcome]:
    """Each reason why a batch that passed doesn't show the app to be right."""
    store = Store(project.state)
    reds = store.reds_on(one.started.build.identity for one in batch.verdicts)
    files = {one.started.file for one in batch.verdicts} | {red[1] for red in reds}
    keys = project.run_keys(files, EVERY_CORE)
    doubts = {}
    for one in batch.verdicts:
        file, _, key = one.case
        if one.draft:
            doubts[f"{file} ran as a draft. Next: ask the person to seal it."] = Outcome.INVALID
        elif keys.get(file) != key:
            doubts[f"{file} has changed since. Next: run it again."] = Outcome.INVALID
    red = _still_red(project, store)
    for (file, device), outcome in red.items():
        where = f"{file} on {device}" if device else file
        doubts[f"{where} failed when it last ran ({outcome}). Next: run it."] = outcome
    for _, file, _, key, device in sorted(reds):
        if keys.get(file) == key and (file, device) not in red:
            why = f"{file} has failed on this build, on {device}. Next: find the cause."
            doubts[why] = Outcome.APP
    return doubts


def _still_red(project: Project, store: Store) -> dict[tuple[str, str], Outcome]:
    """By file and device. A defect that one device has shown stands until that device passes."""
    red = {(file, ""): one for file, one in store.latest_outcomes().items() if one.status}
    judged = "SELECT file, device, outcome FROM last WHERE outcome IN ('passed', 'app')"
    rows = store.query(f"{judged} ORDER BY batch, outcome DESC")
    for (file, device), outcome in {(file, device): one for file, device, one in rows}.items():
        if outcome == Outcome.APP and device in project.settings.devices:
            red.pop((file, ""), None)
            red[file, device] = Outcome.APP
    return {where: one for where, one in red.items() if (project.root / where[0]).exists()}


def failure_numbered(batch: Batch, number: int) -> Verdict:
    reds = _reds(batch)
    if not 1 <= number <= len(reds):
        raise InvalidInput(Fault(f"run {batch.id} has no failure {number}: it has {len(reds)}"))
    return reds[number - 1]


def failing_screen(store: Store, verdict: Verdict) -> tuple[str, bytes | None]:
    """The failure with the tree that was judged, and its screenshot."""
    blame = next((one for one in verdict.blames if one.tree), verdict.blames[0])
    screen = store.screen(blame.tree, verdict.started.info.app) if blame.tree else None
    shown = f"The screen then:\n{screen_text(screen)}" if screen else "No screen was stored."
    png = store.blobs.find(blame.screenshot)
    return f"{explain_failure(verdict)}\n{shown}", png


def failure_log(batch: Batch, verdict: Verdict, containing: str, most: int) -> str:
    """The app's own lines in that run, with the steps among them."""
    lines: list[tuple[float, str]] = []
    for event in batch.run_of(verdict).events:
        if isinstance(event, DeviceLogged):
            own = (line for line in event.lines if line.own or line.crash)
            lines += [(line.at or event.at, line.text) for line in own]
        elif isinstance(event, StepEnded) and event.status is not Status.SKIPPED:
            lines.append((event.at - event.seconds, f"--- {event.status}: {event.text.strip()}"))
    lines.sort(key=lambda line: line[0])
    return "\n".join(excerpt((text for _, text in lines), containing, most)) or "No line matches."


def _reds(batch: Batch) -> list[Verdict]:
    return [verdict for verdict in batch.verdicts if not verdict.passed]
