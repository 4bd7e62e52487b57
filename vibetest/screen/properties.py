"""Checks on one thing: its value or its state. If it can't be found they fail, negated or not."""

from collections.abc import Callable
from typing import TypeVar

from vibetest.model.checks import Comparison, HasState, HasValue, State
from vibetest.model.screen import Element
from vibetest.model.targets import Target
from vibetest.model.values import Incomparable, as_number, compare, numbers_in, plain
from vibetest.screen.labels import controls_for
from vibetest.screen.locating import select
from vibetest.screen.outcomes import decided, expectation, refused
from vibetest.screen.reading import masked, read_value
from vibetest.screen.refusals import called, out_of_sight, refuse, short
from vibetest.screen.results import Judgement, Purpose, Refusal, Why
from vibetest.screen.selection import by_control, candidates, choose, reading_on
from vibetest.screen.sight import sight
from vibetest.screen.states import is_focused, is_on, is_selected
from vibetest.screen.tree import INPUTS, TOGGLES, Tree
from vibetest.screen.words import fold

T = TypeVar("T")
_OPPOSITES = {State.ENABLED: "disabled", State.ON: "off"}


def has_value(check: HasValue, trees: list[Tree], locale: str) -> Judgement:
    expected = expectation(check)
    tree, reading = _latest(trees, lambda tree: read_value(tree, check.target))
    if isinstance(reading, Refusal):
        return refused(expected, reading)
    if reading.source.masked:
        return refused(expected, masked(check.target))
    observed = plain(reading.text)
    rect = sight(tree, reading.source).rect if tree is trees[-1] else None
    said = f"{called(check.target)} is " + (f'"{short(observed, 200)}"' if observed else "empty")
    is_sum = check.comparison is Comparison.EQUALS and as_number(check.expected, locale)
    if is_sum and not numbers_in(observed, locale):
        return decided(False, expected, observed, f"{said}, which is not a number.", rect)
    try:
        same = compare(
            observed, check.comparison, check.expected, check.upper, check.tolerance, locale
        )
    except Incomparable as reason:
        message = f"{said}, which can't be compared with {check.expected}: {reason}."
        return decided(False, expected, observed, message, rect)
    return decided(same != check.negated, expected, observed, f"{said}.", rect)


def has_state(check: HasState, trees: list[Tree]) -> Judgement:
    words = {True: check.state.value, False: _OPPOSITES.get(check.state, f"not {check.state}")}
    expected = words[not check.negated]
    tree, found = _latest(
        trees, lambda tree: state_of(tree, reading_on(tree, check.target), check.state)
    )
    if isinstance(found, Refusal):
        return refused(expected, found)
    is_so, element = found
    rect = sight(tree, element).rect if tree is trees[-1] else None
    message = f"{called(check.target)} is {words[is_so]}."
    return decided(is_so != check.negated, expected, words[is_so], message, rect)


def _latest(trees: list[Tree], read: Callable[[Tree], T | Refusal]) -> tuple[Tree, T | Refusal]:
    answers = [(tree, read(tree)) for tree in reversed(trees)]
    return next((pair for pair in answers if not isinstance(pair[1], Refusal)), answers[0])


def state_of(tree: Tree, target: Target, state: State) -> tuple[bool, Element] | Refusal:
    """Whether the target is in this state, and the element that says so."""
    if state is State.EMPTY:
        reading = read_value(tree, target)
        return (
            reading if isinstance(reading, Refusal) else (not plain(reading.text), reading.source)
        )
    if state is State.ON:
        return _switched(tree, target)
    rank = by_control(tree)
    match = choose(tree, target, candidates(tree, target), rank)
    if isinstance(match, Refusal):
        return match
    element = match.element
    if unseen := out_of_sight(tree, target, element):
        return unseen
    if state is State.SELECTED:
        return is_selected(tree, element), element
    if state is State.FOCUSED:
        focused = is_focused(tree, element)
        unsaid = f"the screen doesn't say whether {called(target)} has the focus."
        return refuse(Why.UNSUITABLE, unsaid) if focused is None else (focused, element)
    labelled = controls_for(tree, element, lambda one: one.role in INPUTS | TOGGLES)
    parts = [element, *(labelled if len(labelled) == 1 and not match.control else ())]
    return all(tree.is_enabled(one) for one in parts), element


def _switched(tree: Tree, target: Target) -> tuple[bool, Element] | Refusal:
    """A switch's state, or else a row's "On" or "Off"."""
    match = select(tree, target, Purpose.TOGGLE)
    if not isinstance(match, Refusal):
        if unseen := out_of_sight(tree, target, match.element):
            return unseen
        if (on := is_on(tree, match.element)) is not None:
            return on, match.element
    reading = read_value(tree, target)
    if not isinstance(reading, Refusal) and fold(reading.text) in ("on", "off"):
        return fold(reading.text) == "on", reading.source
    chosen = state_of(tree, target, State.SELECTED)
    if not isinstance(chosen, Refusal) and chosen[0]:
        return chosen  # A button drawn as a checkbox says so only by being selected.
    if isinstance(match, Refusal):
        return match
    return refuse(Why.UNSUITABLE, f"the screen doesn't say whether {called(target)} is on or off.")
