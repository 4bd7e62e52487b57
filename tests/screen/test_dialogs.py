"""An absence in a run, when one of the app's own dialogs has come up."""

import pytest

from tests.screen.asking import step, web
from tests.trees import APP, android, button, field, group, hierarchy, ios, text, window
from vibetest.screen import judge, read_screen, unless_behind_dialog

WHOLE, CARD = (0, 0, 400, 800), (40, 300, 360, 500)
QUESTION = (text("Are you sure?"), button("Keep"), button("Remove"))
NOTICE = (text("All done"), button("OK"))
GONE = 'I should not see "Milk"'


def page(*names):
    return [text("Basket"), *map(text, names)]


def alert_on_ios(names, words):
    return ios(*page(*names), group(*words, ios_type="Alert", box=CARD))


def over_a_scrim(names, words):
    return android(*page(*names), group(clickable=True, box=WHOLE), group(*words, box=CARD))


def on_the_web(names, words, box=CARD):
    behind = [
        ("text", (0, 50 * n, 400, 50 * n + 50), {"text": one.text, "covered_by": 2})
        for n, one in enumerate(page(*names))
    ]
    inside = [
        (
            one.kind,
            (40, box[1] + 50 * n, 360, box[1] + 50 * n + 50),
            {"text": one.text, "parent": 3},
        )
        for n, one in enumerate(words)
    ]
    return web(("group", WHOLE, {"parent": 0}), ("dialog", box, {"parent": 0}), *inside, *behind)


def alone(words):
    """Android's tree of a dialog has nothing of the page under it."""
    return hierarchy(window(*words, box=CARD))


def in_a_run(line, source, *earlier):
    check, screen = step(line), read_screen(source, APP)
    judgement = judge(check, [screen])
    assert judgement.holds, "one snapshot alone shows nothing amiss"
    before = [read_screen(one, APP) for one in earlier or [android(*page("Milk"))]]
    return unless_behind_dialog(judgement, check, screen, before, "en_US")


@pytest.mark.parametrize("dialog", [alert_on_ios, over_a_scrim, on_the_web])
@pytest.mark.parametrize("line", [GONE, 'I should see "Milk" 0 times'])
def test_what_a_question_covers_is_not_gone(dialog, line):
    covered = in_a_run(line, dialog(["Milk"], QUESTION))
    assert not covered.holds and '"Are you sure?" now covers' in covered.failure.message
    assert in_a_run(line, dialog([], QUESTION)).holds
    assert in_a_run(f"{line} on screen", dialog(["Milk"], QUESTION)).holds


@pytest.mark.parametrize("dialog", [alert_on_ios, on_the_web])
def test_nor_is_what_a_notice_covers(dialog):
    assert not in_a_run(GONE, dialog(["Milk"], NOTICE)).holds
    assert in_a_run(GONE, dialog([], NOTICE)).holds


def test_a_question_that_is_alone_in_the_tree_has_taken_nothing_away():
    menu = alone([button("Share"), button("Delete")])
    assert not in_a_run(GONE, alone(QUESTION)).holds
    assert not in_a_run(GONE, alone(QUESTION), menu, android(*page("Milk"))).holds
    assert in_a_run('I should not see "Share"', alone(QUESTION), menu, android(*page())).holds
    assert in_a_run('I should not see "Error"', alone(QUESTION)).holds
    assert in_a_run(GONE, alone(NOTICE)).holds


def test_a_new_page_over_the_old_one_is_an_absence():
    form = [text("New here?"), field(hint="Name"), button("Join"), button("Sign in")]
    assert in_a_run(GONE, over_a_scrim(["Milk"], form)).holds
    assert in_a_run(GONE, on_the_web(["Milk"], QUESTION, box=WHOLE)).holds
    assert in_a_run(GONE, ios(text("Milk", visible=False), *QUESTION)).holds
