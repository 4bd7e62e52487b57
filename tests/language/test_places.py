"""Words that narrow a step are kept or refused. They are dropped only where nothing changes."""

import pytest
from msgspec.structs import replace

from vibetest.language import parse_line
from vibetest.model.targets import Relation, Role, Side, Target
from vibetest.screen import Found, Purpose, judge, locate, read_screen

LIST, DIALOG = Target(role=Role.LIST), Target(role=Role.DIALOG)


def step(line):
    parsed = parse_line(line)
    assert parsed.error is None
    (only,) = parsed.steps
    return only


@pytest.mark.parametrize(
    ("line", "holder"),
    [
        ('I see "Milk" in the chores list', Target("chores", role=Role.LIST)),
        ('"Milk" is shown in the list of chores', Target("chores", role=Role.LIST)),
        ('I should not see "Milk" in the Done list', Target("Done", role=Role.LIST)),
        ("I see Milk in the search results", LIST),
        ("I see 3 rows in the list", LIST),
        ('"Milk" should appear twice in the list', LIST),
        ('I see "Milk" in the billing section', Target("billing", role=Role.GROUP)),
        ("Total should not be $5 in the Tax section", Target("Tax", role=Role.GROUP)),
        ("Save should be enabled in the dialog", DIALOG),
        ('I see "Sure?" in the logout dialog', Target("logout", role=Role.DIALOG)),
        ("Tap Yes on the logout dialog", DIALOG),
        ("In the dialog, tap Yes", DIALOG),
        ("Tap the Yes button of the dialog", DIALOG),
        ("Tap Delete (in the Milk row)", Target("Milk", role=Role.ITEM)),
        ("Tap Milk in the list", LIST),
    ],
)
def test_a_place_that_holds_things_is_kept(line, holder):
    target = step(line).target
    assert (target.relation, replace(target.anchor, longer=())) == (Relation.IN, holder)


def test_a_tap_goes_by_the_name_of_a_list_where_the_screen_has_it():
    named = Target("chores", role=Role.LIST)
    assert step('Tap "Milk" in the chores list').target.anchor == replace(LIST, longer=(named,))


def test_a_label_that_ends_like_a_place_is_sought_everywhere():
    assert step("Tap Show in list").target.longer[0] == Target("Show in list")


def test_an_absence_from_any_list_is_an_absence():
    assert step('I should not see "Milk" in the list') == step('I should not see "Milk"')


@pytest.mark.parametrize(
    ("line", "sides"),
    [
        ("Tap Add at the top", (Side.TOP,)),
        ("Tap Add (bottom-right)", (Side.BOTTOM, Side.RIGHT)),
        ("In the upper left corner of the screen, tap Add", (Side.TOP, Side.LEFT)),
        ("Total at the bottom should be 5", (Side.BOTTOM,)),
        ("Tap Start At The Top", ()),
    ],
)
def test_a_side_is_kept(line, sides):
    assert step(line).target.sides == sides


@pytest.mark.parametrize("where", ["in the list", "inside Cart", 'below "C"', "at the top"])
def test_a_place_after_several_texts_holds_for_each(where):
    each = tuple(step(f'"{name}" should be visible {where}') for name in "AB")
    assert parse_line(f'I should see "A" and "B" {where}').steps == each
    in_order = step(f'I should see "A" and "B" {where} in that order')
    assert [*map(str, in_order.targets)] == [str(one.target) for one in each]


def test_a_role_after_several_names_holds_for_each():
    checks = parse_line("I should see Save and Cancel buttons").steps
    assert [check.target.role for check in checks] == [Role.BUTTON, Role.BUTTON]


@pytest.mark.parametrize(
    ("refused", "control"),
    [
        ('I see "Total" on the Cart screen', 'Tap "Total" on the Cart screen'),
        ('On the Cart screen, I should not see "Fee"', 'On this screen, I should not see "Fee"'),
        ("Total should be 5 in the footer", "Total should be 5 on the page"),
        ("Total on the Cart screen should be 5", "Total on Friday should be 5"),
        ('I see "Help" in the menu', 'Tap "Help" in the menu'),
        ('I see "Milk" at the top of the list', 'I see "Milk" at the top of the screen'),
        ('"Oops" should never appear in the list', '"Oops" should never appear in the app'),
        ('A toast should say "Hi" at the top', 'A toast should say "Hi" on the screen'),
        ("Swipe down from the top", "Swipe down on the Cart screen"),
        ("In the dialog, type 5 into Age and tap OK", "In the dialog, tap OK and go back"),
        ('I see "Save" (greyed)', 'Tap "Save" (green)'),
        ('Tap "Delete" (for Milk)', 'Tap "Delete" (for good)'),
        ('I see "Swipe" to remove Milk', 'I see "Swipe" to remove it'),
        ('I see "Saved" immediately', 'Tap "Saved" immediately'),
        ('I should immediately see "Saved"', 'I should eventually see "Saved"'),
        ("Tap Next on the keyboard", "Type 5 on the keyboard"),
        ('I see the finished "Milk" task', 'I see the translated "Milk" task'),
        ('I see the unread message "Hi"', 'I see the welcome message "Hi"'),
        ('I see the sender "Ann"', 'I see the contact "Ann"'),
        ("I see the owner field named Ann", "I see the field named Ann"),
        ('I see the cart label "3"', 'I see the cart label "Empty"'),
        ('I see text ending with "Ann"', 'I see text containing "Ann"'),
        ("The Maps app should be in front", "Given the Maps app is running"),
    ],
)
def test_what_can_be_neither_kept_nor_dropped_is_refused(refused, control):
    assert parse_line(refused).error.advice
    assert parse_line(control).error is None


def node(kind, text, top, bottom, *children, clickable=False):
    return (
        f'<node class="android.{kind}" package="app" text="{text}" enabled="true" '
        f'clickable="{str(clickable).lower()}" bounds="[20,{top}][380,{bottom}]">'
        f"{''.join(children)}</node>"
    )


def text(words, top):
    return node("widget.TextView", words, top, top + 40)


def button(words, top):
    return node("widget.Button", words, top, top + 40, clickable=True)


def listed(words, top):
    return node("widget.ListView", "", top, top + 150, text(words, top))


def dialog(*children):
    return node("app.Dialog", "", 300, 500, *children)


def screen(*nodes):
    root = '<node class="android.widget.FrameLayout" package="app" bounds="[0,0][400,800]">'
    return read_screen(
        f'<hierarchy width="400" height="800">{root}{"".join(nodes)}</node></hierarchy>'
    )


def two_lists(chores, done):
    return [text("Chores", 100), listed(chores, 150), text("Done", 400), listed(done, 450)]


@pytest.mark.parametrize(
    ("line", "right", "wrong"),
    [
        ('I see "Milk" in the chores list', two_lists("Milk", "Tea"), two_lists("Tea", "Milk")),
        (
            'I don\'t see "Milk" in the done list',
            two_lists("Milk", "Tea"),
            two_lists("Tea", "Milk"),
        ),
        ('I see "Milk" in the list', [listed("Milk", 300)], [text("Milk", 9), listed("Tea", 300)]),
        ('I see "Sure?" in the dialog', [dialog(text("Sure?", 310))], [text("Sure?", 310)]),
        ('I see "Saved" at the bottom', [text("Saved", 700)], [text("Saved", 9), text("Go", 700)]),
        ("I see the Settings screen", [text("Settings", 9)], [button("Settings", 300)]),
        ('I see a dialog saying "Delete"', [dialog(text("Delete", 310))], [button("Delete", 310)]),
    ],
)
def test_a_check_fails_on_the_right_text_in_the_wrong_place(line, right, wrong):
    assert judge(step(line), [screen(*right)]).holds
    assert not judge(step(line), [screen(*wrong)]).holds


@pytest.mark.parametrize(
    ("line", "right", "wrong"),
    [
        ("Tap Delete in the dialog", [dialog(button("Delete", 400))], [button("Delete", 400)]),
        ("Tap Milk in the done list", two_lists("Milk", "Milk"), two_lists("Milk", "Tea")),
        (
            "Tap Add at the bottom",
            [button("Add", 9), button("Add", 700)],
            [button("Add", 9), text("Go", 700)],
        ),
    ],
)
def test_a_tap_never_lands_outside_its_place(line, right, wrong):
    assert locate(step(line).target, screen(*right), Purpose.TOUCH).point.y > 400
    assert not isinstance(locate(step(line).target, screen(*wrong), Purpose.TOUCH), Found)
