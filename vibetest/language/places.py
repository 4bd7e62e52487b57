"""Where a step says that its target is: `in the list`, `at the top right`, `on the Cart screen`.

A place that a screen can show narrows the target. Any other may be left out of an action, whose
target must be the only one of its name, but never out of a check.
"""

from msgspec import Struct
from msgspec.structs import replace

from vibetest.language.asides import check_aside
from vibetest.language.names import Use, is_capitalised
from vibetest.language.phrase import LOOSE_ROLES, sides
from vibetest.language.refusals import Ambiguous, Misfit
from vibetest.language.targets import narrowed, read_target
from vibetest.language.tokens import Token, keys, written
from vibetest.language.words import guards, synonyms
from vibetest.model import checks as c
from vibetest.model import steps as s
from vibetest.model.targets import Relation, Role, Side, Target

_MOST_WORDS = 8
_EDGES = (("the", "top", "of", "the"), ("the", "bottom", "of", "the"))
_ANY_LIST, _ANY_DIALOG = Target(role=Role.LIST), Target(role=Role.DIALOG)


class Place(Struct, frozen=True):
    """With neither a holder nor a side, it is the whole screen."""

    holder: Target | None = None
    sides: tuple[Side, ...] = ()


IN_A_DIALOG = Place(_ANY_DIALOG)


def is_place(words: list[Token]) -> bool:
    """Whether words that follow `in` or `on` are a part of the app, not a label with a value."""
    said = keys(words)
    listed = said in synonyms()["SIDE"] or said in synonyms()["ANYWHERE"]
    return listed or said[-1] in guards().places or said[:4] in _EDGES or _list_of(said)


def _list_of(said: tuple[str, ...]) -> bool:
    return said[:3] == ("the", "list", "of") and len(said) > 3


def read_place(text: str, words: list[Token], *, checks: bool) -> Place:
    said = keys(words)
    if side := synonyms()["SIDE"].get(said):
        return Place(sides=sides(side))
    if said in synonyms()["ANYWHERE"]:
        return Place()
    if _has_own_name(words):
        holder = read_target(text, words, Use.ANCHOR)
        if holder.kind not in LOOSE_ROLES or not holder.name:
            raise Misfit
        return Place(holder.target)
    check_place(words)
    described = _described_holder(text, words, checks)
    if checks and described is None:
        why = f"No check can tell that something is in “{written(text, words)}”."
        advice = (
            "Check a text that only that place has, on a line of its own, "
            'or name a neighbour: `I should see "Help" below "Account"`.'
        )
        raise Ambiguous(why, words[0].start, advice)
    return Place(described)


def _has_own_name(words: list[Token]) -> bool:
    """`the Billing section`, `the "Delete?" dialog`, `the Milk row`."""
    guard, last = guards(), words[-1].key
    quoted = any(word.inset for word in words)
    capital = any(is_capitalised(word) and word.key not in guard.places for word in words[:-1])
    holds = last in guard.containers or not is_place(words)
    return (holds and (quoted or capital)) or (quoted and last in guard.overlays)


def check_place(words: list[Token]) -> None:
    guard, last = guards(), words[-1].key
    alone = last in guard.lone_places or last in guard.overlays
    if not is_place(words) or len(words) > _MOST_WORDS or (len(words) == 1 and not alone):
        raise Misfit
    for word in words:
        if word.text in guard.vague or (word.text in guard.prepositions and word.text != "of"):
            raise Misfit
    check_aside([word for word in words if not (word.inset or is_capitalised(word))])


def _described_holder(text: str, words: list[Token], checks: bool) -> Target | None:
    """`the chores list`, `the confirmation dialog`, `the billing section`."""
    guard, said = guards(), keys(words)
    if _list_of(said):
        last, name = "list", words[3:]
    elif "of" in said:
        return None
    else:
        last, name = said[-1], words[said[0] in ("the", "a", "my") : -1]
    if last == "section" and name:
        return Target(written(text, name), role=Role.GROUP)
    if last in guard.lists:
        sort = _ANY_LIST
    elif last in guard.overlays and last != "sheet":
        sort = _ANY_DIALOG
    else:
        return None
    if all(word.key in guard.any_holder for word in name):
        return sort
    named = replace(sort, name=name[0].text if len(name) == 1 else written(text, name))
    if checks:
        return named
    # Only one dialog takes taps at a time. A list goes by its name where the screen gives it one.
    return sort if sort is _ANY_DIALOG else replace(sort, longer=(named,))


def put_in(place: Place, step: s.Step, text: str, words: list[Token]) -> s.Step:
    """The step, narrowed to the place that these words name."""
    if place == Place():
        return step
    if isinstance(step, c.InOrder):
        return replace(step, targets=tuple(_in(place, one, text, words) for one in step.targets))
    target: Target | None = getattr(step, "target", None)
    if target is None:
        if isinstance(step, c.Check | s.OnPlatform | s.Swipe | s.Scroll | s.Pinch | s.Type):
            why = f"This step can't be kept to “{written(text, words)}”."
            raise Ambiguous(why, words[0].start, "Leave the place out, or name what is there.")
        return step
    if isinstance(step, s.Drag):
        raise Misfit
    if isinstance(step, c.See) and step.negated and place.holder == _ANY_LIST:
        return step  # What is nowhere is in no list, and an emptied list may be gone.
    return replace(step, target=_in(place, target, text, words))


def _in(place: Place, target: Target, text: str, words: list[Token]) -> Target:
    """The readings that take the place for more of the name stay as they are."""
    whole = tuple(one for one in target.longer if written(text, words) in one.name)
    rest = replace(target, longer=tuple(one for one in target.longer if one not in whole))
    if place.holder:
        rest = narrowed(rest, Relation.IN, place.holder)
    elif target.sides:
        raise Misfit
    else:
        longer = tuple(replace(one, sides=place.sides) for one in rest.longer)
        rest = replace(rest, sides=place.sides, longer=longer)
    return replace(rest, longer=whole + rest.longer)
