"""Forbidden text that no run has seen. If it is misspelt, its check can never fail."""

from collections.abc import Iterable

from vibetest.evidence.store import Store
from vibetest.model.checks import Expected, Never
from vibetest.model.failures import FailureType
from vibetest.model.placeholders import names_in
from vibetest.model.plan import Plan
from vibetest.screen import Judgement, has_words, judge


def never_seen(store: Store, plans: Iterable[Plan], project_wide: Iterable[str]) -> list[str]:
    """A sighting is a red for that text, or a stored screen that shows it, as when it is waived."""
    steps = (step.bound() for plan in plans for step in plan.steps if isinstance(step.step, Never))
    own = [step.expected.text for step in steps if isinstance(step, Never) and not names_in(step)]
    caught = [text for (text,) in store.query("SELECT text FROM forbidden")]
    texts = dict.fromkeys([*project_wide, *own])
    unseen = [text for text in texts if not any(has_words(one, text) for one in caught)]
    # A run that watched for a text and stayed green has not seen it.
    runs = (run for run in store.last_runs() if not set(unseen) <= set(run.started.never))
    for screen in store.screens(runs) if unseen else ():
        sights = {text: judge(Never(Expected(text, quoted=True)), [screen]) for text in unseen}
        unseen = [text for text, sight in sights.items() if not _is_sighting(sight)]
        if not unseen:
            break
    return unseen


def _is_sighting(judgement: Judgement) -> bool:
    return judgement.failure is not None and judgement.failure.type is FailureType.FORBIDDEN_TEXT
