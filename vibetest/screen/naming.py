"""From an element back to the words that a step would use for it."""

from collections.abc import Iterator

from msgspec import structs

from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Screen
from vibetest.model.targets import Relation, Role, Target
from vibetest.model.text import MASK
from vibetest.screen.geometry import gaps, reading_order, same_row
from vibetest.screen.labels import captions_near, controls_for, is_aside, words_of
from vibetest.screen.locating import select
from vibetest.screen.refusals import short_id
from vibetest.screen.results import Entry, Purpose, Refusal
from vibetest.screen.sight import shows
from vibetest.screen.tree import CONTROLS, INPUTS, TOGGLES, Tree, shown_words, tree_of
from vibetest.screen.words import bare, has_letters, lines_of, parts_of

_SAID_ROLES = CONTROLS | {Role.HEADING, Role.IMAGE}
_MOST_ORDINAL = 20
_LONGEST = 60


def target_for(tree: Tree, element: Element) -> Target | None:
    """The simplest target that leads back to this element, or to the control that it is part of."""
    subject = tree.control_of(element) or element
    purpose = Purpose.TOUCH if tree.is_control(subject) else Purpose.READ
    for target in _targets(tree, element, subject):
        match = select(tree, target, purpose)
        if not isinstance(match, Refusal) and match.subject is subject:
            return target
    return None


def outline(screen: Screen) -> list[Entry]:
    """Each control and text that shows, in reading order. A row's other texts are its value."""
    tree = tree_of(screen)
    subjects = [one for one in tree.controls_in_view if _stands_alone(tree, one)]
    subjects += [one for one in tree.worded if not tree.control_of(one) and shown_words(tree, one)]
    entries = []
    for one in reading_order([one for one in subjects if shows(tree, one)], lambda one: one.rect):
        target = target_for(tree, one)
        as_seen = structs.replace(one, role=tree.role_of(one))
        value = _value(tree, one, target)
        if target or (value.isprintable() and not any(map(tree.is_control, tree.inside(one)))):
            entries.append(Entry(as_seen, target, value))
    return entries


def _stands_alone(tree: Tree, control: Element) -> bool:
    """A backdrop is not listed, since its texts are."""
    inside = [one for one in tree.inside(control) if one.text or one.label]
    return not inside or bool(control.text or control.label or _parts(tree, control))


def _parts(tree: Tree, control: Element) -> list[Element]:
    inside = (one for one in tree.inside(control) if one.text or one.label)
    return [one for one in inside if tree.control_of(one) is control and shows(tree, one)]


def _value(tree: Tree, element: Element, target: Target | None) -> str:
    if element.checked is not None:
        return "on" if element.checked else "off"
    if element.role is Role.FIELD:
        return MASK if element.masked and element.text else element.text
    parts = [element, *(_parts(tree, element) if tree.is_control(element) else ())]
    drawn = [one for one in parts if one.text] or parts
    lines = (line for one in drawn for line in lines_of(words_of(tree, one)).split("\n"))
    name = target.name if target else ""
    return " · ".join(dict.fromkeys(line for line in lines if line and _tidy(line) != name))


def _targets(tree: Tree, element: Element, subject: Element) -> Iterator[Target]:
    names = list(dict.fromkeys(filter(None, map(_tidy, _names(tree, element, subject)))))[:4]
    role = tree.role_of(subject)
    said = role if role in _SAID_ROLES else Role.BUTTON if subject.clickable else Role.TEXT
    by_name = [Target(name, quoted=True) for name in names]
    yield from by_name
    yield from (Target(name, quoted=True, role=said) for name in names[:1])
    by_id = [Target(short_id(subject), by_id=True, quoted=True)] if subject.id else []
    yield from () if names else by_id
    base = by_name[0] if names else (by_id or [Target(role=said)])[0]
    if not (names or subject.id or tree.is_control(subject)):
        return
    yield from () if names else [base]
    for relation, anchor in _anchors(tree, subject):
        if anchor.name not in names:
            yield structs.replace(base, relation=relation, anchor=anchor)
    yield from by_id if names else ()
    yield from (structs.replace(base, ordinal=nth + 1) for nth in range(_MOST_ORDINAL))


def _names(tree: Tree, element: Element, subject: Element) -> Iterator[str]:
    """What is drawn comes first. A field's or a picker's value is never its name."""
    parts = [element, subject, *(_parts(tree, subject) if tree.is_control(subject) else ())]
    labels = _labels(tree, subject) if subject.role in INPUTS | TOGGLES else []
    if subject.role in INPUTS or labels:
        parts = [one for one in parts if one is not subject and subject.role is not Role.PICKER]
    names = [*labels, *(one.text for one in parts)]
    spoken = [subject.label, subject.hint, *(one.label for one in parts)]
    if tree.platform is Platform.IOS and subject.role not in INPUTS:
        names.insert(0, subject.label)  # Its text is its value.
    for words in sorted(
        names + spoken, key=lambda words: (not has_letters(words), _is_prose(words))
    ):
        lines = sorted(lines_of(words).split("\n"), key=lambda line: not has_letters(line))
        if len(lines[0]) > _LONGEST:
            yield parts_of(lines[0], merged=True)[0][0]
        yield lines[0]


def _labels(tree: Tree, control: Element) -> list[str]:
    def is_same(one: Element) -> bool:
        return one.role is control.role

    near = sorted(captions_near(tree, control), key=lambda one: gaps(one.rect, control.rect)[1])
    return [
        words
        for one in near
        if not is_aside(words := words_of(tree, one))
        and controls_for(tree, one, is_same) == [control]
    ][:1]


def _is_prose(words: str) -> bool:
    return len(words) > _LONGEST or (words.endswith(".") and words.count(" ") > 3)


def _tidy(name: str) -> str:
    """Without icons, or a label's colon. A glyph from an icon font is no name at all."""
    name = " ".join(name.split())
    tidy = (bare(name) if name[-1:] not in ".?!" else name).rstrip(" :：*") or name
    return tidy if tidy.isprintable() else bare(tidy).strip(", ")


def _anchors(tree: Tree, subject: Element) -> Iterator[tuple[Relation, Target]]:
    box = subject.rect
    texts = [one for one in captions_near(tree, subject) if has_letters(words_of(tree, one))]
    texts.sort(key=lambda one: (not same_row(one.rect, box), sum(gaps(one.rect, box))))
    rows = [one for one in tree.lineage(subject) if one is not subject and one.label][:1]
    for one in [*rows, *texts[:3]]:
        name = _tidy(lines_of(words_of(tree, one)).partition("\n")[0])
        if 0 < len(name) <= _LONGEST:
            under = one.rect.top < box.top and not same_row(one.rect, box)
            yield Relation.BELOW if under else Relation.NEXT_TO, Target(name, quoted=True)
