"""A run in the terminal: the live log, hand-offs to a person, Ctrl-C and the closing summary."""

import queue
import signal
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

import click

from vibetest.cli.output import at_a_terminal, say
from vibetest.evidence import Batch, explain_failure, totals
from vibetest.model import events
from vibetest.model.events import Event, Listener, Status
from vibetest.model.steps import AskPerson
from vibetest.run import Controls

T = TypeVar("T")
_MARKS = {
    Status.PASSED: ("✓", "green"),
    Status.FAILED: ("✗", "red"),
    Status.SKIPPED: ("-", None),
    Status.NOTED: ("!", "yellow"),
    Status.UNKNOWN: ("?", None),
}


class LiveLog:
    """Prints each event as it happens; to standard error when standard output is for JSON."""

    def __init__(self, *, err: bool) -> None:
        self._err = err
        self._width = 0

    def __call__(self, event: Event) -> None:
        match event:
            case events.BatchStarted(devices=devices):
                self._width = max(map(len, devices)) + 2 if len(devices) > 1 else 0
            case events.PreflightChecked(item=item, status=status, detail=detail):
                self._line(event, f"{item:<11} {'' if status is Status.FAILED else detail}", status)
            case events.RunStarted():
                row = f" [{event.row}]" if event.row else ""
                notes = {"draft": not event.seal, f"attempt {event.attempt}": event.attempt > 1}
                suffix = "".join(f" ({note})" for note, holds in notes.items() if holds)
                self._say(event, f"{event.scenario}{row}{suffix}", bold=True)
            case events.StepEnded(status=status):
                time = "" if status is Status.SKIPPED else f"{event.seconds:.2f} s"
                note = "" if status is Status.SKIPPED else event.note
                if event.failure and event.observed:
                    note = f"observed {event.observed}"
                self._line(event, f"{time:>7}  {event.text.strip()}   {note}", status)
            case events.Noted(text=text):
                self._say(event, f"    {text}", dim=True)
            case events.RunEnded(retried=True):
                self._say(event, "    The lab failed before any action, so this is tried again.")

    def _line(self, event: Event, text: str, status: Status) -> None:
        mark, colour = _MARKS[status]
        self._say(event, f"  {mark} {text}".rstrip(), fg=colour, dim=colour is None)

    def _say(self, event: Event, text: str, **style: object) -> None:
        prefix = event.device.ljust(self._width) if self._width else ""
        # A reader that has gone, such as `head`, must not stop the run.
        with suppress(OSError):
            say(prefix + text, err=self._err, **style)


def attended(work: Callable[[Controls, Listener], T], *, as_json: bool) -> T:
    """Do the work on another thread, while this one takes Ctrl-C and talks to the person."""
    questions: queue.Queue[tuple[AskPerson, Future[str | None]] | None] = queue.Queue()

    def ask(step: AskPerson) -> str | None:
        answer: Future[str | None] = Future()
        questions.put((step, answer))
        return answer.result()

    controls = Controls(ask=ask if at_a_terminal() else None)
    # A shell starts a background job with SIGINT ignored, but a run must still stop on it.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with ThreadPoolExecutor(1) as thread:
        result = thread.submit(work, controls, LiveLog(err=as_json))
        result.add_done_callback(lambda _: questions.put(None))
        while not result.done():
            try:
                # The timeout lets Windows deliver Ctrl-C.
                if question := questions.get(timeout=0.5):
                    question[1].set_result(_hand_off(question[0]))
            except queue.Empty:
                pass
            except (KeyboardInterrupt, click.Abort):
                controls.cancel.set()
                say("\nStopping, and ending the session…", err=True)
        return result.result()


def summarise(batch: Batch) -> None:
    """Each failure once, however many scenarios it stopped, and then the totals."""
    alike: dict[object, list[str]] = {}
    for verdict in batch.verdicts:
        if not verdict.passed:
            in_a_step = any(blame.failure.place.file for blame in verdict.blames)
            key = (verdict.device, tuple(verdict.failures), in_a_step and verdict.title)
            alike.setdefault(key, []).append(explain_failure(verdict))
    for first, *others in alike.values():
        say(f"\n{first}")
        if others:
            say(f"  The same in {len(others)} more.")
    say()
    for tally in batch.tallies():
        say(f"{tally} passed: {tally.scenario} on {tally.device}")
    if batch.problem:
        say(batch.problem, fg="red")
    drafts = " Drafts never count in the gate." if any(one.draft for one in batch.verdicts) else ""
    colour = "green" if batch.outcome == "passed" else "red"
    say(f"{totals(batch)} in {batch.seconds:.1f} s.{drafts}", fg=colour, bold=True)


def _hand_off(step: AskPerson) -> str | None:
    say("\nPlease do this on the device:", err=True, bold=True)
    for number, instruction in enumerate(step.instructions, 1):
        say(f"  {number}. {instruction}", err=True)
    if step.secret:
        return str(click.prompt(f"Then type the {step.secret} (hidden)", hide_input=True, err=True))
    choices = click.Choice(["done", "no"], case_sensitive=False)
    return "done" if click.prompt("Then type", type=choices, err=True) == "done" else None
