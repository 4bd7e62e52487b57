import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from tests.screen.asking import both, holds, point, why
from tests.trees import (
    APP,
    android,
    android_toast,
    button,
    field,
    group,
    hierarchy,
    ios,
    item,
    row,
    scroller,
    spinner,
    switch,
    text,
    window,
)
from vibetest.model.failures import Failed, FailureType
from vibetest.model.steps import Direction
from vibetest.model.targets import Role
from vibetest.screen import Why, fingerprint, outline, read_screen, redact, scrollers, spinners
from vibetest.screen.audit import audit
from vibetest.screen.tree import tree_of

FORM = (text("Town"), field("Oslo", hint="Any town"), switch("Alerts", on=True), button("Go"))
STATUS = window(text("7:15"), app="com.android.systemui", box=(0, 0, 400, 30))
KEYS = window(button("Go"), app="com.example.inputmethod.latin", box=(0, 500, 400, 800))
ASKING = window(
    text("Let Example see your photos?"),
    button("Allow"),
    app="com.google.android.permissioncontroller",
    box=(40, 300, 360, 500),
)


@both
def test_a_form_reads_the_same_on_both_phones(phone):
    screen = read_screen(phone(*FORM))
    roles = {one.role: one for one in screen.elements}
    assert (screen.platform, screen.app, screen.rect) == (phone.__name__, APP, (0, 0, 400, 800))
    assert (roles[Role.FIELD].text, roles[Role.FIELD].hint) == ("Oslo", "Any town")
    assert roles[Role.SWITCH].checked is True
    assert roles[Role.BUTTON].rect == (0, 150, 400, 200)


@both
def test_each_handle_finds_its_own_node(phone):
    source = phone(group(group(field("a"), field("b"))), row(field("c"), field("d")))
    document = etree.fromstring(source.encode())
    if phone is ios:  # WebDriverAgent evaluates paths with the application as the root.
        document = etree.fromstring(etree.tostring(document[0]))
    nodes = [node for node in document.iter() if node.tag != "hierarchy"]
    assert [document.xpath(one.handle) for one in read_screen(source).elements] == [
        [node] for node in nodes
    ]


def test_a_dump_from_the_shell_reads():
    source = (
        "\ufeff<?xml version='1.0' ?><hierarchy rotation='0'><node class='android.widget.Button' "
        "text='Hi &#55357;&#56832;' bounds='[0,0][90,40]'/></hierarchy>UI hierchary dumped"
    )
    assert read_screen(source).elements[0].text == "Hi 😀"


@pytest.mark.parametrize("order", [1, -1])
def test_windows_are_told_apart_in_any_order(order):
    screen = read_screen(hierarchy(*[STATUS, KEYS, window(*FORM)][::order]), APP)
    assert (screen.app, screen.keyboard, screen.system_dialog) == (APP, (0, 500, 400, 800), None)
    assert [one.text for one in screen.elements if one.text] == ["Town", "Oslo", "Alerts", "Go"]


def test_the_clock_is_no_change_but_a_value_is():
    def at(clock, town):
        source = hierarchy(STATUS.replace("7:15", clock), window(text("x"), field(town)))
        return fingerprint(read_screen(source, APP))

    assert at("7:15", "Oslo") == at("7:16", "Oslo") != at("7:15", "Bergen")


def test_a_system_dialog_can_be_answered_and_proves_no_absence():
    source = hierarchy(ASKING, window(*FORM))
    assert read_screen(source, APP).system_dialog == "Let Example see your photos? Allow"
    assert point("Tap Allow", source) == (200, 375)
    assert why("Tap Go", source) is why("Tap Stop", source) is Why.SYSTEM_DIALOG
    failure = holds('I should not see "Error"', source), holds("I should see 0 buttons", source)
    assert failure == (False, False)
    assert holds('I should not see "Error"', android(*FORM))


def test_an_empty_system_window_hides_nothing():
    glass = window(group(), app="com.android.systemui")
    assert point("Tap Go", hierarchy(glass, window(*FORM))) == (200, 175)


def test_an_ios_alert_is_the_systems_only_if_springboard_drew_it():
    alert = group(text("Trust this computer?"), button("Trust"), ios_type="Alert")
    assert read_screen(ios(alert, app="com.apple.springboard")).system_dialog
    assert read_screen(ios(alert)).system_dialog is None
    assert why("Tap Go", ios(button("Go"), alert)) is Why.COVERED


def test_a_toast_is_read_and_its_package_is_not_the_app():
    source = hierarchy(window(*FORM), android_toast("Saved"))
    assert read_screen(source).app == APP
    assert holds('I should see the toast "Saved"', source)
    assert not holds('I should see the toast "Town"', source)
    assert not holds('I should not see the toast "Saved"', source)
    assert holds('I should not see the toast "Lost"', source)


def test_the_stated_height_may_be_short():
    short = hierarchy(window(button("Send", box=(0, 810, 400, 850)), box=(0, 0, 400, 860)))
    short = short.replace('bounds="[0,0][400,860]"', 'bounds="[0,0][400,800]"')
    assert point("Tap Send", short) == (200, 830)


def test_the_ios_keyboard_begins_at_its_input_view():
    def source(top):
        keys = group(button("Go"), ios_type="Keyboard", box=(0, 560, 400, 760))
        view = group(id="inputView", box=(0, 500, 400, 800))
        return ios(button("Go", box=(0, top, 400, top + 40)), view, keys)

    assert why("Tap Go", source(510)) is Why.KEYBOARD
    assert point("Tap Go", source(400)) == (200, 420)


def test_ios_oddities():
    assert point("Tap Go", ios(group(button("Go"), visible=False))) == (200, 25)
    assert why("Tap Go", ios(button("Go", visible=False))) is Why.COVERED
    nowhere = ios(button("Go", box=(7, 7, 99, 99))).replace('x="7"', 'x="9.2e18"')
    assert why("Tap Go", nowhere) is Why.MISSING
    inner = switch(box=(340, 10, 390, 40))
    row_wide = group(inner, ios_type="Switch", label="Sync", checked=False, box=(0, 0, 400, 50))
    assert point("Turn on Sync", ios(row_wide)) == (365, 25)


def test_wrappers_that_repeat_their_contents_say_nothing():
    inside = scroller(text("Top"), text("Foot", box=(0, 900, 400, 950)))
    source = ios(group(group(inside, label="Top Foot"), label="Top Foot"))
    assert holds('I should see "Top"', source)
    assert not holds('I should see "Foot"', source)


@both
def test_lists_scroll_the_way_they_are_laid_out(phone):
    chips = [text(f"Chip {n}", box=(150 * n, 0, 150 * n + 140, 50)) for n in range(4)]
    recycler = "androidx.recyclerview.widget.RecyclerView"
    strip = scroller(*chips, box=(0, 0, 400, 50), android_class=recycler)
    found = scrollers(read_screen(phone(strip, scroller(text("a"), box=(0, 60, 400, 800)))))
    assert [one.element.scrolls[1] for one in found] == [Direction.DOWN, Direction.RIGHT]


def test_pagers_and_rows_that_swipe_away_are_not_swept():
    pager = scroller(text("a"), android_class="androidx.viewpager.widget.ViewPager")
    swipes = scroller(
        text("a"), android_class="android.view.View", clickable=True, box=(0, 0, 400, 50)
    )
    assert scrollers(read_screen(android(pager))) == scrollers(read_screen(android(swipes))) == []


@both
def test_spinners_and_words_that_stand_for_them(phone):
    assert len(spinners(read_screen(phone(spinner(), text("Loading trips…"))))) == 2
    assert not spinners(read_screen(phone(spinner(visible=False), text("Loading dock"))))


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("", "no element found"),
        ("<html/>", "neither an Android tree nor an iOS one"),
        ("<hierarchy><a></hierarchy>", "mismatched tag"),
        ('<!DOCTYPE a [<!ENTITY e "x">]><hierarchy text="&e;"/>', "document type"),
        ("<hierarchy>" + "<a>" * 500 + "</a>" * 500 + "</hierarchy>", "more than 500 deep"),
        ("<hierarchy>" + "<a/>" * 100_000 + "</hierarchy>", "more than 100,000 nodes"),
        ('<hierarchy text="\ud800"/>', "surrogates"),
    ],
    ids=range(7),
)
def test_a_bad_source_is_refused_with_the_reason(source, reason):
    with pytest.raises(Failed, match=reason) as refusal:
        read_screen(source)
    assert refusal.value.failure.type is FailureType.UNREADABLE_SCREEN


@pytest.mark.parametrize("tag", ["android.widget.ScrollView", "XCUIElementTypeScrollView"])
def test_the_deepest_tree_allowed_can_be_used(tag):
    box = 'bounds="[0,0][400,800]" x="0" y="0" width="400" height="800"'
    root = "hierarchy" if "android" in tag else "AppiumAUT"
    inner = f'<{tag} scrollable="true" {box}>' * 495 + f'<a text="Go" label="Go" {box}/>'
    assert point("Tap Go", f"<{root}>{inner}{f'</{tag}>' * 495}</{root}>") == (200, 400)


SAMPLE = (scroller(*FORM, item(text("Fee"), text("$5")), field("x", masked=True)), spinner())
ODD = st.sampled_from(["", "true", "false", "-1", "nan", "1e999", "[9,9][1,1]", "a\nb, c: 1", "²"])


@both
@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 999), st.integers(0, 99), st.none() | ODD), max_size=25))
def test_a_tree_with_odd_attributes_is_read_without_a_crash(phone, edits):
    document = etree.fromstring(phone(*SAMPLE).encode())
    nodes = list(document.iter())
    for which, attribute, value in edits:
        node = nodes[which % len(nodes)]
        if names := node.keys():
            name = names[attribute % len(names)]
            node.attrib.pop(name) if value is None else node.set(name, value)
    source = etree.tostring(document, encoding="unicode")
    screen = read_screen(redact(source, ["Oslo"]), APP)
    assert all(one.parent is None or one.parent < one.index for one in screen.elements)
    assert all(entry.value != "Oslo" for entry in outline(screen))
    assert all(finding.message for finding in audit(screen, b"no picture"))
    assert not holds("Fee should be $6", source)


@both
@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 3000), st.integers(0, 40), st.text("<>/&\"' =a#;\0", max_size=4))
def test_a_damaged_source_is_read_or_refused(phone, at, cut, insert):
    source = phone(*SAMPLE)
    try:
        assert read_screen(source[:at] + insert + source[at + cut :]).platform == phone.__name__
    except Failed as refusal:
        assert refusal.failure.type is FailureType.UNREADABLE_SCREEN


def test_a_screen_that_has_been_looked_at_is_freed_without_the_collector():
    screen = read_screen(android(*FORM))
    assert outline(screen)
    tree = weakref.ref(tree_of(screen))
    assert tree()
    del screen
    assert tree() is None
