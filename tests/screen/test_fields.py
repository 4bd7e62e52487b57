import json

import pytest

from tests.screen.asking import both, web
from tests.trees import android, button, field, image, ios, item, row, switch, text
from vibetest.model.screen import Element, Rect
from vibetest.model.targets import Role
from vibetest.screen import (
    Purpose,
    code_boxes,
    locate,
    outline,
    read_screen,
    reads_back,
    redact,
    same_element,
)


def holding(words, **more):
    return Element(0, None, Role.FIELD, Rect(0, 0, 9, 9), words, **more)


def fields(source):
    screen = read_screen(source)
    return screen, [one for one in screen.elements if one.role is Role.FIELD]


@pytest.mark.parametrize(
    ("typed", "kept", "lost"),
    [
        ("110000", "$110,000.00", "$1,100.00"),
        ("1.5", "1.50", "15"),
        ("-5", "−5", "5"),
        ("007", "007", "7"),
        ("5550100123", "(555) 010-0123", "(555) 010-012"),
        ("555-010-0123", "555 010 0123", "555 010 01233"),
        ("ab12 cd", "AB12CD", "oldAB12CD"),
        ("a.b@c.de", "A.B@c.de", "ab@c.de"),
        ("héllo 😀", "héllo 😀", "hllo"),
        ("", "$0.00", "old"),
    ],
)
def test_typing_is_read_back(typed, kept, lost):
    assert reads_back(typed, holding(kept)) is True
    assert reads_back(typed, holding(lost)) is False


def test_what_cant_be_read_is_unverified():
    assert reads_back("abc", holding("abc", masked=True)) is None
    assert reads_back("abc", holding("•••")) is None
    assert reads_back("", holding("Your town", may_be_hint=True)) is None


@both
def test_a_field_is_followed_as_it_moves_and_never_mistaken(phone):
    _, (town, _) = fields(phone(field(hint="Town"), field(hint="Street")))
    later, (_, moved) = fields(phone(text("Oops"), field(hint="Zip"), field("Oslo", hint="Town")))
    assert same_element(town, later) is moved
    assert same_element(town, read_screen(phone(field(hint="Zip")))) is None


@both
def test_code_boxes_are_small_even_and_in_a_row(phone):
    screen, boxes = fields(phone(*(field(box=(60 * n, 0, 60 * n + 50, 50)) for n in range(6))))
    assert code_boxes(boxes[0], screen) == tuple(boxes)
    screen, date = fields(phone(row(field(), field(), field())))
    assert code_boxes(date[0], screen) == ()


@both
def test_redacting_hides_secrets_and_leaves_a_tree_that_reads(phone):
    source = phone(text("Key: A&B<1>"), field("a&b<1>", hint="true"), button("Go", id="k400"))
    screen = read_screen(redact(source, ["a&b<1>", "400", ""]))
    assert [one.text for one in screen.elements if "•" in one.text] == ["Key: •••", "•••"]
    assert screen.rect == (0, 0, 400, 800)
    assert redact(source, ["absent"]) == source


def test_a_password_that_android_gives_away_is_masked():
    source = android(field("hunter2", masked=True), field(hint="PIN", masked=True))
    assert "hunter2" not in redact(source, [])
    for each in (source, redact(source, [])):
        assert [(one.text, one.hint) for one in fields(each)[1]] == [("•" * 7, ""), ("", "PIN")]


def test_a_web_page_is_redacted_with_its_address():
    page = json.loads(web(("picker", (0, 0, 9, 9), {"label": "a b", "options": ["a b!"]})))
    clean = redact(json.dumps(page | {"url": "http://x/?key=a%20b", "dialog": "a b"}), ["a b"])
    assert "a b" not in clean and "a%20b" not in clean
    assert read_screen(clean).elements[2].options == ("•••!",)


@both
def test_the_outline_names_each_thing_as_a_step_would(phone):
    nodes = [
        text("Town"),
        field("Oslo", hint="Any"),
        *(item(text(name), button("Drop")) for name in ("Pears", "Plums")),
        row(text("Alerts"), switch(on=True)),
        button(id="menu"),
        image("Logo"),
        button("Hidden", visible=False),
    ]
    screen = read_screen(phone(*nodes))
    controls = [one for one in outline(screen) if one.element.clickable]
    assert [(str(one.target), one.value) for one in controls] == [
        ('"Town"', "Oslo"),
        ('"Pears"', ""),
        ('"Drop" next to "Pears"', ""),
        ('"Plums"', ""),
        ('"Drop" next to "Plums"', ""),
        ('"Alerts"', "on"),
        ('id "menu"', ""),
    ]
    for one in controls:
        assert locate(one.target, screen, Purpose.TOUCH).element.index == one.element.index


def test_a_secret_is_masked_in_any_attribute():
    node = button("Go", id="row-k3y")
    sources = [
        android(node),
        ios(node),
        android(button("Go", id="row-")).replace("resource-id=", 'state="k3y" resource-id='),
        web(("button", (0, 0, 9, 9), {"id": "row-k3y"})),
    ]
    for source in sources:
        assert "k3y" in redact(source, ["other"])
        clean = redact(source, ["k3y", "true", "400"])
        assert "k3y" not in clean
        assert "row-" in read_screen(clean).elements[-1].id
        assert read_screen(clean).rect == (0, 0, 400, 800)


def test_a_choice_is_read_back_among_several():
    options = ("Red", "Dark red", "Blue", "Red, matt")
    assert reads_back("Blue", holding("Dark red, Blue", options=options))
    assert not reads_back("Red", holding("Dark red, Blue", options=options))
    assert not reads_back("Red", holding("Red, matt", options=options))
