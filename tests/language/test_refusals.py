"""Lines that must not be guessed at, each beside a control that reads."""

import pytest

from vibetest.language import parse_line


@pytest.mark.parametrize(
    ("refused", "control"),
    [
        ("Do not tap Save", "Tap Save"),
        ("Tap Save unless it is grey", "Tap Save"),
        ("Tap Save at least twice", "Tap Save twice"),
        ('Tap Save until "Done" appears', 'Tap Save if "Done" appears'),
        ("Tap Save or Cancel", 'Tap "Save or Cancel"'),
        ("Tap Save (not Send)", "Tap Save (top right)"),
        ('Tap "Save" (x2)', 'Tap "Save" (twice)'),
        ('Tap "Save" (a toast appears)', 'Tap "Save" (a blue disc)'),
        ("Tap Save to verify the total", "Tap Save to keep the total"),
        ('Tap Save to see "Done"', "Tap Save to see the list"),
        ("Tap Save to open the list and delete it", "Tap Save to open the list"),
        ("Tap Save and confirm", "Tap Save and continue"),
        ("Tap Scan and Select Items", "Tap Scan and select Items"),
        ('Tap "Milk" delete button', 'Tap "Milk" toolbar button'),
        ("Tap Share on Android", 'Tap "Share" on Android'),
        ('Tap A and tap B if "C" appears', 'Tap A and if "C" appears, tap B'),
        ('Tap "Pay" → Receipt form', 'Tap "Pay" → "Receipt form"'),
        ("Tap Pay > Order placed", "Tap Pay > Order history"),
        ("Tap Pay > enter amount", "Tap Pay > Amount"),
        ("Launch it > Deals", "Menu > Deals"),
        ("Swipe Milk left to reveal Bin; tap it", "Swipe Milk left; tap it"),
        ("Tap the size dropdown and picks one size", "Tap the size dropdown and picks Large"),
        ("Tap Share on a deal", "Tap Share on Twitter"),
        ("Tap to wake", "Tap to the Wake button"),
        ("Tap {Icons.star}", "Tap <icon>"),
        ("Tap the same button", "Tap the save button"),
        ("Tap edit in a hurry", "Tap add a deal"),
        ("Choose the delivery method", "Choose the delivery button"),
        ('Confirm "Sent" by tapping Done', "Leave the form by tapping Done"),
        ("Scroll offset jumps to the top", "Scroll the feed to the top"),
        ("Type 3 long words into Note", "Type 3 Long Lane into Note"),
        ("Type 9 digits and the Pay button should be disabled", "Type should be disabled"),
        ("Clear the saved deals", "Clear the address"),
        ("Turn on Bluetooth on the phone", "Turn on Bluetooth"),
        ("Wait for syncing", "Wait for Syncing"),
        ('Wait for "Map" to finish', 'Wait for "Map" to load'),
        ("I should not see a.txt in Recent", 'I should not see "a.txt" in Recent'),
        ("The app has crashed", 'The app has "crashed"'),
        ("Verify deal appears", "Verify Deal appears"),
        ("The basket should be empty", "The basket field should be empty"),
        ("The server response should be 200", "Response should be 200"),
        ('The Pay button is "Disabled"', 'The Pay button says "Disabled"'),
        ("Tap the seller's Reviews tab", "Tap the Seller's Reviews tab"),
        ("Tap the latest deal", "Tap Latest deal"),
        ("That row should be selected", "This week should be selected"),
        ("I should see the side bar", "I should see the search bar"),
        ("The sale badge is NOT shown", "Sale is NOT shown"),
        ("There should be 4 replies", "There should be 4 rows"),
        ("Make sure any deals are listed", "Make sure Deals is listed"),
        ("Tap Next (Cart > Pay)", "Tap Next > Pay"),
        ("Tap the top of the Milk row", "Tap the Milk row"),
        ("Pick 2 different deals", "Pick 2 adults"),
        ("Choose playlist", "Choose jazz"),
        ('I see Signed in as "Ann"', 'I see Owner as "Ann"'),
        ("Tap any message", "Tap Message"),
        ("Tap the first result", "Tap the first row"),
        ("Tap it", "Scroll to Save and tap it"),
        ("Press the power button", "Tap the power button"),
        ("The list scrolls down", "The user scrolls down"),
        ("Scroll up to the bottom", "Scroll down to the bottom"),
        ("Drag Add to cart to Bin", 'Drag "Add to cart" to Bin'),
        ("Type Made in Italy in Note", "Type Made in Italy into Note"),
        ("Type a name into Name", "Type Ann into Name"),
        ("Type password into Password", "Type hunter into Password"),
        ('Type "x" into any search bar', 'Type "x" into the search bar'),
        ('Type "x into Name', 'Type "x" into Name'),
        ("Set Due to 01/02/2027", "Set Due to 2027-02-01"),
        ("Set the location to 91, 0", "Set the location to 90, 0"),
        ("Open the Settings app", "Open the Deals app"),
        ("Go to example.com", "Go to https://example.com"),
        ('Check "Remember me"', 'Check the "Remember me" checkbox'),
        ("Verify I tap Save", "Verify I see Save"),
        ('Wait for "Save" to be enabled', 'Wait for "Save" to be visible'),
        ("Save Total as draft", "Remember Total as draft"),
        ("I should not see errors", 'I should not see "errors"'),
        ("I should not see Save and Cancel", 'I should not see "Save" and "Cancel"'),
        ("The keyboard should not be visible", '"Keyboard" should not be visible'),
        ('I should see only "A"', 'I should see "A"'),
        ('I should see "A" or "B"', 'I should see "A" and "B"'),
        ('I should see a red "A" label', 'I should see a warning "A" label'),
        ('I should see "Total" ($5)', 'Tap "Total" (new this week)'),
        ('I should see "A" for 10 seconds', 'I should see "A" within 10 seconds'),
        ("I should see Cart is empty", "I should see that Cart is empty"),
        ("Verify Page not found", "Verify Page is not found"),
        ("I should see Ready in 5 minutes", 'I should see "Ready" in 5 minutes'),
        ("I should not see Viewed 3 times", 'I should not see "Viewed" 3 times'),
        ("I should see 3 items", "I should see 3 rows"),
        ("Total should be correct", 'Total should be "correct"'),
        ("Total should be about 5", "Total should be 5 within 1"),
        ("Total should be 5 or 6", "Total should be 5 or more"),
        ("Total should never be 5", "Total should not be 5"),
        ("Given Total is 5", "Then Total is 5"),
        ("Status should be Enabled", "Status should be enabled"),
        ("The Sync switch should be enabled", "The Sync switch should be on"),
        ("Leave Note empty", "Note is empty"),
        ('"A" should not come before "B"', '"A" should come before "B"'),
        ('If "A" does not appear, tap B', 'If "A" appears, tap B'),
        ('If "A" appears, tap B, otherwise tap C', 'If "A" appears, tap B, then tap C'),
        ('If "A" appears, tap B and I should see "C"', 'On iOS, tap B and I should see "C"'),
        ('If "A" appears, on iOS, B should be on', 'If "A" appears, on iOS, turn B on'),
        ('I should see "A" if "B" appears', 'Tap "A" if "B" appears'),
    ],
)
def test_a_refusal_gives_a_reason_and_a_way_out(refused, control):
    line = parse_line(refused)
    assert line.steps == ()
    assert line.error.message
    assert line.error.advice
    assert parse_line(control).error is None


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("1. Tap Save unless busy", "unless"),
        ('Go back and type "x into Name', '"x'),
        ("Go back and create an order", "create"),
    ],
)
def test_the_column_is_that_of_the_trouble(line, word):
    assert parse_line(line).error.column == line.index(word) + 1


@pytest.mark.parametrize(
    ("typo", "fix"),
    [
        ("2. Tpa Save", "2. Tap Save"),
        ('Note shuold be "shuold"', 'Note should be "shuold"'),
        ("Type 5 itno Price", "Type 5 into Price"),
        ("Save should be enabeld", "Save should be enabled"),
        ("Restrat the app", "Restart the app"),
        ("Lgo in as ann", "Log in as ann"),
        ("Complete the checkout", None),
        ('I should see a red "A"', None),
    ],
)
def test_a_typo_is_refused_with_a_fix_that_is_only_offered(typo, fix):
    line = parse_line(typo, ("Log in as <user>",))
    assert (line.steps, line.error.fix) == ((), fix)


@pytest.mark.parametrize(
    ("make", "most"),
    [
        (lambda n: f"Tap A {n} times", 100),
        (lambda n: f"Wait {n} seconds", 3600),
        (lambda n: f'Type "{"x" * (n - 7)}"', 4000),
        (lambda n: "Tap " + "Word " * n, 8),
        (lambda n: 'If "A" appears, ' * n + "go back", 3),
        (lambda n: 'Tap "A"' + ' below "B"' * n, 4),
        (lambda n: f"Tap A 100 times, tap B 99 times, go back {n - 199} times", 200),
    ],
)
def test_limits_are_exact(make, most):
    assert parse_line(make(most)).error is None
    assert parse_line(make(most + 1)).error
