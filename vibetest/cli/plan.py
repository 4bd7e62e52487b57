"""`vibetest plan`: the dry run."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from vibetest.cli.output import json_option, say, say_json
from vibetest.language import describe
from vibetest.model.checks import Check
from vibetest.model.faults import Fault, InvalidInput
from vibetest.model.plan import Phase, Plan, PlannedStep
from vibetest.model.steps import IfAppears
from vibetest.project import Answer, Project, Review


@click.command("plan")
@click.argument("path", type=click.Path(path_type=Path))
@json_option
def command(path: Path, as_json: bool) -> int:
    """Print the numbered steps and the answer key: the dry run.

    Flows and examples are written out.
    """
    project = Project.open(path)
    faults: list[Fault] = []
    reviews = list(project.reviews(project.select([path]), faults))
    faults += [fault for review in reviews for fault in review.lacks]
    if faults or not reviews:
        raise InvalidInput(*dict.fromkeys(faults or [Fault(f"there is no scenario in {path}")]))
    plans = [pair for review in reviews for pair in _keyed(review)]
    if as_json:
        say_json({"plans": [_as_json(plan, key) for plan, key in plans], "faults": []})
    else:
        for number, (plan, key) in enumerate(plans):
            say("\n" * bool(number) + plan.title, bold=True)
            say("\n".join(_lines(plan, key)))
    return 0


def _keyed(review: Review) -> Iterator[tuple[Plan, list[Answer]]]:
    """Each row's plan, with its own part of the answer key."""
    by_row: dict[str, list[tuple[int, Answer]]] = {}
    for at, answer in enumerate(review.answers):
        by_row.setdefault(answer.row if answer.kind in ("cell", "table") else "", []).append(
            (at, answer)
        )
    for plan in review.plans:
        rows = dict(by_row.get("", []) + by_row.get(plan.row, []))
        yield plan, [rows[at] for at in sorted(rows)]


def _reading(planned: PlannedStep) -> str:
    step = planned.bound()
    return f"If {step.target} appears:" if isinstance(step, IfAppears) else describe(step)


def _lines(plan: Plan, key: Sequence[Answer]) -> Iterator[str]:
    seal = f"sealed by {plan.seal.by} at {plan.seal.at}" if plan.seal else "unsealed"
    yield f"{plan.file}, {seal}"
    for number, planned in enumerate(plan.steps, 1):
        yield from _step_lines(f"{number:>4}. ", planned)
    yield f"Answer key, from {', '.join(plan.sources) or 'its callers'}"
    width = max((len(answer.what) for answer in key), default=0)
    for answer in key:
        device = f" (on {answer.row})" if answer.kind == "variable" and answer.row else ""
        yield f"      {answer.what:<{width}}  {answer.text}{device}"
    for text in plan.never:
        yield f'      "{text}" should never appear'


def _step_lines(lead: str, planned: PlannedStep) -> Iterator[str]:
    notes = [
        *([planned.phase] if planned.phase is not Phase.STEPS else []),
        *(f"on {platform}" for platform in planned.platforms),
        *([str(planned.place.file)] if planned.via else []),
    ]
    yield f"{lead}{_reading(planned)}" + (f"  ({', '.join(notes)})" if notes else "")
    for inner in planned.then:
        yield from _step_lines(" " * (len(lead) + 2), inner)


def _as_json(plan: Plan, key: Sequence[Answer]) -> dict[str, object]:
    return {
        "scenario": plan.scenario,
        "file": plan.file,
        "row": plan.row,
        "sources": plan.sources,
        "tags": plan.tags,
        "never": plan.never,
        "sealed": plan.seal is not None,
        "seal": plan.seal,
        "steps": list(map(_step_json, plan.steps)),
        "answer_key": [
            {"what": one.what, "expected": one.text, "file": one.place.file, "line": one.place.line}
            for one in key
        ],
    }


def _step_json(planned: PlannedStep) -> dict[str, object]:
    return {
        "text": planned.text(),
        "reading": _reading(planned),
        "check": isinstance(planned.step, Check),
        "file": planned.place.file,
        "line": planned.place.line,
        "phase": planned.phase,
        "platforms": planned.platforms,
        "then": list(map(_step_json, planned.then)),
    }
