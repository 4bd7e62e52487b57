"""Stored runs, and all that is concluded from them: verdicts, proof, history and reports."""

from vibetest.evidence import rules
from vibetest.evidence.batch import Batch, Tally
from vibetest.evidence.recorder import Recorder
from vibetest.evidence.store import Store
from vibetest.evidence.verdicts import Blame, Run, Verdict
from vibetest.evidence.wording import explain_failure, totals

__all__ = [
    "Batch",
    "Blame",
    "Recorder",
    "Run",
    "Store",
    "Tally",
    "Verdict",
    "explain_failure",
    "rules",
    "totals",
]
