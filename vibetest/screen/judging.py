"""The one judge: runs, `explain` and `prove` all come here."""

from collections.abc import Sequence

from vibetest.model.checks import Check, Count, HasState, HasValue, InOrder, Never, See, Toast
from vibetest.model.failures import Failure, FailureType
from vibetest.model.screen import Screen
from vibetest.model.values import Incomparable
from vibetest.screen import presence, properties
from vibetest.screen.results import Judgement
from vibetest.screen.tree import Tree, tree_of


def judge(check: Check, screens: Sequence[Screen], locale: str = "en_US") -> Judgement:
    """`screens` is one snapshot, or the overlapping snapshots of a sweep from its start."""
    trees = [tree_of(screen) for screen in screens]
    try:
        return _judge(check, trees, locale)
    except Incomparable as reason:
        failure = Failure(FailureType.INVALID_STEP, f"This can't be judged: {reason}.")
        return Judgement(False, "", "", failure=failure)


def _judge(check: Check, trees: list[Tree], locale: str) -> Judgement:
    if not trees:
        raise Incomparable("there is no screen")
    match check:
        case See():
            return presence.see(check, trees, locale)
        case Never():
            return presence.never(check, trees, locale)
        case Toast():
            return presence.toast(check, trees, locale)
        case Count():
            return presence.count(check, trees, locale)
        case InOrder():
            return presence.in_order(check, trees, locale)
        case HasValue():
            return properties.has_value(check, trees, locale)
        case HasState():
            return properties.has_state(check, trees)
    raise Incomparable("it is not about the screen")
