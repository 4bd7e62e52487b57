"""A batch as Markdown, for a pull request or a CI job's summary."""

import re
from collections.abc import Iterable, Sequence

from vibetest.evidence.batch import Batch
from vibetest.evidence.grouping import grouped
from vibetest.evidence.verdicts import Verdict, outcome_of_all
from vibetest.evidence.wording import MARKS, WHOSE, explain_failure, notes_on, totals
from vibetest.model.text import printable

MOST_ROWS = 200
MOST_FAILURES = 50
"""GitHub refuses a job summary of more than 1 MiB."""


def markdown(batch: Batch) -> str:
    heading = f"## {MARKS[batch.outcome]} {WHOSE[batch.outcome]}: {totals(batch)}"
    return "\n\n".join([heading, *sections(batch)]) + "\n"


def sections(batch: Batch) -> list[str]:
    reds = [verdict for verdict in batch.verdicts if not verdict.passed]
    seals = {one.started.scenario: one.started.seal for one in batch.verdicts}
    notes = [
        f"{name} was sealed by {seal.by} with a reason: {seal.reason}"
        for name, seal in seals.items()
        if seal and seal.reason
    ]
    notes += [
        f"{one.title} was retried on {one.device} after: {failure.message}"
        for one in batch.retries
        for failure in one.failures
    ]
    parts = [
        escaped(batch.problem),
        _grid(batch.verdicts),
        *(_fenced(explain_failure(verdict)) for verdict in reds[:MOST_FAILURES]),
        _more(len(reds) - MOST_FAILURES, "failures"),
        bullets(notes),
    ]
    return list(filter(None, parts))


def escaped(text: str) -> str:
    """On one line, with nothing left that Markdown or GitHub would act on."""
    return re.sub(r"[\\`*_\[\]<>|~&#!$@:]", r"\\\g<0>", " ".join(printable(text).split()))


def bullets(lines: Sequence[str]) -> str:
    shown = [f"- {escaped(line)}" for line in lines[:MOST_ROWS]]
    return "\n\n".join(filter(None, ["\n".join(shown), _more(len(lines) - MOST_ROWS, "lines")]))


def _grid(verdicts: list[Verdict]) -> str:
    if not verdicts:
        return ""
    devices = list(dict.fromkeys(verdict.device for verdict in verdicts))
    cases = list(grouped(verdicts, lambda one: one.case).values())
    cases.sort(key=lambda case: all(one.passed for one in case))
    rows = [_row(["Scenario", *map(escaped, devices)]), _row(["---"] * (len(devices) + 1))]
    for case in cases[:MOST_ROWS]:
        cells = (_cell([one for one in case if one.device == device]) for device in devices)
        rows.append(_row([escaped(case[0].title), *cells]))
    return "\n\n".join(filter(None, ["\n".join(rows), _more(len(cases) - MOST_ROWS, "scenarios")]))


def _cell(verdicts: list[Verdict]) -> str:
    if not verdicts:
        return "not run"
    outcome = outcome_of_all(verdicts)
    tally = f" {sum(one.passed for one in verdicts)}/{len(verdicts)}" * (len(verdicts) > 1)
    notes = ", ".join(dict.fromkeys(note for one in verdicts for note in notes_on(one)))
    return f"{MARKS[outcome]} {outcome}{tally}" + f" ({escaped(notes)})" * bool(notes)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{printable(text)}\n{fence}"


def _more(number: int, things: str) -> str:
    return f"…and {number:,} more {things}." if number > 0 else ""
