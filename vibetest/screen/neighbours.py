"""Which of the texts around a label is its value."""

import re

from vibetest.model.screen import Element
from vibetest.model.targets import Role
from vibetest.model.values import plain
from vibetest.screen.geometry import aligned, encloses, gaps, is_right_of, is_under, same_row, span
from vibetest.screen.labels import acts_alone, captions_near, words_of
from vibetest.screen.tree import Tree, drawn_inside, once
from vibetest.screen.words import bare, has_digits, reads_leftward

_MOST_LINES_DOWN = 1.5
_FIGURE = re.compile(r"[^\w\s(]?\d[\d.,]*(?: ?[^\w\s])?")


@once
def text_beside(tree: Tree, label: Element) -> Element | None:
    """The next text in its row."""
    if reads_leftward(words_of(tree, label)):
        texts = [one for one in _texts(tree, label) if is_right_of(label.rect, one.rect)]
        if texts:
            return max(texts, key=lambda one: one.rect.right)
    texts = [one for one in _texts(tree, label) if is_right_of(one.rect, label.rect)]
    first = min(texts, key=lambda one: (one.rect.left, one.rect.top), default=None)
    return first or _centred_figure(tree, label)


def _centred_figure(tree: Tree, title: Element) -> Element | None:
    """An amount is centred on a title and subtitle together, so may miss the title's line."""
    subtitle = text_below(tree, title)
    if subtitle is None:
        return None
    box = span([title.rect, subtitle.rect])
    figures = [
        one
        for one in _texts(tree, title)
        if one.rect.left >= box.right
        and one.rect.top < title.rect.bottom
        and 4 * abs(one.rect.centre.y - box.centre.y) < title.rect.height
        and _FIGURE.fullmatch(words_of(tree, one).lstrip("-−+"))
    ]
    return figures[0] if len(figures) == 1 else None


@once
def text_below(tree: Tree, label: Element) -> Element | None:
    indented = label.rect._replace(
        right=max(label.rect.right, label.rect.left + 3 * label.rect.height)
    )
    texts = [one for one in _texts(tree, label) if is_under(one.rect, indented)]
    first = min(texts, key=lambda one: one.rect.top, default=None)
    if first is None:
        return None
    text = min(
        (one for one in texts if same_row(one.rect, first.rect)), key=lambda one: one.rect.left
    )
    # A value that is drawn in pieces starts at the first of them.
    for one in sorted(_texts(tree, label), key=lambda one: -one.rect.left):
        is_sign = not any(map(str.isalnum, words_of(tree, one)))
        if (
            is_sign
            and is_right_of(text.rect, one.rect)
            and gaps(text.rect, one.rect)[0] < tree.sliver
        ):
            text = one
    gap = gaps((tree.control_of(text) or text).rect, label.rect)[1]
    is_close = gap <= _MOST_LINES_DOWN * max(label.rect.height, text.rect.height)
    return text if is_close or _are_a_card(tree, label, text) else None


def _are_a_card(tree: Tree, a: Element, b: Element) -> bool:
    """Whether some small box holds these two texts and no other."""
    card = tree.fork(a, b)[0]
    if card is None or 4 * card.rect.area > tree.screen.rect.area:
        return False
    return len(drawn_inside(tree, card)) == 2


def text_above(tree: Tree, label: Element) -> Element | None:
    """A large figure with the label as its caption, as on a dashboard."""
    box = label.rect
    texts = [one for one in _texts(tree, label) if is_under(box, one.rect)]
    text = max(texts, key=lambda one: one.rect.bottom, default=None)
    if text is None or not has_digits(words_of(tree, text)) or has_digits(words_of(tree, label)):
        return None
    is_figure = (text.rect.height > 1.15 * box.height and len(words_of(tree, text)) < 16) or (
        _are_a_card(tree, text, label) and _FIGURE.fullmatch(words_of(tree, text))
    )
    close = gaps(text.rect, box)[1] < box.height and aligned(text.rect, box)
    return text if is_figure and close else None


def is_a_value(tree: Tree, text: Element) -> bool:
    """Whether it is the value of a label that starts its row."""
    earlier = [one for one in _texts(tree, text) if is_right_of(text.rect, one.rect)]
    return len(earlier) == 1 and value_near(tree, earlier[0]) is text


@once
def value_near(tree: Tree, label: Element) -> Element | None:
    """The next text in its row, unless that is the next label of a grid; else the one below."""
    beside, below, above = (look(tree, label) for look in (text_beside, text_below, text_above))
    if above and below and gaps(below.rect, label.rect)[1] <= 2 * gaps(above.rect, label.rect)[1]:
        above = above if _boxed_apart(tree, label, above, below) else None
    stacked = above or below
    if beside and not (stacked and _is_next_column(tree, label, beside, stacked)):
        return beside
    if beside or above:
        return stacked
    return below if below and not _is_a_label(tree, below) else _rest_of_row(tree, label)


def _rest_of_row(tree: Tree, label: Element) -> Element | None:
    """A narrow page stacks a row's header over its one cell, and may align them apart."""
    if label.kind not in ("th", "dt") or label.parent is None:
        return None
    texts = drawn_inside(tree, tree.elements[label.parent])
    is_pair = len(texts) == 2 and texts[0] is label and texts[1].kind != label.kind
    return texts[1] if is_pair else None


def whole_amount(tree: Tree, source: Element) -> str:
    """A sign, a currency, the cents and a percent sign are often drawn as texts of their own."""
    text = words_of(tree, source)
    while text and (piece := text_beside(tree, source)):
        more, gap = words_of(tree, piece), piece.rect.left - source.rect.right
        leads = len(text) <= 2 and not any(map(str.isalnum, text))
        follows = text[-1].isdecimal() and re.fullmatch(r"[.,]\d+|[^\w\s]|[kKMB]", plain(more))
        if gap < source.rect.height and (leads or follows):
            text, source = text + more, piece
        elif _is_set_close(source, piece) and _FIGURE.fullmatch(text) and _FIGURE.fullmatch(more):
            return f"{text} {more}"  # Raised cents, or an old price and a new one.
        else:
            break
    return text


def sign_before(tree: Tree, figure: Element) -> str:
    """A minus that is a text of its own: not a stepper's button, nor the dash of a range."""
    sign = _just_before(tree, figure)
    if sign is None or tree.control_of(sign) is not tree.control_of(figure):
        return ""
    words = plain(words_of(tree, sign))
    if not re.fullmatch(r"-[^\w\s]?|[^\w\s]-?", words):
        return ""
    if "-" not in words:
        return sign_before(tree, sign)  # It may stand before the currency.
    start = _just_before(tree, sign)
    return "" if start and has_digits(words_of(tree, start)) else "-"


def _just_before(tree: Tree, text: Element) -> Element | None:
    near = [
        one
        for one in tree.level_with(text.rect.top, text.rect.bottom)
        if (one.text or one.label)
        and one.visible == text.visible
        and is_right_of(text.rect, one.rect)
        and 2 * gaps(text.rect, one.rect)[0] < text.rect.height
    ]
    return max(near, key=lambda one: one.rect.right, default=None)


def _is_set_close(text: Element, more: Element) -> bool:
    """Cells of a table touch as well, but are wider than their words."""
    is_snug = text.rect.width < 0.6 * text.rect.height * (len(text.text or text.label) + 1)
    return is_snug and 3 * (more.rect.left - text.rect.right) < text.rect.height


@once
def _texts(tree: Tree, label: Element) -> list[Element]:
    """A row's label has its value in that row, and no label takes one from another row."""
    control = tree.control_of(label)
    texts = [
        one
        for one in captions_near(tree, label)
        if bare(words := words_of(tree, one)) not in ("", ":", "：", ">")
        and words != "|"
        and one.kind != "s"  # A figure that is struck out.
        and tree.list_of(one) is tree.list_of(label)
    ]
    if control and (own := [one for one in texts if tree.within(one, control)]):
        return own
    if control and acts_alone(tree, control):
        return _figures_by(tree, control, texts)
    if control and control.clickable:
        texts = [one for one in texts if same_row(one.rect, label.rect)]
    takes_taps = control is not None and control.clickable
    return [
        one
        for one in texts
        if (holder := tree.control_of(one)) is None
        or (not takes_taps and holder.role not in (Role.ITEM, Role.TAB))
        or holder.role is Role.PICKER
    ]


def _figures_by(tree: Tree, button: Element, texts: list[Element]) -> list[Element]:
    """A line of a bill may have a button for its label, which explains the charge."""
    if tree.role_of(button) is not Role.BUTTON or button.parent is None:
        return []
    row = tree.control_of(tree.elements[button.parent])
    return [
        one
        for one in texts
        if same_row(one.rect, button.rect)
        and tree.control_of(one) is row
        and has_digits(words_of(tree, one))
    ]


def _is_next_column(tree: Tree, label: Element, beside: Element, value: Element) -> bool:
    if label.kind == "th" == beside.kind:
        return True
    words = words_of(tree, beside)
    if words_of(tree, label).endswith((":", "：")) and not words.endswith((":", "：")):
        return False
    is_above = value.rect.top < label.rect.top
    its_value = text_above(tree, beside) if is_above else text_below(tree, beside)
    if its_value is None or its_value is value or not same_row(its_value.rect, value.rect):
        # A link such as "Edit" or "See all" beside a title doesn't keep it from its figure.
        link = tree.control_of(beside) not in (None, tree.control_of(label))
        figure = has_digits(words_of(tree, value)) and not has_digits(words)
        return figure and link and not _is_a_label(tree, value)
    if _boxed_apart(tree, label, value, beside):
        return True
    if all(has_digits(words_of(tree, one)) for one in (value, its_value)) and not has_digits(words):
        return True
    if _boxed_apart(tree, label, beside, value) or words_of(tree, value).endswith((":", "：")):
        return False
    if has_digits(words_of(tree, value)) and not has_digits(words):
        return True
    styled_alike = abs(label.rect.height - beside.rect.height) <= 1 and not has_digits(words)
    return styled_alike and abs(label.rect.height - value.rect.height) > 0.1 * label.rect.height


def _boxed_apart(tree: Tree, label: Element, inside: Element, outside: Element) -> bool:
    """Whether some card holds the label with the one text and without the other."""
    card = tree.fork(label, inside)[0]
    if card and not tree.within(outside, card):
        return True
    # React Native draws a card as an empty view that comes just before its texts.
    return card is not None and any(
        one.parent == card.index
        and encloses(one.rect, label.rect)
        and encloses(one.rect, inside.rect)
        and not one.rect.clip(outside.rect).area
        for one in tree.level_with(label.rect.top, label.rect.top + 1)
    )


def _is_a_label(tree: Tree, text: Element) -> bool:
    """The text under a label whose value is missing is often just the next label."""
    words = words_of(tree, text)
    if words.endswith((":", "：")) or text.kind == "dt" or text.role is Role.HEADING:
        return True
    beside = text_beside(tree, text)
    if beside is None or has_digits(words) or not any(map(str.isalpha, words)):
        return False
    spreads = 2 * (beside.rect.right - text.rect.left) > tree.screen.rect.width
    is_its_value = spreads or has_digits(words_of(tree, beside))
    return is_its_value and tree.control_of(beside) is tree.control_of(text)
