"""Planting defects in the screens of the last passing runs, and demanding red."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache

from msgspec import structs

from vibetest.evidence.proof.advice import advice
from vibetest.evidence.proof.builds import bad_build
from vibetest.evidence.proof.editing import showing, unrolled
from vibetest.evidence.proof.near_misses import near_miss
from vibetest.evidence.proof.passes import Pass, Read, passes
from vibetest.evidence.proof.planting import Plant, forbids, plants
from vibetest.evidence.proof.results import Defect, Proof, Remark, Survivor
from vibetest.evidence.store import Store
from vibetest.model import steps
from vibetest.model.checks import Check, InFront, Logged, Never
from vibetest.model.plan import Plan
from vibetest.model.screen import Screen
from vibetest.screen import Why, judge, without_leftovers

_ORDEALS = (
    steps.Launch,
    steps.Restart,
    steps.Background,
    steps.Foreground,
    steps.KillInBackground,
    steps.Rotate,
    steps.DarkMode,
    steps.Network,
)
"""What an app is put through to see that it keeps what it had."""
_ENTERS = (steps.Type, steps.Paste)
_SUBMITS = (steps.Tap, steps.DoubleTap, steps.LongPress, steps.TapAt, steps.PressKey)
_STILL = re.compile(r"\b(?:still|remains?|stays?)\b", re.IGNORECASE)
_QUOTED = re.compile(r'["“][^"”]*["”]')


Words = Callable[[], list[str]]


def prove(store: Store, plans: Sequence[Plan], bad_builds: Iterable[str] = ()) -> Proof:
    """`bad_builds` are the markers or hashes of builds that are known to be wrong."""
    read: Read = lru_cache(64)(store.screen)
    found = list(passes(store, plans))

    @cache
    def words() -> list[str]:
        trees = dict.fromkeys((tree, one.app) for one in found for tree in one.run_trees)
        elements = (one for tree in trees if (screen := read(*tree)) for one in screen.elements)
        texts = (
            text for one in elements if one.visible for text in (one.text, one.label, one.hint)
        )
        return list(dict.fromkeys(filter(None, texts)))

    detected = 0
    survivors: list[Survivor] = []
    unproven: list[Remark] = []
    unscored: list[Remark] = []
    for one in found:
        screens = one.screens(one.trees, read)
        if one.trees and isinstance(one.check, InFront | Logged):
            unscored.append(one.remark("The device decides it, not a screen."))
        elif reason := _unproven(one, screens):
            unproven.append(one.remark(reason))
        else:
            idle = list(_no_effect(one, read))
            if reason := _meant_to_stay(one, idle[0]) if idle and _survives(one, idle[0]) else "":
                unscored.append(one.remark(reason))
            planted = [
                *plants(one.check, screens, one.others, one.plan.locale),
                *_misspelt(one, screens, words),
                *(() if reason else idle),
            ]
            through = _let_through(one, planted)
            detected += len({plant.defect for plant in planted}) - len(through)
            survivors += through
    builds = tuple(bad_build(store, plans, name) for name in bad_builds)
    total = detected + len(survivors)
    return Proof(detected, total, tuple(survivors), tuple(unproven), tuple(unscored), builds)


def _unproven(one: Pass, screens: list[Screen]) -> str:
    if not one.trees:
        return "It has not passed in any stored run of the scenario as it stands. Run it."
    if not screens:
        return "The screens that it passed on are no longer stored. Run it again."
    if not judge(one.check, screens, one.plan.locale).holds:
        return "It is red on the clean screen, as a check on a secret is once that is masked."
    return ""


def _survives(one: Pass, plant: Plant) -> bool:
    checks = filter(None, (one.check, plant.partner))
    return all(judge(check, plant.screens, one.plan.locale).holds for check in checks)


def _let_through(one: Pass, planted: list[Plant]) -> list[Survivor]:
    through: dict[Defect, Survivor] = {}
    for plant in planted:
        if plant.defect not in through and _survives(one, plant):
            remark = one.remark(": ".join(filter(None, (plant.defect, plant.what))))
            through[plant.defect] = Survivor(
                **structs.asdict(remark), defect=plant.defect, advice=advice(one.check, plant)
            )
    return list(through.values())


def _misspelt(one: Pass, screens: list[Screen], words: Words) -> Iterator[Plant]:
    target = forbids(one.check)
    if target and target.name and not target.by_id and (spelt := near_miss(target.name, words())):
        planted = showing(screens[-1], structs.replace(target, name=spelt))
        yield Plant(Defect.NEAR_MISS, [planted], f'"{spelt}"')


def _no_effect(one: Pass, read: Read) -> Iterator[Plant]:
    """The screen as it was before the last action. The first launch has none."""
    screens = one.screens(one.before, read)
    if screens and one.action and not isinstance(one.check, Never):
        refusal = judge(one.check, screens, one.plan.locale).refusal
        if refusal and refusal.why is Why.OFF_SCREEN:
            screens = [unrolled(screen) for screen in screens]
        if isinstance(one.action.step, _SUBMITS):
            entered = (planned.bound() for planned in one.plan.steps)
            typed = [step.text or "" for step in entered if isinstance(step, _ENTERS)]
            screens = without_leftovers(one.check, screens, screens[-1], typed) or screens
        yield Plant(Defect.NO_EFFECT, screens, f'it was true before "{one.action.text()}"')


def _meant_to_stay(one: Pass, plant: Plant) -> str:
    """Why a check that was already true is right to have been."""
    if one.action and isinstance(one.action.step, _ORDEALS):
        return f'It is meant to stay true over "{one.action.text()}".'
    if _STILL.search(_QUOTED.sub("", one.line)):
        return "It says that it is meant to stay true."
    if forbids(one.check) and any(not _holds(other, plant, one) for other in one.others):
        return "It is meant to stay true, and a check beside it shows that the action took effect."
    return ""


def _holds(check: Check, plant: Plant, one: Pass) -> bool:
    return isinstance(check, InFront | Logged) or judge(check, plant.screens, one.plan.locale).holds
