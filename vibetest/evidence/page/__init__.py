"""The report: one HTML page that needs nothing else."""

import base64
import hashlib
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from vibetest.evidence import wording
from vibetest.evidence.accessibility import audit_of
from vibetest.evidence.batch import Batch
from vibetest.evidence.gate.decision import MEANINGS, Decision
from vibetest.evidence.gate.questions import HARDWARE
from vibetest.evidence.grid import Grid
from vibetest.evidence.page.pictures import Pictures
from vibetest.evidence.page.stories import Story, worth_telling
from vibetest.evidence.store import Store
from vibetest.evidence.verdicts import name_of_build
from vibetest.model.files import write_whole
from vibetest.model.text import counted, printable

HERE = Path(__file__).parent


def write_page(
    store: Store, batch: Batch, path: Path | None = None, decision: Decision | None = None
) -> Path:
    """By default it goes in the store, as `report.html`."""
    path = path or store.state / "report.html"
    write_whole(path, page(store, batch, decision).encode(errors="replace"))
    return path


def page(store: Store, batch: Batch, decision: Decision | None = None) -> str:
    script = (HERE / "page.js").read_text(encoding="utf-8")
    builds = {name_of_build(verdict.started.build): None for verdict in batch.verdicts}
    stories = {id(one): Story(store, batch, one) for one in worth_telling(batch.verdicts)}
    return (
        _templates()
        .get_template("page.html")
        .render(
            batch=batch,
            decision=decision,
            outcome=decision.outcome if decision else batch.outcome,
            builds=list(filter(None, builds)),
            grid=Grid(batch.verdicts),
            stories=list(stories.values()),
            story_of=lambda verdict: stories.get(id(verdict)),
            audit=(decision and decision.facts.accessibility) or audit_of(store, batch),
            pictures=Pictures(store),
            words=wording,
            counted=counted,
            meanings=MEANINGS,
            hardware=HARDWARE,
            style=(HERE / "page.css").read_text(encoding="utf-8"),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def _templates() -> Environment:
    return Environment(
        loader=PackageLoader(__name__, ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
