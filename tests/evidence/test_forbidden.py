from msgspec.structs import replace

from tests.evidence.made import CHECKED, FILE, WRONG, failure, record, run, seen
from tests.trees import text
from vibetest.evidence.gate.forbidden import never_seen
from vibetest.model.checks import Expected, Never
from vibetest.model.plan import Plan, PlannedStep
from vibetest.model.steps import Back

PAYWALL = "Upgrade to Pro"


def test_a_text_is_unproven_until_a_screen_shows_it(store):
    texts = [PAYWALL, "Upgrade to Pr", "Error"]
    record(store, run(events=[seen(store, text("Home")), CHECKED], never=tuple(texts)))
    assert never_seen(store, [], texts) == texts
    screens = [seen(store, text("Welcome")), seen(store, text(PAYWALL))]
    waiving = run(events=[*screens, CHECKED], file="free.yaml", never=("Error",))
    record(store, waiving)
    assert never_seen(store, [], texts) == ["Upgrade to Pr", "Error"]
    assert never_seen(store, [], [PAYWALL]) == []


def test_a_red_for_the_text_is_a_sighting_and_another_red_is_not(store):
    record(store, run(replace(WRONG, expected=PAYWALL)))
    assert never_seen(store, [], [PAYWALL]) == [PAYWALL]
    record(store, run(replace(failure("FORBIDDEN_TEXT"), observed=f"{PAYWALL} today")))
    assert never_seen(store, [], [PAYWALL, "Error"]) == ["Error"]


def test_a_scenarios_own_texts_are_listed_with_their_cells_in(store):
    steps = [Back(), Never(Expected("<word>", True)), Never(Expected("<later>", True))]
    plan = Plan(
        "A deal", FILE, tuple(PlannedStep(one, "", values={"word": "NaN"}) for one in steps)
    )
    assert never_seen(store, [plan, plan], []) == ["NaN"]


def test_a_text_is_literal_even_if_it_is_a_number(store):
    record(store, run(events=[seen(store, text("$5.00")), CHECKED]))
    assert never_seen(store, [], ["5", "$5.00"]) == ["5"]


def test_the_screens_of_a_run_that_watched_for_the_text_are_not_read(store, monkeypatch):
    record(store, run(events=[seen(store, text("Home")), CHECKED], never=(PAYWALL,)))
    read = []
    monkeypatch.setattr(store, "screen", lambda tree, app: read.append(tree))
    assert (never_seen(store, [], [PAYWALL]), len(read)) == ([PAYWALL], 0)
    assert (never_seen(store, [], [PAYWALL, "Error"]), len(read)) == ([PAYWALL, "Error"], 1)


def test_an_empty_screen_is_no_sighting(store):
    record(store, run(events=[seen(store), CHECKED]))
    assert never_seen(store, [], [PAYWALL]) == [PAYWALL]
