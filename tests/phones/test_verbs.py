"""Every verb and check as an English line, through the engine and both real drivers.

Each check is seen red first: before the action that makes it true, or with a wrong expectation.
"""

import pytest

from tests.phones.projects import Brisk, write_project
from tests.standin.builds import Build
from tests.standin.playground import ODD_TEXT, Mail, Playground
from vibetest.model.events import Status
from vibetest.run import Controls, Options, open_session

pytestmark = pytest.mark.appium


class Tester:
    """One session, with long waits for what should pass and short ones for what should fail."""

    __test__ = False

    def __init__(self, phone, session, patient, hasty):
        self.phone = phone
        self._session = session
        self._patient, self._hasty = patient, hasty

    def open(self, page):
        self._session.device.restore()
        self.phone.reset(Build(Playground), Build(Mail))
        self.phone.launch(Playground.id, {"page": page})
        self._session.device.log()

    def failures(self, *lines, patient=False):
        project = self._patient if patient else self._hasty
        session = self._session.renewed(project, Options())
        planned = [step for line in lines for step in project.plan_line(line)]
        ended = session.perform(planned)
        failures = [one.failure for one in ended if one.failure]
        assert failures or {one.status for one in ended} <= {Status.PASSED, Status.SKIPPED}
        return failures

    def passes(self, *lines):
        assert self.failures(*lines, patient=True) == []

    def fails(self, *lines, kind=None):
        failures = self.failures(*lines)
        assert failures, lines
        assert failures[0].type in ([kind] if kind else WRONG_APP)
        return failures[0]


WRONG_APP = (
    "VALUE_MISMATCH",
    "SCROLL_ELEMENT_NOT_FOUND",
    "ELEMENT_NOT_FOUND",
    "UNEXPECTED_ELEMENT",
    "LEFT_APP",
)


@pytest.fixture(scope="module")
def tester(hardware, tmp_path_factory):
    def project(timeout):
        devices, app = {"phone": hardware.entry}, {hardware.platform: {"allow_reset": True}}
        waits = {"timeout": timeout, "quiet": 0.1, "screenshots": "failures"}
        return write_project(
            tmp_path_factory.mktemp("verbs"), Playground, devices, app=app, **waits
        )

    patient, hasty = project(60), project(0.2)
    with open_session(patient, "phone", Controls(Brisk()), lambda event: None) as session:
        yield Tester(hardware, session, patient, hasty)


# The page, the action, and a check that only the action makes true.
VERBS = [
    ("touch", "Tap Target", 'Last should be "tapped"'),
    ("touch", "Double tap Target", 'Last should be "double tapped"'),
    ("touch", "Long press Target", 'Last should be "long pressed"'),
    ("touch", "Tap at 50%, 19%", 'Last should be "tapped"'),
    ("touch", "Tap the second Twin", 'Last should be "right twin"'),
    ("touch", "Swipe left on Card", 'Last should be "swiped left"'),
    ("touch", "Drag Apple onto Basket", 'Last should be "got Apple"'),
    ("touch", "Pull to refresh", 'Last should be "refreshed"'),
    ("touch", "Zoom in on Map", 'Last should be "zoomed in"'),
    ("touch", "Zoom out on Map", 'Last should be "zoomed out"'),
    ("touch", "Go back", 'I should see "Playground"'),
    ("words", "Scroll to Small print", 'I should see "Small print" on screen'),
    ("words", "Scroll down", 'I should see "Filler 4" on screen'),
    ("words", "Scroll to the bottom", 'I should see "Small print" on screen'),
    ("form", "Type Ann into Name", 'Name should be "Ann"'),
    ("form", "Type Oslo into City", 'City should be "Oslo"'),
    ("form", "Type hunter2 into Password", "Length should be 7"),
    ("form", "Type 4821 into Code", "Entered should be 4821"),
    ("form", "Type Fragile into Notes|Type Ann into Name", 'Notes should be "Fragile"'),
    ("form", "Clear City", "City should be empty"),
    ("form", 'Paste "Ann" into Name', 'Name should be "Ann"'),
    ("form", "Tap Copy voucher|Paste into Name", 'Name should be "SAVE20"'),
    ("form", "Type Ann into Name|Press Enter", 'Last should be "submitted"'),
    ("form", "Type Ann into Name|Press the Search key", 'Last should be "submitted"'),
    ("form", "Type Anna into Name|Press Backspace", 'Name should be "Ann"'),
    ("form", "Type Ann into Name|Press Tab", "City should be focused"),
    ("form", 'Tap City|Type "Oslo"', 'City should be "Oslo"'),
    ("controls", "Turn on Alerts", "Alerts should be on"),
    ("controls", "Check the Terms checkbox", "Continue should be enabled"),
    ("controls", "Tap Week", "Week should be selected"),
    ("controls", "Set Volume to 40%", "Level should be 80"),
    ("controls", "Set Volume to 150", "Level should be 150"),
    ("controls", "Select Large from Size", 'Chosen should contain "Large"'),
    ("controls", "Select Blue from Colour", 'Chosen should contain "Blue"'),
    ("dates", "Set Birthday to 2029-02-27", 'Born should be "2029-02-27"'),
    ("dates", "Set Departure to 2030-04-05", 'Trip should be "2030-04-05"'),
    ("state", "Tap Notify", 'A toast should say "Sent to printer"'),
    ("state", "Tap Load", 'I should see "Report ready"'),
    ("state", 'Tap Load|Wait for "Report ready"', 'I should see "Report ready" on screen'),
    ("state", "Tap Delete|Tap OK", 'Last should be "deleted"'),
    ("state", 'Tap Delete|If "Delete it?" appears, tap Cancel', 'Last should be "kept"'),
    ("state", "Tap Add one|Send the app to the background for 0.1 seconds", "Count should be 1"),
    ("state", "Tap Add one|Kill the app in the background|Return to the app", "Count should be 1"),
    ("state", "Tap Add one|Restart the app|Tap State", "Kept should be 1"),
    ("state", "Close the app|Open the app", 'I should see "Playground"'),
    ("state", "Press the home button", "The app should not be in front"),
    (
        "device",
        'Open the app with "page=device" and "greeting=hej"',
        'Greeting should be "hej"',
    ),
    ("device", 'Open the link "play://offer"', 'Link should be "play://offer"'),
    (
        "device",
        'Switch to the app "com.example.mail"|Tap Confirm your address|Return to the app',
        'Link should be "play://welcome"',
    ),
    ("device", "Rotate to landscape", 'Orientation should be "landscape"'),
    ("device", "Switch the device to dark mode", 'Theme should be "dark"'),
    ("device", "Set the location to 59.5, 10.75", 'Position should be "59.5 10.75"'),
    ("device", "Tap Take a photo|Accept the system dialog", 'Camera should be "allowed"'),
    ("device", "Press the volume up key", "Loudness should be 6"),
]


@pytest.mark.parametrize(("page", "action", "check"), VERBS, ids=[one[1] for one in VERBS])
def test_a_verb_has_its_effect(tester, page, action, check):
    tester.open(page)
    tester.fails(check)
    tester.passes(*action.split("|"), check)


# The page, a check that holds there, and its nearest neighbour that doesn't.
CHECKS = [
    ("words", 'I should see "Small print"', 'I should see "Smaller print"'),
    ("words", 'I should not see "Large print"', 'I should not see "Small print"'),
    ("words", "Total should be 45.5", "Total should be 45.51"),
    ("words", "Total should not be $45.49", "Total should not be $45.50"),
    ("words", "Total should be more than 45", "Total should be more than 45.5"),
    ("words", "Total should be less than 46", "Total should be less than 45.5"),
    ("words", "Total should be between 45 and 45.5", "Total should be between 46 and 47"),
    ("words", "Total should be within 0.5 of 45", "Total should be within 0.4 of 45"),
    ("words", 'Status should contain "on Monday"', 'Status should contain "on Friday"'),
    ("words", 'Status should start with "Shipped"', 'Status should start with "Monday"'),
    ("words", 'Status should end with "Monday"', 'Status should end with "Shipped"'),
    ("words", '"Price" should be above "Total"', '"Total" should be above "Price"'),
    (
        "words",
        '"Price" should come before "Small print"',
        '"Small print" should come before "Price"',
    ),
    ("touch", 'I should see 2 "Twin"', 'I should see 3 "Twin"'),
    ("touch", "Locked should be disabled", "Target should be disabled"),
    ("controls", "Alerts should be off", "Alerts should be on"),
    ("form", "Name should be empty", "City should be empty"),
    ("form", "The app should be in front", "The app should not be in front"),
]


@pytest.mark.parametrize(("page", "true", "false"), CHECKS, ids=[one[1] for one in CHECKS])
def test_a_check_tells_true_from_false(tester, page, true, false):
    tester.open(page)
    tester.fails(false)
    tester.passes(true)


def test_the_log_lacks_a_line_only_until_it_has_it(tester):
    tester.open("state")
    has, lacks = (f'The log should {verb} "sync finished"' for verb in ("contain", "not contain"))
    tester.passes(lacks)
    tester.fails(has)
    failures = tester.failures("Tap Sync", f"{has} within 60 seconds", lacks)
    assert [one.step for one in failures] == [lacks]


def test_a_remembered_value_is_compared_later(tester):
    tester.open("state")
    tester.fails("Remember Count as <before>", "Count should be more than <before>")
    tester.passes("Remember Count as <before>", "Tap Add one", "Count should be more than <before>")


def test_dismissing_a_system_dialog_denies(tester):
    tester.open("device")
    tester.phone.front.granted.add("camera")
    tester.passes("Tap Take a photo", "Dismiss the system dialog", 'Camera should be "denied"')


def test_a_restart_loses_what_a_kill_in_the_background_keeps(tester):
    tester.open("state")
    tester.passes("Tap Add one", "Restart the app", "Tap State", "Count should be 0")
    tester.passes("Tap Add one", "Kill the app in the background")
    assert not tester.phone.running


def test_forbidden_text_is_watched_for(tester):
    tester.open("state")
    tester.passes('"Delete it?" should never appear', "Tap Add one")
    assert tester.failures("Tap Delete", '"Delete it?" should never appear')


def test_what_only_android_can_set(tester, platform):
    tester.open("device")
    if platform == "ios":
        tester.fails("Grant the camera permission", kind="INVALID_STEP")
        tester.fails("Reset the app's data", kind="INVALID_STEP")
        return
    tester.fails('Connection should be "offline"')
    tester.passes("Turn off the network", 'Connection should be "offline"')
    tester.passes("Turn on the network", 'Connection should be "online"')
    tester.passes("Grant the camera permission", 'Camera should be "allowed"')
    tester.open("state")
    tester.passes("Tap Add one", "Reset the app's data", "Tap State", "Kept should be 0")


def test_hiding_the_keyboard_never_goes_back(tester):
    tester.open("form")
    tester.passes("Tap Name")
    assert tester.phone.keyboard
    tester.passes("Hide the keyboard", "Hide the keyboard")
    assert (tester.phone.keyboard, tester.phone.front.stack[-1]) == (False, "form")


class TestPitfalls:
    """Faults that users have reported against other tools."""

    def test_text_is_not_a_pattern(self, tester):
        tester.open("words")
        tester.fails('Tap "Pay .*"')
        tester.passes(f'Tap "{ODD_TEXT}"', 'Last should be "paid"')

    def test_odd_spaces_and_any_script(self, tester):
        tester.open("words")
        tester.fails('Price should be "1200 kr"')
        tester.passes('Price should be "1 200 kr"')
        tester.open("form")
        tester.passes('Type "Zoë 🙂 北京" into Name', 'Name should be "Zoë 🙂 北京"')

    def test_neither_of_two_matches_is_tapped(self, tester):
        tester.open("touch")
        assert len(tester.fails("Tap Twin", kind="AMBIGUOUS_TARGET").suggestions) == 2
        tester.fails("Tap Locked", kind="ELEMENT_DISABLED")
        assert tester.phone.taps == []

    def test_a_whole_part_of_a_merged_label_is_found(self, tester):
        tester.open("words")
        tester.fails('Tap "Smith"')
        tester.passes('Tap "Jo Smith"', 'Last should be "opened chat"')

    def test_what_is_covered_is_neither_seen_nor_tapped(self, tester):
        tester.open("state")
        tester.passes("Tap Delete", 'I should see "Delete it?"')
        assert tester.failures('I should see "Notify"')
        assert tester.failures("Tap Notify")
        assert tester.phone.taps == ["Delete"]

    def test_the_keyboard_is_put_away_only_when_in_the_way(self, tester):
        tester.open("form")
        tester.passes("Tap Name", "Tap City")
        assert tester.phone.keyboard
        tester.passes("Tap Send", 'Last should be "sent"')
        assert [tap for tap in tester.phone.taps if tap != "Done"] == ["name", "city", "Send"]

    def test_a_hint_is_not_a_value(self, tester):
        tester.open("form")
        tester.fails('Name should be "Your name"')
        tester.passes("Name should be empty")

    def test_lost_characters_stop_the_next_tap_and_are_not_retyped(self, tester):
        tester.open("form")
        tester.phone.faults.lost_characters = True
        failure = tester.fails("Type 12345 into Name", "Tap Send", kind="INPUT_NOT_ACCEPTED")
        assert failure.observed == "1234"
        assert (tester.phone.events["typing"], "Send" in tester.phone.taps) == (1, False)

    def test_the_right_list_is_scrolled_and_only_to_its_end(self, tester):
        tester.open("lists")
        tester.passes('Tap "Fruit 8"', 'Last should be "Fruit 8"')
        tester.passes('Tap "Order 20"', 'Last should be "Order 20"')
        tester.fails('Scroll to "Order 21"', kind="SCROLL_ELEMENT_NOT_FOUND")
        assert tester.phone.taps == ["Fruit 8", "Order 20"]

    def test_a_system_dialog_is_seen_and_proves_no_absence(self, tester):
        tester.open("device")
        tester.passes("Tap Take a photo")
        tester.fails('I should not see "Theme"', kind="SYSTEM_DIALOG")
        tester.fails("Tap Take a photo", kind="SYSTEM_DIALOG")
        assert tester.phone.taps == ["Take a photo"]

    def test_a_toast_from_an_earlier_action_is_not_this_ones(self, tester):
        tester.open("state")
        toast = 'A toast should say "Sent to printer"'
        tester.passes("Tap Notify", toast)
        tester.fails("Tap Add one", toast)

    def test_nothing_is_tapped_after_going_back_out_of_the_app(self, tester):
        tester.open("home")
        tester.phone.front.stack.pop()
        leave = "Go back" if tester.phone.platform == "android" else "Press the home button"
        tester.fails(leave, "Tap Settings", kind="LEFT_APP")
        assert tester.phone.taps == []
