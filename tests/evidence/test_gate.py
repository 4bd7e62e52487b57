"""The gate's decision, with no store and no device."""

from datetime import date

import pytest
from msgspec.structs import replace

from tests.evidence.made import BUILD, DEVICES, FILE, SEAL, WRONG, failure, verdict
from vibetest.evidence.accessibility import Audit, Problem, View
from vibetest.evidence.gate import counting
from vibetest.evidence.gate.counting import Demand, Required, cells
from vibetest.evidence.gate.decision import Facts, decide, deciding
from vibetest.evidence.rules import compare
from vibetest.model.devices import Build
from vibetest.model.plan import Plan
from vibetest.model.platforms import Platform
from vibetest.model.screen import Rect
from vibetest.screen.audit import Finding, Rule

PLAN = Plan("A deal", FILE, (), sources=("requirements.md#R6",), key="key", seal=SEAL)
DRAFT = replace(PLAN, file="scenarios/new.yaml", seal=None)
TODAY = date(2026, 3, 10)
LOST = failure("DEVICE_UNREACHABLE")
PROBLEM = Problem(
    Finding(Rule.NAME, "input", "Price", "It has no name", Rect(0, 0, 9, 9)),
    View("", "", Platform.WEB, 1, ""),
    ("Price",),
    ("A deal",),
    new=False,
)


def demand(plans=(PLAN,), on=("pixel8",), build=BUILD, **settings):
    devices = tuple(Required(name, DEVICES[name].platform, build) for name in on)
    return Demand(tuple(plans), devices, TODAY, **settings)


def gate(*verdicts, fresh=(), facts=None, **wanted):
    asked = demand(**wanted)
    return decide(asked, cells(asked, verdicts, fresh), facts or Facts())


def missing(asked, verdicts):
    return counting.missing(cells(asked, verdicts), TODAY)


def holds(decision):
    return [(hold.outcome, hold.reason) for hold in decision.holds]


def quarantined(until):
    return [replace(PLAN, seal=replace(SEAL, quarantined_until=until))]


def test_sealed_and_passed_on_a_real_device_is_gated():
    decision = gate(verdict())
    assert decision.closing == "Verdict: gated. The build passes."
    assert decision.as_json() == {
        "outcome": "passed",
        "verdict": "gated",
        "holds": [],
        "questions": {
            "who": "1 scenario sealed by Ada, authorship unverified (no trusted signature).",
            "where": "On pixel8 (Android 15, a real device).",
            "answers": "From requirements.md, as sealed.",
        },
        "notes": [],
        "dropped": [],
        "uncovered": [],
        "never_seen": [],
        "accessibility": [],
    }
    assert missing(demand(), [verdict()]) == {}


def test_a_red_holds_the_gate_and_is_not_run_again():
    decision = gate(verdict(WRONG))
    assert decision.closing == "Verdict: gated. The build does not pass (app)."
    reason = "A deal on pixel8 is red: VALUE_MISMATCH."
    assert decision.as_json()["holds"] == [{"outcome": "app", "reason": reason}]
    assert decision.holds[0].of_run
    assert missing(demand(), [verdict(WRONG)]) == {}


@pytest.mark.parametrize(
    "other",
    [
        {"seal": None},
        {"key": "older"},
        {"row": "another"},
        {"file": "another.yaml"},
        {"device": "moto"},
        {"info": DEVICES["iphone"]},
        {"build": Build(marker="480")},
        {"build": Build(version="48")},
        {"end": False},
        {"events": ()},
    ],
    ids=lambda other: next(iter(other)),
)
def test_only_a_whole_sealed_pass_for_this_build_key_and_device_counts(other):
    decision = gate(verdict(**other))
    assert decision.outcome != "passed"
    assert decision.verdict == "blind to device"
    assert missing(demand(), [verdict(**other)]) == {"pixel8": [PLAN]}


def test_every_row_must_pass_on_every_required_device():
    second = replace(PLAN, row="2")
    wanted = {"plans": [PLAN, second], "on": ["pixel8", "iphone"]}
    ran = [verdict(), verdict(row="2"), verdict(device="iphone", row="2")]
    assert holds(gate(*ran, **wanted)) == [("lab", "A deal on iphone has not run.")]
    assert gate(*ran, **wanted).verdict == "blind to device"
    assert missing(demand(**wanted), ran[:1]) == {"iphone": [PLAN, second], "pixel8": [second]}
    assert gate(*ran, verdict(device="iphone"), **wanted).outcome == "passed"
    assert gate(verdict(WRONG, device="iphone", row="2"), **wanted).outcome == "app"


def test_a_hash_identifies_a_build_whatever_its_marker():
    wanted, other = Build(digest="abc"), Build(digest="abd", marker="48")
    assert gate(verdict(build=Build("abc", "48")), build=wanted).outcome == "passed"
    assert gate(verdict(build=other), build=Build("abc", "48")).outcome == "lab"
    assert gate(verdict(build=other), build=BUILD).outcome == "passed"
    assert gate(verdict(WRONG, build=other), verdict(build=wanted), build=wanted).holds == ()


def test_a_marker_that_is_asked_for_must_have_been_verified_but_hides_no_red():
    both, unmarked = Build("abc", "48"), Build("abc")
    assert gate(verdict(build=unmarked), build=both).outcome == "lab"
    assert gate(verdict(WRONG, build=unmarked), verdict(build=both), build=both).outcome == "app"


def test_with_no_hash_or_marker_only_the_gates_own_runs_count():
    unknown = verdict(build=Build())
    assert gate(unknown, build=Build()).outcome == "lab"
    decision = gate(unknown, build=Build(), fresh=["first"])
    assert decision.outcome == "passed"
    assert decision.notes == (
        "The build on pixel8 has no hash or marker, so no earlier run counts.",
    )


def test_a_fresh_run_on_another_build_can_fail_the_gate_but_not_pass_it():
    stale = verdict(failure("STALE_BUILD"), build=Build())
    decision = gate(verdict(LOST), stale, fresh=["first"])
    assert (decision.outcome, decision.verdict) == ("device", "blind to device")
    assert decision.questions.where == "Nowhere: no device gave a verdict on the app."
    assert gate(verdict(build=Build()), fresh=["first"]).outcome == "lab"


@pytest.mark.parametrize("kind", ["DEVICE_UNREACHABLE", "SYSTEM_DIALOG"])
def test_a_red_that_is_not_the_apps_is_run_again_and_then_forgiven(kind):
    assert missing(demand(), [verdict(failure(kind))]) == {"pixel8": [PLAN]}
    assert gate(verdict(failure(kind)), verdict()).outcome == "passed"


@pytest.mark.parametrize("order", [1, -1])
def test_flaky_stays_red(order):
    ran = [verdict(WRONG), verdict(), verdict()][::order]
    reason = "A deal on pixel8 is flaky: it has been both red and green on this build."
    assert holds(gate(*ran)) == [("app", reason)]
    assert gate(*ran).holds[0].of_run
    assert [(one.flaky, one.passed) for one in deciding(cells(demand(), ran))] == [(True, False)]
    assert missing(demand(), ran) == {}


@pytest.mark.parametrize("other", [{"build": Build(marker="47")}, {"key": "old"}, {"seal": None}])
def test_a_red_of_another_build_or_key_or_of_a_draft_is_no_flakiness(other):
    assert gate(verdict(WRONG, **other), verdict()).outcome == "passed"


@pytest.mark.parametrize(
    ("until", "outcome"),
    [("2026-03-11", "passed"), ("2026-03-10", "passed"), ("2026-03-09", "app"), ("soon", "app")],
)
def test_a_quarantine_excuses_flakiness_until_its_day_is_over(until, outcome):
    assert gate(verdict(WRONG), verdict(), plans=quarantined(until)).outcome == outcome


def test_a_quarantine_is_shown_and_excuses_no_plain_red():
    plans = quarantined("2026-04-01")
    ran = [verdict(WRONG), verdict()]
    note = "A deal is flaky on pixel8, quarantined until 2026-04-01."
    assert gate(*ran, plans=plans).notes == (note,)
    assert gate(*ran, plans=plans).verdict == "gated"
    assert [(one.flaky, one.passed) for one in deciding(cells(demand(plans), ran))] == [
        (True, True)
    ]
    assert gate(verdict(), plans=plans).notes == ()
    assert gate(verdict(WRONG), plans=plans).outcome == "app"
    assert missing(demand(plans), [verdict(WRONG)]) == {"pixel8": plans}
    assert missing(demand(plans), ran) == {}


def test_shards_are_compared_with_each_other_but_flakiness_is_never_the_devices():
    ran = [verdict(failure("ELEMENT_NOT_FOUND")), verdict(device="moto", batch="second")]
    assert gate(*ran, on=["pixel8", "moto"]).outcome == "device"
    flaky = [*ran, verdict(batch="third")]
    assert gate(*flaky, on=["pixel8", "moto"]).outcome == "app"
    assert deciding(cells(demand(on=["pixel8", "moto"]), flaky))[0].outcome == "app"


def test_a_red_that_another_device_excused_is_flakiness_once_it_passes_there():
    both = {"on": ["pixel8", "moto"]}
    together = compare([verdict(failure("ELEMENT_NOT_FOUND")), verdict(device="moto")])
    assert together[0].outcome == gate(*together, **both).outcome == "device"
    assert deciding(cells(demand(**both), together)) == together
    assert gate(*together, verdict(batch="second"), **both).outcome == "app"
    dialog = compare([verdict(failure("SYSTEM_DIALOG")), verdict(device="moto")])
    assert gate(*dialog, verdict(batch="second"), **both).outcome == "passed"


def test_a_draft_holds_the_gate_and_is_never_run():
    plans = [PLAN, DRAFT, replace(DRAFT, row="2")]
    decision = gate(verdict(), verdict(file=DRAFT.file), plans=plans)
    reason = "scenarios/new.yaml is not sealed. A person must run `vibetest seal`."
    assert holds(decision) == [("invalid", reason)]
    assert not decision.holds[0].of_run
    assert decision.verdict == "blind to intent"
    assert decision.questions.who.endswith("(no trusted signature); 1 scenario not sealed.")
    assert decision.questions.answers == (
        "From requirements.md, as sealed. Nobody has confirmed those of 1 scenario."
    )
    assert missing(demand(plans), []) == {"pixel8": [PLAN]}
    assert gate(plans=[DRAFT]).questions.answers == "Nobody has confirmed those of 1 scenario."


def test_nothing_to_test_is_no_pass():
    empty = gate(plans=[])
    assert (holds(empty), empty.verdict) == (
        [("invalid", "There are no scenarios.")],
        "blind to both",
    )
    assert empty.questions.who == "Nobody: there are no scenarios."
    assert empty.questions.answers == "From nowhere."
    assert holds(gate(on=[])) == [
        ("invalid", "There are no devices. Name an app in vibetest.yaml.")
    ]


def test_what_was_dropped_holds_the_gate():
    decision = gate(verdict(), facts=Facts(dropped=("a row is gone",)))
    way_out = "If that is meant, a person must run `vibetest seal --dropped REF`."
    assert (holds(decision), decision.verdict) == (
        [("invalid", f"a row is gone. {way_out}")],
        "blind to intent",
    )
    assert decision.as_json()["dropped"] == ["a row is gone"]


@pytest.mark.parametrize(
    ("device", "kind", "other", "what"),
    [
        ("chrome", "browser", "emulator", "a browser"),
        ("avd", "emulator", "browser", "an emulator"),
        ("unknown", "emulator", "browser", "not known to be a real device"),
    ],
)
def test_a_stand_in_passes_only_if_accepted_and_is_never_called_real(device, kind, other, what):
    refused = gate(verdict(device=device), on=[device], accept=(other,))
    advice = f"Require a real device, or put `{kind}` in `gate: accept:`."
    assert holds(refused) == [("device", f"{device} is {what}. {advice}")]
    assert refused.notes == ()
    accepted = gate(verdict(device=device), on=[device], accept=(kind,))
    assert accepted.closing == "Verdict: blind to device. The build passes."
    assert accepted.notes == (f"The project accepts {device} in place of a real device.",)


@pytest.mark.parametrize(
    ("devices", "expected"),
    [
        (["pixel8", "chrome"], "gated"),
        (["pixel8", "avd"], "gated"),
        (["pixel8", "simulator"], "blind to device"),
        (["avd", "chrome"], "blind to device"),
    ],
)
def test_each_phone_platform_needs_a_real_device(devices, expected):
    assert gate(*(verdict(device=name) for name in devices), on=devices).verdict == expected


def test_a_row_that_ran_on_an_emulator_under_a_real_phones_name_is_noticed():
    emulated = replace(DEVICES["avd"], name="pixel8")
    plans = [replace(PLAN, row="2"), PLAN]
    decision = gate(verdict(), verdict(row="2", info=emulated), plans=plans)
    assert decision.outcome == "device"
    assert decision.questions.where == (
        "On pixel8 (Android 15, an emulator), pixel8 (Android 15, a real device)."
    )


def test_the_questions_name_signers_and_sources():
    signed = replace(SEAL, signer="ada@example.com")
    plans = [
        replace(PLAN, file=str(n), sources=(f"DEAL-{n}", "#R1"), seal=signed) for n in range(6)
    ]
    asked = gate(plans=plans).questions
    assert asked.who == "6 scenarios sealed and signed by ada@example.com."
    assert asked.answers == "From DEAL-0, #R1, DEAL-1, DEAL-2, DEAL-3, 2 more, as sealed."
    assert gate(plans=plans[:4]).questions.answers.endswith("DEAL-3, as sealed.")
    assert asked.asked() == [
        ("Who wrote the tests?", asked.who),
        ("Where did they run?", asked.where),
        ("Where did the answers come from?", asked.answers),
    ]


@pytest.mark.parametrize(
    ("budget", "lost", "expected"),
    [
        (None, 1, []),
        (2, 0, []),
        (1, 0, [("app", "2 accessibility problems, and the budget is 1.")]),
        (0, 1, [("app", "2 accessibility problems, and the budget is 0.")]),
        (2, 1, [("lab", "The accessibility budget can't be checked: evidence is missing.")]),
    ],
)
def test_the_accessibility_budget(budget, lost, expected):
    facts = Facts(accessibility=Audit((PROBLEM, PROBLEM), 3, lost))
    assert holds(gate(verdict(), facts=facts, budget=budget)) == expected


def test_gaps_and_reasons_are_listed_without_holding_the_gate():
    plans = [replace(PLAN, seal=replace(SEAL, reason="The spec had a typo"))]
    facts = Facts((), ("requirements.md#R4",), ("Upgrade",), Audit((PROBLEM,), 1, 0))
    result = gate(verdict(), facts=facts, plans=plans).as_json()
    assert result["outcome"] == "passed"
    assert result["notes"] == [
        "Ada sealed A deal with a reason: The spec had a typo",
        "No scenario covers requirements.md#R4.",
        'No scenario has ever seen the forbidden "Upgrade", so its wording is unproven.',
        "Accessibility: 1 finding from 1 problem.",
    ]
    assert (result["uncovered"], result["never_seen"]) == (["requirements.md#R4"], ["Upgrade"])
    assert result["accessibility"] == ['name "Price": It has no name.']


def test_a_green_from_another_phone_of_the_same_name_is_not_reused():
    (pixel,) = demand().devices
    asked = replace(demand(), devices=(replace(pixel, serial="NEW"),))
    old, new = (verdict(info=replace(DEVICES["pixel8"], serial=one)) for one in ("OLD", "NEW"))
    assert (missing(asked, [old]), missing(asked, [new])) == ({"pixel8": [PLAN]}, {})
    assert missing(demand(), [old]) == {}
    assert cells(asked, [old], [old.batch])[0].standing == "passed"


@pytest.mark.parametrize("earlier", [{"file": "old.yaml"}, {"key": "key.other"}])
def test_only_a_red_outlives_a_new_file_name_or_other_settings(earlier):
    assert missing(demand(), [verdict(**earlier)]) == {"pixel8": [PLAN]}
    assert cells(demand(), [verdict(WRONG, **earlier), verdict()])[0].standing == "flaky"
    assert gate(verdict(WRONG, key="resealed.other"), verdict()).outcome == "passed"


@pytest.mark.parametrize(
    ("red_on", "standing"),
    [
        (Build(marker="48"), "flaky"),
        (Build("other", "48"), "passed"),
        (Build(marker="47"), "passed"),
        (Build(), "passed"),
    ],
)
def test_a_red_on_the_same_marker_counts_unless_its_file_is_known_to_differ(red_on, standing):
    build = Build("hash", "48")
    ran = [verdict(WRONG, build=red_on), verdict(build=build)]
    assert cells(demand(build=build), ran)[0].standing == standing
