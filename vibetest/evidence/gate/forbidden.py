"""Forbidden text that no run has seen. If it is misspelt, its check can never fail."""

from collections.abc import Iterable

import msgspec

from vibetest.evidence.store import Store
from vibetest.model.checks import Expected, Never
from vibetest.model.failures import FailureType
from vibetest.model.placeholders import names_in
from vibetest.model.plan import Plan
from vibetest.model.screen import Screen
from vibetest.screen import has_words, judge


def never_seen(store: Store, plans: Iterable[Plan], project_wide: Iterable[str]) -> list[str]:
    """A sighting is a red for that text, or a stored screen that shows it, as when it is waived."""
    steps = (step.bound() for plan in plans for step in plan.steps if isinstance(step.step, Never))
    own = [step.expected.text for step in steps if isinstance(step, Never) and not names_in(step)]
    caught = [text for (text,) in store.query("SELECT text FROM forbidden")]
    texts = dict.fromkeys([*project_wide, *own])
    unseen = [text for text in texts if not any(has_words(one, text) for one in caught)]
    # A run that watched for a text and stayed green has not seen it.
    rows = store.query("SELECT batch, run, never FROM last ORDER BY batch DESC, run DESC")
    wanted = (row[:2] for row in rows if set(unseen).difference(msgspec.json.decode(row[2])))
    for screen in store.screens(store.runs(wanted)):
        if not (unseen := [text for text in unseen if not _shows(screen, text)]):
            break
    return unseen


def _shows(screen: Screen, text: str) -> bool:
    failure = judge(Never(Expected(text)), [screen]).failure
    return failure is not None and failure.type is FailureType.FORBIDDEN_TEXT
