"""Which field, switch or picker a piece of text is the label of."""

import re
from collections.abc import Callable
from itertools import takewhile

from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Rect
from vibetest.model.targets import Role
from vibetest.screen.geometry import encloses, gaps, is_right_of, is_under, same_row, span
from vibetest.screen.results import Why
from vibetest.screen.sight import sight
from vibetest.screen.tree import TOGGLES, Tree, once, shown_words
from vibetest.screen.words import has_letters

Wanted = Callable[[Element], bool]
_ASIDE = re.compile(r"\W*(optional|required|mandatory|on|off)\W*|\(.*\)|\d+ ?/ ?\d+|\*", re.I)
_NEAR_LINES = 5


def controls_for(tree: Tree, label: Element, wanted: Wanted) -> list[Element]:
    """The wanted controls that the label names. More than one is a tie."""
    control = tree.control_of(label)
    holder = control or label
    inner = [one for one in tree.inside(holder) if tree.is_control(one) and wanted(one)]
    if control and wanted(control):
        # SwiftUI makes the whole row a switch, though only the one inside it takes the tap.
        return [one for one in inner if one.role is control.role in TOGGLES][:1] or [control]
    if len(inner) == 1:
        return inner
    if column := _in_its_column(tree, label, wanted):
        return column
    near = _near(tree, label, lambda one: tree.is_control(one) and wanted(one))
    if over := [one for one in near if encloses(one.rect, label.rect) and one.role is Role.FIELD]:
        return over
    if not near or label.role is Role.IMAGE or (control and acts_alone(tree, control)):
        return []
    in_a_row = control is not None and control.clickable and control is not label
    below = [one for one in near if not in_a_row or tree.within(one, holder)]
    return _beside(tree, label, near) or _beneath(tree, label, below)


def _in_its_column(tree: Tree, title: Element, wanted: Wanted) -> list[Element]:
    """A column's title names its control in every row, as far as the next title."""
    row = tree.holder(title, Role.ITEM) if title.kind == "th" else None
    table = row and tree.holder(row, Role.LIST)
    if not (row and table) or len({one.column for one in tree.inside(row) if one.kind == "th"}) < 2:
        return []
    below = (one for one in tree.inside(table) if one.index > title.index)
    column = (one for one in below if one.column == title.column)
    cells = takewhile(lambda one: one.kind != "th", column)
    return [one for one in cells if tree.is_control(one) and wanted(one)]


def acts_alone(tree: Tree, control: Element) -> bool:
    """A button's words say what it does, and so label nothing around it."""
    is_guess = tree.platform is Platform.IOS and not control.clickable
    return tree.role_of(control) in (Role.BUTTON, Role.TAB, Role.FIELD) and not is_guess


def is_aside(text: str) -> bool:
    """A remark on a label, such as "optional" or "0/500", which is neither a label nor a value."""
    return _ASIDE.fullmatch(text.strip()) is not None


@once
def captions_near(tree: Tree, element: Element) -> list[Element]:
    """The texts around it, without icons, fields and what is inside fields."""
    return [
        one
        for one in _near(tree, element, lambda one: bool(one.text or one.label))
        if one.role not in (Role.IMAGE, Role.FIELD, Role.SLIDER)
        and shown_words(tree, one)
        and (one.text or not any(map(tree.is_control, tree.children[one.index])))
        and not ((control := tree.control_of(one)) and control.role is Role.FIELD)
    ]


def words_of(tree: Tree, element: Element) -> str:
    return "".join(shown_words(tree, element)[-1:]).strip()


def _near(tree: Tree, element: Element, keep: Wanted) -> list[Element]:
    """What lies within a few lines of it, in the same list and on the same side of any sheet."""
    is_buried = _is_buried(tree, element)
    return [
        one
        for one in _around(tree, element)
        if keep(one) and not tree.within(one, element) and _is_buried(tree, one) == is_buried
    ]


@once
def _around(tree: Tree, element: Element) -> list[Element]:
    box = element.rect
    reach = _NEAR_LINES * min(box.height, tree.screen.rect.height // 10)
    scroller, above = tree.scroller_of(element), {one.index for one in tree.lineage(element)}
    return [
        one
        for one in tree.level_with(box.top - reach, box.bottom + reach)
        if one.index not in above
        and one.layer == element.layer
        and tree.scroller_of(one) is scroller
        and one.rect.area
    ]


def _is_buried(tree: Tree, element: Element) -> bool:
    seen = sight(tree, element)
    return not seen.in_play and seen.why is not Why.OFF_SCREEN


def _rival_labels(tree: Tree, label: Element) -> list[Element]:
    return [
        one
        for one in captions_near(tree, label)
        if has_letters(words := words_of(tree, one)) and not is_aside(words)
    ]


def _beside(tree: Tree, label: Element, near: list[Element]) -> list[Element]:
    rivals = _rival_labels(tree, label)
    right, left = [], []
    for one in near:
        toggles = one.role in TOGGLES or one.role is Role.GROUP
        box = _with_subtitle(label.rect, rivals) if toggles else label.rect
        if not same_row(one.rect, box) or (toggles and _names_itself(one)):
            continue
        if one.rect.left >= label.rect.centre.x:
            right.append(one)
        elif toggles and one.rect.right <= label.rect.centre.x:
            left.append(one)
    sides = [
        min(right, key=lambda one: one.rect.left, default=None),
        max(left, key=lambda one: one.rect.right, default=None),
    ]
    clear = [one for one in sides if one and not _parted(label.rect, one.rect, rivals)]
    if len(clear) == 2 and tree.role_of(clear[1]) in (Role.CHECKBOX, Role.RADIO):
        return clear[1:]
    return clear[:1]


def _names_itself(toggle: Element) -> bool:
    return has_letters(toggle.text) and not is_aside(toggle.text)


def _with_subtitle(box: Rect, texts: list[Element]) -> Rect:
    """A switch is centred on its title and subtitle together, so may miss the title's line."""
    for one in texts:
        tight = is_under(one.rect, box) and 3 * gaps(one.rect, box)[1] < box.height
        if tight and one.rect.left == box.left and one.rect.height > 1.3 * box.height:
            return span([box, one.rect])
    return box


def _parted(a: Rect, b: Rect, texts: list[Element]) -> bool:
    """Whether another label stands between two things in a row."""
    first, second = sorted((a, b))
    return any(
        same_row(one.rect, a) and first.centre.x < one.rect.left < second.left for one in texts
    )


def _beneath(tree: Tree, label: Element, near: list[Element]) -> list[Element]:
    under = [one for one in near if is_under(one.rect, label.rect)]
    if not under:
        return []
    nearest = min(under, key=lambda one: one.rect.top)
    rivals = [one for one in _rival_labels(tree, label) if not tree.within(one, nearest)]
    between = [
        one
        for one in [*rivals, *_near(tree, label, tree.is_control)]
        if is_under(one.rect, label.rect) and is_under(nearest.rect, one.rect)
    ]
    if between and not (len(between) == 1 and _describes(tree, between[0], label)):
        return []
    last = (between or [label])[0].rect
    reach = 2 * min(last.height, nearest.rect.height)
    if nearest.role is Role.FIELD:
        reach = max(reach, min(3 * last.height, nearest.rect.height))  # It may be set in a card.
    if gaps(last, nearest.rect)[1] > reach:
        return []
    is_centred = label.rect.left - nearest.rect.left > label.rect.height
    if is_centred and (nearest.label or nearest.hint):
        return []  # A title, over a field with a name of its own.
    either_side = nearest.role in TOGGLES
    if (either_side and _names_itself(nearest)) or any(
        (
            is_right_of(nearest.rect, one.rect)
            or (either_side and is_right_of(one.rect, nearest.rect))
        )
        and not tree.is_control(one)
        for one in rivals
    ):
        return []  # It has a label in its own row, so this text is a heading.
    return [one for one in under if same_row(one.rect, nearest.rect)]


def _describes(tree: Tree, text: Element, label: Element) -> bool:
    """A sentence of help may come between a label and its field."""
    words = words_of(tree, text)
    is_sentence = len(words.split()) > 5 or words.endswith((".", "。"))
    is_close = gaps(text.rect, label.rect)[1] < label.rect.height
    return is_sentence and is_close and not tree.is_control(text)
