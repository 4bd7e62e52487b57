"""An option that was tapped in a menu which stays open."""

import pytest
from msgspec import structs

from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Rect, Screen
from vibetest.model.steps import Pick
from vibetest.model.targets import Role, Target
from vibetest.screen import Choice

PAGE = Rect(0, 0, 400, 800)


def screen(large=None, *, value="Choose", done=False, nested=False):
    """A picker, with its menu open if the option `large` has been given its state."""
    parts = [
        Element(0, None, Role.GROUP, PAGE),
        Element(1, 0, Role.PICKER, Rect(0, 0, 400, 50), value, "Size", clickable=True),
    ]
    if large is not None:
        menu = int(nested)
        parts += [
            Element(2, menu, Role.ITEM, Rect(0, 60, 400, 100), "Small", clickable=True),
            Element(3, menu, Role.ITEM, Rect(0, 100, 400, 140), "Large", clickable=True, **large),
        ]
    if done:
        parts.append(Element(4, 0, Role.BUTTON, Rect(300, 150, 400, 200), "Done", clickable=True))
    return Screen(Platform.WEB, PAGE, tuple(parts))


def read(menu, after):
    choice = Choice(
        Pick("Large", Target("Size")), screen().elements[1], screen(), menu.elements[3], menu
    )
    return choice.read(after)[0]


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize(
    ("before", "after", "done", "took"),
    [
        ({}, {"selected": True}, False, True),
        ({}, {}, False, False),
        ({}, {"focused": True}, False, False),
        ({}, {}, True, None),
        ({"selected": True}, {}, True, False),
        ({"checked": False}, {"checked": True}, True, True),
        ({"checked": False}, {"checked": False, "selected": True}, True, False),
    ],
)
def test_the_option_itself_says_whether_it_was_taken(before, after, done, took, nested):
    menu, later = (screen(state, done=done, nested=nested) for state in (before, after))
    assert read(menu, later) is took


@pytest.mark.parametrize(("value", "took"), [("Large", True), ("1 chosen", None)])
def test_a_picker_may_show_the_choice_while_its_menu_is_open(value, took):
    assert read(screen({}), screen({}, value=value)) is took


def test_a_closed_picker_may_draw_its_value_just_where_the_option_was():
    menu = screen({"checked": False}, nested=True)
    root, picker, _, large = menu.elements
    parts = (root, structs.replace(picker, text=""), structs.replace(large, index=2))
    assert read(menu, Screen(Platform.WEB, PAGE, parts)) is True
