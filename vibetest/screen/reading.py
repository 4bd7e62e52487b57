"""A label's value, chosen without knowing the one that is expected."""

import re
from enum import IntEnum

from msgspec import Struct

from vibetest.model.screen import Element, Screen
from vibetest.model.targets import Role, Target
from vibetest.screen.geometry import gaps, same_row
from vibetest.screen.labels import controls_for, is_aside, words_of
from vibetest.screen.matching import Match
from vibetest.screen.neighbours import is_a_value, text_beside, value_near, whole_amount
from vibetest.screen.radios import options_under
from vibetest.screen.refusals import ambiguous, called, missing, out_of_sight, refuse
from vibetest.screen.results import Refusal, Why
from vibetest.screen.selection import by_sight, candidates, narrowed, reading_on
from vibetest.screen.sight import sight
from vibetest.screen.tables import in_cell
from vibetest.screen.tree import INPUTS, Tree, drawn_inside, tree_of
from vibetest.screen.words import (
    Fit,
    bare,
    has_digits,
    has_words,
    lines_of,
    name_form,
    parts_of,
    runs_named,
)

_MOST_RIVALS = 20
_NUMBER_FIRST = re.compile(r"[-+(]?[^\w\s]?\d")


class Claim(IntEnum):
    """How good a label's claim to its value is. Only the best claims can tie."""

    SOUND = 0
    WEAK = 1
    """A heading's or a button's, to what merely lies near it."""
    NONE = 2


class Reading(Struct, frozen=True):
    text: str
    source: Element
    """What draws the value."""
    claim: Claim = Claim.SOUND


def value_of(target: Target, screen: Screen) -> str | Refusal:
    tree = tree_of(screen)
    reading = read_value(tree, target)
    if isinstance(reading, Refusal):
        return reading
    return masked(target) if reading.source.masked else reading.text


def masked(target: Target) -> Refusal:
    return refuse(Why.UNSUITABLE, f"{called(target)} is masked, so its text can't be read.")


def read_value(tree: Tree, target: Target) -> Reading | Refusal:
    target = reading_on(tree, target)
    matches = candidates(tree, target) or _run_together(tree, target)
    if not matches:
        return missing(tree, target)
    readings: dict[int, Reading | None] = {}
    seen = by_sight(tree)

    def read(match: Match) -> Reading | None:
        if match.element.index not in readings:
            readings[match.element.index] = _reading(tree, match, target)
        return readings[match.element.index]

    def rank(match: Match) -> tuple[int, ...]:
        *hidden, fit = seen(match)
        reading = None if hidden[0] else read(match)
        return *hidden, reading.claim if reading else Claim.NONE, fit is Fit.VALUE

    if len(matches) > _MOST_RIVALS and not (target.anchor or target.ordinal):
        # Two sound claims already make a tie, so the rest of a long list needn't be read.
        sound = (reading for one in matches if not any(rank(one)) and (reading := read(one)))
        first = next(sound, None)
        if first and any(other.source is not first.source for other in sound):
            return ambiguous(tree, target, [one.element for one in matches])
    best = narrowed(tree, target, matches, rank)
    if isinstance(best, Refusal):
        return _cell(tree, target) or best
    best = best if sight(tree, best[0].element).in_play else best[:1]
    values = {reading.source.index: reading for reading in map(read, best) if reading}
    label = best[0].element
    if len(values) > 1:
        return ambiguous(tree, target, [one.element for one in best])
    for reading in values.values():
        return out_of_sight(tree, target, reading.source) or reading
    return out_of_sight(tree, target, label) or _no_value(tree, target, label)


def _cell(tree: Tree, target: Target) -> Reading | Refusal | None:
    """Its one input, else all its words."""
    parts = in_cell(tree, target)
    inputs = [one for one in parts if one.role in INPUTS or one.checked is not None]
    indexes = {one.index for one in parts}
    parts = inputs or [one for one in parts if one.text and one.parent not in indexes]
    if not parts or len(inputs) > 1:
        return None
    text = " ".join(_own(tree, one).text for one in parts)
    return out_of_sight(tree, target, parts[0]) or Reading(text, parts[0])


def _no_value(tree: Tree, target: Target, label: Element) -> Refusal:
    if label.role is Role.FIELD:
        message = f"{called(target)} is the text in a field, which may be its hint or its value."
        return refuse(Why.UNSUITABLE, f"{message} Name the field by its label or its id.")
    # Android leaves out what is beyond a list's edge, so a scroll may bring the value in.
    why = Why.MISSING if tree.scroller_of(label) else Why.UNSUITABLE
    return refuse(why, f"{called(target)} has no value in it, beside it or below it.")


def _run_together(tree: Tree, target: Target) -> list[Match]:
    """Texts such as "Total $5", where only a space parts the label from its number."""
    name = name_form(target.name)
    if not name or target.by_id:
        return []
    return [
        Match(one, tree.control_of(one), Fit.PART, words)
        for one in tree.mentioning(name)
        if one.role is not Role.FIELD and _after_name(words := words_of(tree, one), name, one.kind)
    ]


def _after_name(words: str, name: str, kind: str = "") -> str:
    """The number that follows it, or any words where a page draws the two differently."""
    for part, _ in parts_of(words, merged=False):
        head, rest = part[: len(name) + 1], part[len(name) + 1 :]
        is_value = kind == "#pair" or _NUMBER_FIRST.match(rest)
        if head.endswith(" ") and name_form(head) == name and is_value:
            return rest
    return ""


def _reading(tree: Tree, match: Match, target: Target) -> Reading | None:
    element, control = match.element, match.control
    name = "" if target.by_id else name_form(target.name)
    if control and control.role in INPUTS:
        own = _own(tree, control)
        by_its_value = match.words == own.text and name not in map(
            name_form, (control.label, control.hint)
        )
        if control.masked and control.may_be_hint and control.hint:
            return None
        if not (name and by_its_value):
            is_part = element is not control and not control.text
            return Reading(own.text.removeprefix(f"{match.words} "), control) if is_part else own
        rest = _rest(match.words, name, merged=True) if control.role is not Role.FIELD else ""
        return Reading(rest, control) if rest else None
    if not name:
        return _own(tree, element)
    if rest := _rest(match.words, name, merged=match.words == element.label):
        is_drawn = match.words == element.text
        is_listed = ":" not in match.words and (is_drawn or re.search("[|•·]", match.words))
        if is_listed and is_a_value(tree, element):
            return None
        return Reading(rest, element, Claim.WEAK if is_listed else Claim.SOUND)
    if rest := _after_name(match.words, name, element.kind):
        return Reading(rest, element)
    if match.words != element.text:
        own = _own(tree, element)
        if name_form(bare(own.text)) not in ("", name) and own.text != lines_of(element.label):
            rest = _rest(own.text, name, merged=False) or _after_name(own.text, name)
            return Reading(rest or own.text, own.source)
    return _nearby(tree, match)


def _own(tree: Tree, element: Element) -> Reading:
    if element.checked is not None:
        return Reading("on" if element.checked else "off", element)
    if element.role is Role.FIELD or element.text.strip():
        return Reading(element.text, element)
    fields = [one for one in tree.inside(element) if one.role is Role.FIELD]
    if len(fields) == 1:
        return Reading(fields[0].text, fields[0])
    inside = " ".join(
        one.text
        for one in drawn_inside(tree, element)
        if one.parent is None or not tree.elements[one.parent].text
    )
    return Reading(inside or ("" if element.role in INPUTS else lines_of(element.label)), element)


def _rest(words: str, name: str, *, merged: bool) -> str:
    """What a merged label says besides the name: up to the next label, line or bullet."""
    parts = [part for part in parts_of(words, merged=merged) if bare(part[0])]
    first, last = next(runs_named(parts, name), (0, len(parts) - 1))
    after = parts[last + 1 :]
    if not after:
        is_pair = first == 1 == last and parts[0][1] in ("\n", ", ")
        return parts[0][0] if is_pair else ""
    if first and parts[first - 1][1] in (": ", "：") and parts[last][1] not in (": ", "："):
        return ""  # The name is itself the value of the label before it.
    rest = ""
    for (text, gap), (_, next_gap) in zip(after, [*after[1:], ("", "")], strict=True):
        rest += text
        if gap.strip() in ("", "|", "•", "·") or next_gap in (": ", "："):
            break
        rest += gap
    return rest


def _nearby(tree: Tree, match: Match) -> Reading | None:
    label, control = match.element, match.control
    beside = text_beside(tree, label)
    inputs = controls_for(tree, label, lambda one: one.role in (Role.FIELD, Role.PICKER))
    if inputs and not (beside and _outbids(tree, match, beside, inputs[0])):
        return _own(tree, inputs[0]) if len(inputs) == 1 else None
    source = value_near(tree, label)
    if source and not control and (options := options_under(tree, label, source)):
        chosen = [text for text, radio in options if radio.checked]
        return Reading(words_of(tree, chosen[0]), chosen[0]) if len(chosen) == 1 else None
    dials = controls_for(
        tree, label, lambda one: one.role is Role.SLIDER or one.checked is not None
    )
    is_subtitle = source and 2 * gaps(source.rect, label.rect)[1] < label.rect.height
    if len(dials) == 1 and not (
        is_subtitle and (source is beside or same_row(dials[0].rect, label.rect))
    ):
        return _own(tree, dials[0])
    if source is None or (source is not beside and is_a_value(tree, label)):
        return None
    is_weak = label.role in (Role.HEADING, Role.IMAGE) or (
        control is not None and not tree.within(source, control)
    )
    return Reading(whole_amount(tree, source), source, Claim.WEAK if is_weak else Claim.SOUND)


def _outbids(tree: Tree, match: Match, beside: Element, field: Element) -> bool:
    """Whether the text beside a label is its value, so that the field below is something else."""
    words = words_of(tree, beside)
    if same_row(field.rect, match.element.rect) or is_aside(words) or words.endswith("?"):
        return False
    guessed = field.text if field.may_be_hint and not field.masked else ""
    names = [field.label, field.hint, guessed, *(one.text for one in drawn_inside(tree, field))]
    is_its_own = any(names) and not any(has_words(name, name_form(match.words)) for name in names)
    return (is_its_own or field.role is Role.PICKER) and not _is_a_link(tree, beside, match.control)


def _is_a_link(tree: Tree, text: Element, row: Element | None) -> bool:
    """Such as "Forgot it?" beside the label of a password."""
    control = tree.control_of(text)
    return control is not None and control is not row and not has_digits(words_of(tree, text))
