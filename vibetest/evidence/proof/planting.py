"""The defects that each kind of check ought to catch."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from msgspec import Struct

from vibetest.evidence.proof.editing import changed, reworded, showing, without
from vibetest.evidence.proof.numbers import off_by_one, sign_flipped
from vibetest.evidence.proof.results import Defect
from vibetest.model import checks as c
from vibetest.model.screen import Element, Screen
from vibetest.model.targets import Role, Target
from vibetest.model.values import parse_number
from vibetest.screen import Refusal, judge
from vibetest.screen.geometry import gaps
from vibetest.screen.labels import controls_for
from vibetest.screen.properties import state_of
from vibetest.screen.reading import Reading, read_value
from vibetest.screen.seeing import sightings
from vibetest.screen.selection import reading_on
from vibetest.screen.sight import shows
from vibetest.screen.tree import INPUTS, TOGGLES, tree_of
from vibetest.screen.words import has_digits, lines_of

PARTIAL = (c.Comparison.CONTAINS, c.Comparison.STARTS_WITH, c.Comparison.ENDS_WITH)
_OTHER_WORDS = "Qzx"


class Plant(Struct, frozen=True):
    """One way of planting a defect. A defect is detected only if every way of planting it is."""

    defect: Defect
    screens: Sequence[Screen]
    what: str = ""
    partner: c.Check | None = None
    """Another check that the same defect touches, and that may be the one to catch it."""


def plants(
    check: c.Check, screens: Sequence[Screen], others: Sequence[c.Check], locale: str
) -> Iterator[Plant]:
    """`others` are the checks that were made on the same screen."""
    match check:
        case c.HasValue():
            yield from _on_value(check, screens[-1], others, locale)
        case c.HasState():
            yield from _on_state(check, screens[-1])
        case c.Count():
            yield from _on_count(check, screens, locale)
        case c.InOrder():
            yield from _on_order(check, screens, locale)
        case c.See() | c.Toast() | c.Never() if forbidden := forbids(check):
            yield Plant(Defect.FORBIDDEN, [*screens[:-1], showing(screens[-1], forbidden)])
        case c.See():
            yield from _on_words(check.target, screens, locale)
        case c.Toast():
            yield from _on_words(_toast(check), screens, locale)


def forbids(check: c.Check) -> Target | None:
    """What an absence says must not show."""
    if isinstance(check, c.Never):
        return Target(check.expected.text, quoted=True)
    if isinstance(check, c.Toast) and check.negated:
        return _toast(check)
    return check.target if isinstance(check, c.See) and check.negated else None


def _toast(check: c.Toast) -> Target:
    return Target(check.expected.text, quoted=check.expected.quoted, role=Role.TOAST)


def _on_value(
    check: c.HasValue, screen: Screen, others: Sequence[c.Check], locale: str
) -> Iterator[Plant]:
    reading = read_value(tree_of(screen), check.target)
    if isinstance(reading, Refusal):
        return
    text, wanted = lines_of(reading.text), check.expected.text

    def reads(defect: Defect, new: str) -> Plant:
        return Plant(defect, [_with_value(screen, reading, new)], f'"{new}" for "{text}"')

    yield Plant(Defect.GONE, [without(screen, [reading.source])])
    is_numeric = has_digits(wanted) and (not check.negated or parse_number(wanted, locale))
    if is_numeric:
        about = wanted if check.comparison in PARTIAL else None
        for wrong in off_by_one(text, about, spare_decimal=check.tolerance is not None):
            yield reads(Defect.DIGIT, wrong)
        if flipped := sign_flipped(text, locale):
            yield reads(Defect.SIGN, flipped)
    if check.negated and check.comparison in (c.Comparison.EQUALS, *PARTIAL):
        yield reads(Defect.FORBIDDEN, wanted)
    elif not check.negated and not is_numeric:
        yield reads(Defect.WORDS, _OTHER_WORDS)
    if not check.negated or is_numeric:
        yield from _swapped(screen, reading, others, locale)


def _with_value(screen: Screen, reading: Reading, new: str) -> Screen:
    source = reading.source
    if source.checked is not None and reading.text in ("on", "off"):
        return changed(screen, [source], checked=not source.checked)
    return reworded(screen, source, lines_of(reading.text), new)


def _swapped(
    screen: Screen, reading: Reading, others: Sequence[c.Check], locale: str
) -> Iterator[Plant]:
    """With the nearest other value that is checked, or else with the nearest other number."""
    tree, number = tree_of(screen), parse_number(reading.text, locale)
    checked: list[tuple[c.Check | None, Reading | Refusal]] = [
        (one, read_value(tree, one.target)) for one in others if isinstance(one, c.HasValue)
    ]
    loose = [(None, Reading(one.text, one)) for one in tree.worded if number and shows(tree, one)]

    def differs(other: Reading) -> bool:
        its = parse_number(other.text, locale)
        if other.source is reading.source or (its is None) != (number is None):
            return False
        return its.value != number.value if its and number else other.text != reading.text

    for group in (checked, loose):
        pairs = [(check, one) for check, one in group if isinstance(one, Reading) and differs(one)]
        if pairs:
            partner, other = min(
                pairs, key=lambda pair: sum(gaps(pair[1].source.rect, reading.source.rect))
            )
            swapped = _with_value(_with_value(screen, reading, other.text), other, reading.text)
            yield Plant(Defect.SWAP, [swapped], f'"{other.text}" for "{reading.text}"', partner)
            return


def _on_state(check: c.HasState, screen: Screen) -> Iterator[Plant]:
    tree = tree_of(screen)
    found = state_of(tree, reading_on(tree, check.target), check.state)
    if isinstance(found, Refusal):
        return
    is_so, element = found
    control = tree.control_of(element) or element
    labelled = controls_for(tree, element, lambda one: one.role in INPUTS | TOGGLES)
    parts = [*(one for one in tree.lineage(element) if tree.within(one, control)), *labelled]
    parts += tree.inside(control)
    # A container can make what it holds disabled or selected, so undoing either reaches up to it.
    with_holders = [*parts, *tree.lineage(control)]
    if check.state is c.State.EMPTY:
        label = element.label if element.text else ""
        cleared = without(screen, tree.children[element.index])
        flipped = changed(cleared, [element], text=_OTHER_WORDS if is_so else "", label=label)
    elif check.state is c.State.ENABLED:
        flipped = changed(screen, parts if is_so else with_holders, enabled=not is_so)
    elif check.state is c.State.FOCUSED:
        flipped = changed(screen, parts, focused=not is_so)
    else:
        flipped = _toggled(screen, element, with_holders if is_so else parts, not is_so)
    yield Plant(Defect.STATE, [flipped])
    yield Plant(Defect.GONE, [without(screen, [control])])


def _toggled(screen: Screen, element: Element, parts: list[Element], on: bool) -> Screen:
    if element.checked is None and element.text.strip().casefold() in ("on", "off"):
        screen = changed(screen, [element], text="On" if on else "Off")
    screen = changed(screen, [one for one in parts if one.checked is not None], checked=on)
    return changed(screen, parts, selected=on)


def _found(screen: Screen, target: Target, locale: str) -> list[Element]:
    """What a count or an order takes for the target."""
    tree = tree_of(screen)
    matches = sightings(tree, target, locale, whole=True) or sightings(tree, target, locale)
    return [one.subject for one in matches]


def _everywhere(
    screens: Iterable[Screen],
    target: Target,
    locale: str,
    edit: Callable[[Screen, list[Element]], Screen],
) -> list[Screen]:
    """Edit the target wherever it is. Taking away a text may bare a label that repeats it."""
    edited = []
    for screen in screens:
        for _ in range(3):
            if found := [one.element for one in sightings(tree_of(screen), target, locale)]:
                screen = edit(screen, found)
        edited.append(screen)
    return edited


def _on_words(target: Target, screens: Sequence[Screen], locale: str) -> Iterator[Plant]:
    whole = Target(target.name, target.by_id, target.quoted, target.role, longer=target.longer)
    if target.role is Role.TOAST and target.name:
        whole = Target(target.name, quoted=target.quoted)
    yield Plant(Defect.GONE, _everywhere(screens, whole, locale, without))

    def miscount(screen: Screen, found: list[Element]) -> Screen:
        for one in found:
            old = lines_of(one.text or one.label)
            screen = reworded(screen, one, old, next(off_by_one(old, target.name), old))
        return screen

    if has_digits(target.name) and not target.by_id:
        yield Plant(Defect.DIGIT, _everywhere(screens, whole, locale, miscount))


def _on_count(check: c.Count, screens: Sequence[Screen], locale: str) -> Iterator[Plant]:
    yield Plant(Defect.EXTRA, [showing(screen, check.target) for screen in screens])
    before, fewer = judge(check, screens, locale).observed, list(screens)
    # The first of them may be in several snapshots of a sweep, and must go from each.
    for place, screen in enumerate(screens):
        first = min(
            _found(screen, check.target, locale), key=lambda one: one.rect.top, default=None
        )
        fewer[place] = without(screen, [first] if first else [])
        if judge(check, fewer, locale).observed != before:
            yield Plant(Defect.GONE, fewer)
            return


def _on_order(check: c.InOrder, screens: Sequence[Screen], locale: str) -> Iterator[Plant]:
    yield Plant(Defect.GONE, _everywhere(screens, check.targets[0], locale, without))
    if check.negated or len(check.targets) < 2:
        return
    swapped = []
    for screen in screens:
        pair = [(one, _found(screen, one, locale)) for one in check.targets[:2]]
        for (_, elements), (other, _) in zip(pair, pair[::-1], strict=True):
            inner = [part for one in elements for part in tree_of(screen).inside(one)]
            names = {"id": other.name} if other.by_id else {"text": other.name, "label": ""}
            screen = changed(without(screen, inner), elements, **names)
        swapped.append(screen)
    yield Plant(Defect.SWAP, swapped)
