"""`vibetest explain`: how each line is read, and what it would touch on a saved screen."""

import sys
from pathlib import Path
from typing import Any

import click

from vibetest.cli.output import say, say_json
from vibetest.language import describe, other_meaning, parse_line, reading
from vibetest.model import checks as c
from vibetest.model import steps as s
from vibetest.model.failures import Failed, Failure, Outcome
from vibetest.model.faults import Fault, InvalidInput, Place
from vibetest.model.screen import Screen
from vibetest.project import Project

Answer = dict[str, Any]


@click.command("explain")
@click.option(
    "--screen",
    "source",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A saved page source to try each line on, unscrolled.",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each line.")
def command(source: Path | None, as_json: bool) -> int:
    """Show how each line on standard input is read."""
    screen = _read_screen(source) if source else None
    project = Project.open(Path.cwd(), strict=False)
    flows, locale = project.flows, project.settings.locale
    outcome = Outcome.PASSED
    for raw in sys.stdin.buffer:
        text = raw.decode("utf-8-sig", "replace").rstrip("\r\n")
        line = parse_line(text, flows)
        answer: Answer
        if error := line.error:
            outcome = Outcome.INVALID
            answer = {"error": error.message, "column": error.column, "advice": error.advice}
            answer |= {"fix": error.fix} if error.fix else {}
        else:
            answer = {"steps": [reading(step) for step in line.steps]}
            if hints := [hint for step in line.steps if (hint := other_meaning(step))]:
                answer["advice"] = " ".join(hints)
            answer |= _try(line.steps, screen, locale) if screen and line.steps else {}
        if as_json:
            say_json(answer)
        elif line.steps or error:
            _show(text, line.steps, answer)
    return outcome.status


def _read_screen(path: Path) -> Screen:
    from vibetest.screen import read_screen

    try:
        return read_screen(path.read_text("utf-8-sig"))
    except (Failed, UnicodeDecodeError) as error:
        advice = "Give a page source as Appium returns it, saved as UTF-8."
        raise InvalidInput(Fault(str(error), Place(str(path)), advice)) from None


def _try(steps: tuple[s.Step, ...], screen: Screen, locale: str) -> Answer:
    """A snapshot can answer a line's opening checks, or else its first action."""
    if not isinstance(steps[0], c.Check):
        return _aim(steps[0], screen)
    answer: Answer = {}
    for step in steps:
        if not isinstance(step, c.Check) or answer.get("holds") is False:
            break
        answer = _judge(step, screen, locale)
        if "refused" in answer:
            break
    return answer


def _judge(check: c.Check, screen: Screen, locale: str) -> Answer:
    from vibetest.screen import judge

    if isinstance(check, c.InFront | c.Logged):
        return {"refused": "This check needs a device, not a saved screen.", "suggestions": []}
    judgement = judge(check, [screen], locale)
    answer: Answer = {"holds": judgement.holds, "observed": judgement.observed}
    if failure := judgement.failure:
        answer |= {"message": failure.message, "suggestions": failure.suggestions}
    return answer


def _aim(step: s.Step, screen: Screen) -> Answer:
    from vibetest.screen import Found, Purpose, locate

    match step:
        case s.Type() | s.Paste() | s.Clear():
            found = locate(step.target, screen, Purpose.TYPE)
        case s.Toggle():
            found = locate(step.target, screen, Purpose.TOGGLE)
        case s.Pick() | s.SetValue():
            found = locate(step.target, screen, Purpose.CHOOSE)
        case s.Scroll():
            found = locate(step.container, screen, Purpose.SCROLL)
        case s.ScrollTo() | s.WaitFor() | s.Remember() | s.IfAppears():
            found = locate(step.target, screen, Purpose.READ)
        case _ if target := getattr(step, "target", None):
            found = locate(target, screen, Purpose.TOUCH)
        case _:
            return {}
    return {"point": list(found.point)} if isinstance(found, Found) else _refusal(found.failure)


def _refusal(failure: Failure) -> Answer:
    return {"refused": failure.message, "suggestions": failure.suggestions}


def _show(text: str, steps: tuple[s.Step, ...], answer: Answer) -> None:
    say(text.strip(), bold=True)
    for step in steps:
        say(f"  {describe(step)}")
    if "point" in answer:
        say("  touches {}, {}".format(*answer["point"]), fg="green")
    if answer.get("holds"):
        say("  holds", fg="green")
    elif "holds" in answer:
        say(f"  doesn't hold: {answer.get('message', answer['observed'])}", fg="red")
    for key in ("error", "refused"):
        if key in answer:
            say(f"  {key}: {answer[key]}", fg="red")
    if answer.get("advice"):
        say(f"  {answer['advice']}")
    if answer.get("suggestions"):
        say(f"  nearest: {', '.join(answer['suggestions'])}")
