"""Other people's wordings, each beside the plain line that it means or that it must not become."""

import pytest

from vibetest.language import parse_line, reading


def readings(text):
    line = parse_line(text)
    assert line.error is None
    return [reading(step) for step in line.steps]


@pytest.mark.parametrize(
    ("wording", "plain"),
    [
        ('Tap once on "Pay"', "Tap Pay"),
        ("Tap 3 times on Logo", "Tap Logo, tap Logo, tap Logo"),
        ('Tap long on "Milk"', "Long press Milk"),
        ("When the Pay button is clicked", "Tap Pay"),
        ("Click [**Pay**]", "Tap Pay"),
        ("Press Yes to Delete Account", "Tap Yes"),
        ("Scroll to the end of the receipt page", "Scroll to the bottom"),
        ("Switch off the Wi-Fi network", "Go offline"),
        ("Tap: Pay", "Tap Pay"),
        ("Tap Pay located in the toolbar", "Tap Pay"),
        ("Type B into Grade", 'Type "B" into Grade'),
        ("The offers section is shown", 'I should see "offers"'),
        ("☐ Tap Pay", "Tap Pay"),
        ("Tap the Keep button of the dialog", "Tap Keep"),
        ("Tap Invoices folder", "Tap Invoices"),
        ("Tap Terms text", "Tap Terms"),
        ("Tap Back to search", 'Tap "Back to search"'),
        ("Tap Back to search the list", "Tap Back"),
        ("Tap login with Apple", 'Tap "login with Apple"'),
        ('Scroll down the page to find "Fees"', "Scroll down to Fees"),
        ("Scroll slightly down", "Scroll down"),
        ("Swipe fast left", "Swipe left"),
        ("Enter a deposit of 500", "Type 500 into deposit"),
        ('Put "Ann" in the Name field', "Type Ann into Name"),
        ('Enter the email address "a@b.example" in Login', "Type a@b.example into Login"),
        ('Select "Red" colour from Paint', "Select Red from Paint"),
        ("Activate the Sync switch", "Turn on Sync"),
        ("Mark the Terms checkbox as checked", "Tick Terms"),
        ("When the app is relaunched", "Restart the app"),
        ("When the phone is turned to landscape", "Rotate to landscape"),
        ('I should not find "Fees"', 'I should not see "Fees"'),
        ('I am unable to see "Fees"', 'I should not see "Fees"'),
        ('I see the error message as "Too low"', 'I should see "Too low"'),
        ("I see Receipt text and Done button", 'I should see "Receipt" and "Done"'),
        ("Scroll to the Pay button and tap", "Scroll to Pay and tap Pay"),
        ("Tap the Sync switch to off", "Turn off Sync"),
        ("Tap the plus symbol", 'Tap "plus"'),
        ("Choose size as Large", "Select Large from size"),
        ('Enter code "x1" in the sign-up form', 'Type "x1" into code'),
        ('Verify: I see: "Fees"', 'I should see "Fees"'),
        ("I see Order Placed message", 'I should see "Order Placed"'),
        ("When the app is opened", "Open the app"),
        ("Wait 2 seconds for all rows to load", "Wait 2 seconds"),
        ("Enter city: Oslo", 'Type "Oslo" into city'),
        ("Choose crust: Thin", "Select Thin from crust"),
        ("Turn off Wi-Fi on the emulator", "Go offline"),
        ("Enter city as New York", 'Type "New York" into city'),
        ("Total Should Be Visible", "I should see Total"),
        ("Tap the Pay button shown in the toolbar", "Tap Pay"),
        ('Press on the key "Tab"', "Press the tab key"),
        ('Enter "x1" as an invalid code', 'Type "x1" into code'),
        ("Scroll to Pay and click to it", "Scroll to Pay and tap Pay"),
        ('I see "tea" in the search bar', 'The search field should contain "tea"'),
        ("Pay should be in a disabled state", "Pay should be disabled"),
    ],
)
def test_a_wording_means_what_its_plain_line_means(wording, plain):
    assert readings(wording) == readings(plain)


@pytest.mark.parametrize(
    ("refused", "control"),
    [
        ('Then "Pay" is tapped', 'When "Pay" is tapped'),
        ('When "Pay" is not tapped', 'When "Pay" is tapped'),
        ("Then the app is restarted", "When the app is restarted"),
        ("Given backup is enabled", "Given backup should be enabled"),
        ("Enter the last digits of 4242", "Enter the amount of 4242"),
        ('Put "Milk" in Cart', 'Put "Milk" in the Cart field'),
        ('Tap Search to find "Milk"', "Tap Search to find a shop"),
        ("Tap Close without paying", 'Tap "Close without paying"'),
        ("I see Fees And I see the tax", "I see Fees And Tax"),
        ("Banner can be hidden", "Banner can be seen"),
        ("Sync can be turned on", "Sync should be turned on"),
        ("Verify draft still exists", "Verify Draft still exists"),
        ("Tap Plus x3", "Tap x3"),
        ('Tap "Later" > Closes', 'Tap "Later" > Close'),
        ("Toggle off", "Toggle off Sync"),
        ("Tap again to undo it", "Tap Like to undo it"),
        ("Tap photo in list", "Tap Photo in list"),
        ("Select the delivery days", "Select the Delivery days"),
        ("Select your plan from dropdown", "Select Gold from dropdown"),
        (
            "I should not see Milk under Bought items today",
            'I should not see "Milk" under "Bought"',
        ),
        ("I see 4 delivery options", 'I see "4 delivery options"'),
        ("Go back and tap", "Scroll to Pay and tap"),
        ("Tap the Sync button to off", "Tap the Sync toggle to off"),
        ("Wait for no spinner", "Wait for the spinner to disappear"),
        ("Tap a row in the list", "Tap the first row in the list"),
        ("Tap the chosen deal", "Tap the Chosen deal"),
        ("Tap the shared playlist", "Tap the Shared playlist"),
        ("Tap the matching result", "Tap Matching result"),
        ("Select the Country", "Select Country"),
        ("Tap Pay button belonging to Ann", "Tap Pay button next to Ann"),
        ("Tap Name of Profile screen", "Tap Name on Profile screen"),
        ("Clear city from input", "Clear city input"),
        ("Wait until Status shows progress", "Wait until Status shows"),
        ("Toggle off stops the alarm", "Toggle off Alarm"),
        ("Press Ctrl + S", "Press S"),
        ("Press enter in the Note field", "Press enter"),
        ("**Choose Seat**", "**Tap Seat**"),
        ("**Tap Seat:**", "Tap **Seat:**"),
        ("Enter city: any", "Enter city: Rome"),
        ("Long press removes deal", "Long press Removes deal"),
        ("Tap OK on Terms", "Tap Pay on Delivery"),
        ("I see Deals with Gold stars", "I see Deals with Gold Stars"),
        ("Click to Continue", "Click to Offers"),
        ("I should find Milk", 'I should find "Milk"'),
    ],
)
def test_a_near_wording_is_not_guessed_at(refused, control):
    assert parse_line(refused).error
    assert parse_line(control).error is None
