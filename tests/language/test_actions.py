"""Each action, in the ways that people write it."""

from unittest.mock import ANY

import pytest

from vibetest.language import parse_line
from vibetest.model import steps as s
from vibetest.model.platforms import Platform
from vibetest.model.targets import Role, Target

DOWN, UP, LEFT, RIGHT = (s.Direction(way) for way in ("down", "up", "left", "right"))


def q(name, role=None):
    return Target(name, quoted=True, role=role)


MEANINGS = {
    s.Launch(): ["Open the app", "Given the app is running", "She starts the Deals application"],
    s.Launch((("mode", "a=b"), ("user", "ann"))): ['Open the app with "mode=a=b" and user=ann'],
    s.Close(): ["Close the app", "Force quit the application"],
    s.Restart(): ["Relaunch the app", "Quit and reopen the app", "Kill the app and open it again"],
    s.Background(): ["Minimise the app", "Move the app to background"],
    s.Background("120"): ["Background the app for 2 minutes and return"],
    s.Foreground(): ["Return to the app", "Bring the app back to the foreground"],
    s.KillInBackground(): ["Kill the app in the background"],
    s.ResetData(): ["Clear app data", "Reset the app's data"],
    s.OpenLink("deals://a?b=1"): ["Go to deals://a?b=1", 'Open the deep link "deals://a?b=1"'],
    s.SwitchApp("com.x"): ['Switch to the app "com.x"', "Switch to the com.x app"],
    s.Back(): ["Go back", "Hit the hardware back key", "Go back to the previous screen"],
    s.Home(): ["Press the home button"],
    s.Rotate(): ["Rotate the phone"],
    s.Rotate(s.Orientation.PORTRAIT): ["Turn the phone from landscape to portrait"],
    s.Network(False): ["Go offline", "Enable airplane mode", "Turn Wi-Fi off"],
    s.Network(True): ["Turn off airplane mode", "Turn the network back on"],
    s.Location("51.5", "-0.12"): ["Set the GPS location to (51.5, −0.12)"],
    s.DarkMode(True): [
        "Switch to dark mode",
        "Turn on the device's dark mode",
        "Enable the dark theme on the phone",
    ],
    s.DarkMode(False): ["Switch the phone to light mode"],
    s.Permission("contacts", True): ["Allow Contacts access", "Grant access to the contacts"],
    s.Permission("location", False): ["Revoke the location permission"],
    s.AnswerDialog(True): ["Accept the alert"],
    s.AnswerDialog(False): ["Dismiss the permission prompt"],
    s.PressKey(s.Key.ENTER): ["Hit Return", "Tap Done on the keyboard"],
    s.PressKey(s.Key.SEARCH): ['Press the "Search" key'],
    s.HideKeyboard(): ["Put away the soft keyboard"],
    s.Tap(Target("Back")): ["Tap Back"],
    s.Tap(Target("Search")): ["Press Search"],
    s.Tap(q("Pay", Role.BUTTON)): ['I clicked the button labelled "Pay"', "Tap `Pay` button"],
    s.DoubleTap(q("Map")): ['Double-click "Map"'],
    s.LongPress(q("Mic"), "1.5"): ['Touch and hold "Mic" for 1500 ms'],
    s.TapAt("10%", "20"): [
        "Tap at (10%, 20)",
        "Tap the screen 10% from the left and 20 from the top",
    ],
    s.Swipe(LEFT): ["Swipe from right to left"],
    s.Swipe(RIGHT, q("Left")): ['Swipe "Left" to the right', 'Swipe right on "Left"'],
    s.Scroll(DOWN): [
        "Scroll down the page",
        "Scroll down a little",
        "Scroll down on the Deals screen",
    ],
    s.Scroll(UP, to_end=True): ["Scroll back to the top"],
    s.Scroll(RIGHT, Target("Offers")): ["Scroll right in Offers"],
    s.ScrollTo(q("End")): [
        'Scroll "End" into view',
        'Scroll until "End" is visible',
        'Scroll to "End" until it is visible',
    ],
    s.ScrollTo(q("End"), DOWN): ['Scroll down to "End"', 'Swipe up until I see "End"'],
    s.Drag(Target("Milk"), Target("Done")): ["Drag and drop Milk to Done"],
    s.PullToRefresh(): ["Pull down to refresh"],
    s.Pinch(False): ["Pinch to zoom out"],
    s.Type("Sign in", Target("Note")): ["Type Sign in into Note"],
    s.Type("7", Target("Age")): [
        "Type 7 into Age",
        'Enter "7" as Age',
        "Enter Age as 7",
        'Fill in Age with "7"',
        'In Age, type "7"',
    ],
    s.Type('say "hi" \\', q("A")): ['Type "say \\"hi\\" \\\\" into "A"'],
    s.Type("a and b, then tap C"): ['Type "a and b, then tap C"'],
    s.Type("<unit price>", Target("Price")): ["Type <unit price> into Price"],
    s.Paste(None, Target("Code")): ["Paste into Code", "Paste the clipboard into Code"],
    s.Paste("x", Target("Code")): ['Paste "x" into Code'],
    s.Clear(Target("Note")): ["Clear Note", "Erase the text in Note"],
    s.Pick("Red", Target("Colour")): [
        "Choose Red from Colour",
        'Pick the "Red" option from Colour',
    ],
    s.Pick("M", Target("size")): ['Select size: "M"', 'Choose the size "M" from size'],
    s.Type("x1", Target("Code")): ["Enter **Code:** `x1`", 'Enter a valid code "x1" in Code'],
    s.Pick("Red"): ['Choose "Red" from the dropdown'],
    s.SetValue(Target("Volume"), "40%"): ["Set Volume to 40%", "Slide Volume to 40%"],
    s.SetValue(Target("Due"), "2027-03-08"): [
        "Set Due to March 8, 2027",
        "Set Due to 8th Mar 2027",
    ],
    s.Toggle(Target("Sync"), True): ["Switch Sync back on", "Enable Sync", "Set Sync to on"],
    s.Toggle(Target("Dark mode"), False): ["Turn off Dark mode", "Untick Dark mode"],
    s.Toggle(q("Wi-Fi")): ['Toggle "Wi-Fi"'],
    s.Screenshot("end"): ["Capture a screenshot called end"],
    s.Pause("0.5"): ["Wait for .5 seconds"],
    s.Pause("2"): ["Wait two seconds", "Pause for 2s", "Wait 2 seconds for the page to load"],
    s.WaitFor(q("Done"), seconds="9"): ['Wait 9 seconds for "Done"', 'Wait for "Done" within 9s'],
    s.WaitFor(q("Busy"), gone=True): ['Wait until "Busy" is gone', 'Wait until I don’t see "Busy"'],
    s.Remember(Target("Balance"), "before"): ["Remember the value of Balance as <before>"],
    s.AskPerson(("a", "b"), "otp"): ['Ask a person to "a" and "b" and take the answer as <otp>'],
    s.CallHook("otp", "code"): ['Call the "otp" hook and remember it as <code>'],
    s.Waive("Ad"): ['Allow "Ad" to appear'],
    s.OnPlatform((Platform.IOS,), (s.Back(),)): ["On iOS, go back", "Go back (iOS only)"],
    s.IfAppears(q("Ad"), (s.Tap(q("Ad")),)): [
        'If "Ad" appears, tap it',
        'If I see "Ad", then tap "Ad"',
        'Tap "Ad" if present',
    ],
}


@pytest.mark.parametrize(
    ("line", "step"), [(line, step) for step, lines in MEANINGS.items() for line in lines]
)
def test_a_line_means_its_step(line, step):
    parsed = parse_line(line)
    assert (parsed.error, parsed.steps) == (None, (step,))


A, B = s.Tap(Target("Menu")), s.Tap(Target("Help"))


@pytest.mark.parametrize(
    ("line", "steps"),
    [
        ("Tap Menu and then tap Help", [A, B]),
        ("Tap Menu, then Help", [A, B]),
        ("Tap Menu. Tap Help.", [A, B]),
        ("Menu > Help", [A, B]),
        ("Go to Menu → Help", [A, B]),
        ("Tap Menu twice; tap Help", [A, A, B]),
        ("Go back three times", [s.Back()] * 3),
        ("Scroll to Menu and tap it", [s.ScrollTo(Target("Menu")), A]),
        ("Type 1 into X and 2 into Y", [s.Type("1", Target("X")), s.Type("2", Target("Y"))]),
        ("Enter 1 for X and 2 as Y", [s.Type("1", Target("X")), s.Type("2", Target("Y"))]),
        ("If Menu appears, tap Menu and tap Help", [s.IfAppears(Target("Menu"), (A, B))]),
        (
            "On iOS, tap Menu on the home screen to open the list and then tap Help in the top bar",
            [s.OnPlatform((Platform.IOS,), (ANY, ANY))],
        ),
        ("", []),
        ("  # Tap Menu", []),
    ],
)
def test_a_line_can_hold_several_steps_or_none(line, steps):
    parsed = parse_line(line)
    assert (parsed.error, list(parsed.steps)) == (None, steps)


@pytest.mark.parametrize(
    "lead", ["And I ", "12. ", "3) ", "- [x] ", "* ", "**When** the user ", "Step 4: ", "// # "]
)
def test_lead_ins_mean_nothing(lead):
    assert parse_line(f"{lead}tap Menu").steps == (A,)
