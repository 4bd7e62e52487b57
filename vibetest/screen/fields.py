"""Following a field from one snapshot to the next, and reading back what was typed."""

from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Screen
from vibetest.model.targets import Role
from vibetest.model.values import numbers_in, parse_number
from vibetest.screen.geometry import gaps, is_right_of, same_row
from vibetest.screen.words import fold, has_letters

_FEWEST_BOXES = 4


def reads_back(typed: str, field: Element, locale: str = "en_US") -> bool | None:
    """Numbers by value; other text ignoring case and inserted separators. None if it can't tell."""
    shown = fold(field.text)
    if field.masked or (shown and not shown.strip("•●∙* ") and typed.strip("•●∙* ")):
        return None
    if not fold(typed):
        return not shown or (None if field.may_be_hint else not any(map(_is_significant, shown)))
    if field.options and field.text not in field.options:
        return f", {fold(typed)}, " in f", {shown}, "  # A select that takes several choices.
    number, numbers = parse_number(typed, locale), numbers_in(field.text, locale)
    if number and len(numbers) == 1 and not _has_leading_zero(typed):
        bracketed = shown.startswith("(") and not numbers[0].units  # The start of a phone number.
        value = abs(numbers[0].value) if bracketed else numbers[0].value
        return value == number.value and numbers[0].exact
    return _with_separators(fold(typed).replace(" ", ""), shown)


def _is_significant(letter: str) -> bool:
    """An emptied field may still show its mask, or a zero amount."""
    return letter.isalnum() and letter != "0"


def _has_leading_zero(typed: str) -> bool:
    """A code such as 007 is text: losing its zeros would lose what was typed."""
    return len(typed) > 1 and typed[0] == "0" and typed.isdecimal()


def _with_separators(typed: str, shown: str) -> bool:
    """A mask may swap the separators between digits, but never drop one from a word."""
    if not has_letters(typed) and not typed.startswith("-") and not set(typed) & set(".,"):
        typed = "".join(filter(str.isalnum, typed)) or typed
    place = 0
    for letter in shown:
        if typed[place : place + 1] == letter:
            place += 1
        elif letter.isalnum():
            return False
    return place == len(typed)


def same_element(element: Element, later: Screen) -> Element | None:
    """The element as a later snapshot has it, unless it has gone or can't be told from another."""
    alike = [one for one in later.elements if one.kind == element.kind and _alike(one, element)]
    by_handle = [one for one in alike if one.handle and one.handle == element.handle]
    if by_handle and (later.platform is not Platform.IOS or len(alike) == 1):
        return by_handle[0]
    box = element.rect
    in_place = [one for one in alike if one.rect == box]
    in_line = [one for one in alike if (one.rect.left, one.rect.right) == (box.left, box.right)]
    named = alike if element.id or element.label or element.hint else []
    choices = (in_place, in_line, [one for one in in_line if one in by_handle], named)
    return next((found[0] for found in choices if len(found) == 1), None)


def _alike(a: Element, b: Element) -> bool:
    hints_agree = a.hint == b.hint or not (a.hint and b.hint)
    return (a.role, a.id, a.label, a.masked, bool(a.scrolls)) == (
        b.role,
        b.id,
        b.label,
        b.masked,
        bool(b.scrolls),
    ) and hints_agree


def code_boxes(field: Element, screen: Screen) -> tuple[Element, ...]:
    """The small, even boxes of a one-time code that start at this one."""
    box = field.rect
    if box.width > 1.6 * box.height:
        return ()
    row = [
        one
        for one in screen.elements
        if one.role is Role.FIELD
        and one.visible
        and same_row(one.rect, box)
        and abs(one.rect.width - box.width) <= box.width / 10
    ]
    boxes = [field]
    for one in sorted(row, key=lambda one: one.rect.left):
        if (
            is_right_of(one.rect, boxes[-1].rect)
            and gaps(one.rect, boxes[-1].rect)[0] < 2 * box.width
        ):
            boxes.append(one)
    return tuple(boxes) if len(boxes) >= _FEWEST_BOXES else ()
