"""A batch as Markdown, for a pull request or a CI job's summary."""

import re
from collections.abc import Iterable, Sequence

from vibetest.evidence.batch import Batch
from vibetest.evidence.gate.decision import Decision
from vibetest.evidence.grid import Grid, Square
from vibetest.evidence.wording import MARKS, WHOSE, cautions, explain_failure, reasons_given, totals
from vibetest.model.text import printable

MOST_ROWS = 200
MOST_FAILURES = 50
"""GitHub refuses a job summary of more than 1 MiB."""


def markdown(batch: Batch, decision: Decision | None = None) -> str:
    """With a decision, it is the gate's summary."""
    if decision is None:
        heading = f"## {MARKS[batch.outcome]} {WHOSE[batch.outcome]}: {totals(batch)}"
        reasons = reasons_given(verdict.started for verdict in batch.verdicts)
        parts = [heading, *_sections(batch), _bullets(reasons)]
    else:
        holds = [hold.reason for hold in decision.holds]
        asked = [
            f"**{question}** {_escaped(answer)}" for question, answer in decision.questions.asked()
        ]
        heading = f"## {MARKS[decision.outcome]} {decision.closing}"
        parts = [heading, _bullets([*holds, *decision.notes]), *_sections(batch), *asked]
    return "\n\n".join(filter(None, parts)) + "\n"


def _sections(batch: Batch) -> list[str]:
    reds = [verdict for verdict in batch.verdicts if not verdict.passed]
    explained = [_fenced(explain_failure(verdict)) for verdict in reds[:MOST_FAILURES]]
    retries = [
        f"{one.title} was retried on {one.device} after: {one.failures[0].message}"
        for one in batch.retries
    ]
    return [
        *map(_escaped, cautions(batch)),
        _table(Grid(batch.verdicts)),
        "\n\n".join(explained) + _more(len(reds) - MOST_FAILURES, "failures"),
        _bullets(retries),
    ]


def _escaped(text: str) -> str:
    """On one line, with nothing left that Markdown or GitHub would act on."""
    return re.sub(r"[\\`*_\[\]<>|~&#!$@:]", r"\\\g<0>", " ".join(printable(text).split()))


def _bullets(lines: Sequence[str]) -> str:
    shown = [f"- {_escaped(line)}" for line in lines[:MOST_ROWS]]
    return "\n".join(shown) + _more(len(lines) - MOST_ROWS, "lines")


def _table(grid: Grid) -> str:
    rows = [
        _row(["Scenario", *map(_escaped, grid.devices)]),
        _row(["---"] * (len(grid.devices) + 1)),
    ]
    for first, squares in grid.rows[:MOST_ROWS]:
        rows.append(_row([_escaped(first.title), *map(_cell, squares)]))
    return "\n".join(rows) + _more(len(grid.rows) - MOST_ROWS, "scenarios") if grid.rows else ""


def _cell(square: Square | None) -> str:
    if square is None:
        return "not run"
    return f"{square} ({_escaped(square.notes)})" if square.notes else str(square)


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{printable(text)}\n{fence}"


def _more(number: int, things: str) -> str:
    return f"\n\n…and {number:,} more {things}." if number > 0 else ""
