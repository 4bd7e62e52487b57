import pytest

from vibetest.language import rename_target


@pytest.mark.parametrize(
    ("line", "new", "changed"),
    [
        ("2. Tap the save button twice", "Keep", "2. Tap the Keep button twice"),
        ("Tap “Save”", 'Say "hi"', 'Tap "Say \\"hi\\""'),
        ("Tap Save", "Keep or bin", 'Tap "Keep or bin"'),
        ("Tap Save", "Save twice", 'Tap "Save twice"'),
        ("Tap Save", "SAVE", "Tap SAVE"),
        ('Type "Save" into Save', "Keep", 'Type "Save" into Keep'),
        ('Save should be "Save"', "Keep", 'Keep should be "Save"'),
        ("Tap Save to save the deal", "Keep", "Tap Keep to save the deal"),
        ("If Save appears, tap Save", "Keep", "If Keep appears, tap Keep"),
        ("Scroll to Save and tap it", "Keep", "Scroll to Keep and tap it"),
        ('I should see "Save" below Save', "Keep", 'I should see "Save" below Keep'),
        ('I should see id "Save"', "keep", 'I should see id "keep"'),
    ],
)
def test_a_target_is_renamed(line, new, changed):
    assert rename_target(line, "Save", new) == changed


@pytest.mark.parametrize(
    "line",
    [
        "I should see Save",
        'I should not see the "Save" button',
        '"Save" should never appear',
        '"Save" should appear 0 times',
        '"Save" should come before "Send"',
        'Title should contain "Save"',
        'Select "Save" from Action',
        "Tap Save all",
        "Tap Autosave",
        "Log in as Save",
        "# Tap Save",
        'Tap Save "',
    ],
)
def test_nothing_else_is_touched(line):
    assert rename_target(line, "Save", "Keep", ("Log in as <user>",)) == line


def test_a_longer_reading_is_renamed_whole():
    assert rename_target("Tap Sign in to continue", "sign in to continue", "Go on") == "Tap Go on"
