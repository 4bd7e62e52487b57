import json

import pytest
from click.testing import CliRunner

from tests.evidence import made
from tests.screen.asking import step, web
from tests.trees import android, button, field, item, row, scroller, switch, text
from vibetest.cli.prove import command
from vibetest.evidence import Store
from vibetest.evidence.proof import Catch, Defect, prove
from vibetest.evidence.proof.near_misses import near_miss
from vibetest.model.checks import Check
from vibetest.model.devices import Build
from vibetest.model.events import Status, StepEnded
from vibetest.model.failures import Outcome
from vibetest.model.faults import Place
from vibetest.model.plan import Plan, PlannedStep
from vibetest.project import Project

FORM = android(
    text("Quote"),
    text("Not priced"),
    button("Price it"),
    button("Send", enabled=False),
    row(text("Insured"), switch()),
    button("Rail", selected=True),
    field("old", hint="Note", focused=True),
)
RESULT = android(
    text("Quote"),
    row(text("Fare"), text("$1,250")),
    row(text("Share"), text("12.50%")),
    row(text("Status"), text("Booked today")),
    button("Send"),
    row(text("Insured"), switch(on=True)),
    button("Rail"),
    field(hint="Note"),
    *(item(text(name), button("Drop")) for name in ("Oslo", "Bergen")),
    text("Premium members save 15%"),
)


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


def plan_of(*lines, **facts):
    steps = (PlannedStep(step(line), line, Place(made.FILE, n + 1)) for n, line in enumerate(lines))
    return Plan("A deal", made.FILE, tuple(steps), **{"key": "key"} | facts)


def record(store, plan, before=FORM, after=(RESULT,), failures=(), **facts):
    """A run in which each action began on `before`, and each check passed on `after`."""
    events = []
    for index, planned in enumerate(plan.steps):
        is_check = isinstance(planned.step, Check)
        trees = tuple(
            store.blobs.keep(one.encode(), "xml") for one in (after if is_check else [before])
        )
        events.append(StepEnded(index, planned.line, Status.PASSED, check=is_check, trees=trees))
    made.record(store, made.run(*failures, events=events, **facts))


def proof_of(store, *checks, action="Tap Price it", **screens):
    plan = plan_of(action, *checks)
    record(store, plan, **screens)
    return prove(store, [plan])


@pytest.mark.parametrize(
    ("check", "planted"),
    [
        ("Fare should be $1,250", 5),
        ("Share should be 12.5% within 0.01", 5),
        ('Status should be "Booked today"', 3),
        ("Send should be enabled", 3),
        ("Insured should be on", 3),
        ("Rail should not be selected", 3),
        ("Note should not be focused", 3),
        ("Note should be empty", 3),
        ('I should see "save 15%"', 3),
        ('I should not see "Not priced"', 2),
        ('"Declined" should never appear', 1),
        ('I should see "Drop" 2 times', 3),
        ('"Oslo" should appear before "Bergen"', 3),
    ],
)
def test_a_tight_check_catches_every_defect(store, check, planted):
    proof = proof_of(store, check)
    assert (proof.survivors, proof.unproven) == ((), ())
    assert (proof.detected, proof.total, proof.outcome) == (planted, planted, Outcome.PASSED)


@pytest.mark.parametrize(
    ("check", "defect", "advice"),
    [
        ('Fare should contain "25"', Defect.DIGIT, "only a part"),
        ('Fare should contain "1,250"', Defect.SIGN, "only a part"),
        ('Fare should end with "250"', Defect.DIGIT, "only a part"),
        ("Fare should be $1,250 within 100", Defect.DIGIT, '"within 100"'),
        ("Share should be 12.5% within 0.5", Defect.DIGIT, '"within 0.5"'),
        ("Fare should be more than 1", Defect.SWAP, "Many wrong values"),
        ("Fare should not be 0", Defect.SIGN, "Many wrong values"),
        ('I should see "Quote"', Defect.NO_EFFECT, "that the action changes"),
        ('I should not see "Declined"', Defect.NO_EFFECT, "that the action changes"),
        ('I should not see "Premuim members"', Defect.NEAR_MISS, '"Premium members"'),
        ('I should see "Drop" at least 2 times', Defect.EXTRA, "exact number"),
    ],
)
def test_a_weak_check_lets_a_defect_through(store, check, defect, advice):
    proof = proof_of(store, check)
    (survivor,) = (one for one in proof.survivors if one.defect is defect)
    assert (survivor.step, survivor.line) == (check, 2)
    assert advice in survivor.advice
    assert proof.detected == proof.total - len(proof.survivors)
    assert proof.outcome is Outcome.APP


@pytest.mark.parametrize(
    ("action", "checks"),
    [
        ("Restart the app", ['I should see "Quote"']),
        ("Tap Price it", ['I should still see "Quote"']),
        ("Tap Price it", ['I should not see "Declined"', "Fare should be $1,250"]),
    ],
)
def test_what_is_meant_to_stay_true_is_listed_and_not_scored(store, action, checks):
    proof = proof_of(store, *checks, action=action)
    assert [one.step for one in proof.unscored] == checks[:1]
    assert proof.outcome is Outcome.PASSED


def test_being_scrolled_away_before_the_action_is_not_being_false(store):
    def page(top):
        return web(("text", (0, top, 400, top + 50), {"text": "Terms"}))

    proof = proof_of(store, 'I should see "Terms"', before=page(2000), after=[page(100)])
    assert [one.defect for one in proof.survivors] == [Defect.NO_EFFECT]


@pytest.mark.parametrize(("listed", "survivors"), [([], []), (["Dora"], [Defect.NO_EFFECT])])
def test_what_was_only_in_its_field_was_not_true_before_the_tap(store, listed, survivors):
    plan = plan_of("Type Dora into Name", "Tap Add", 'I should see "Dora"')
    before = android(field("Dora", hint="Name"), button("Add"), *map(text, listed))
    record(store, plan, before, [android(field(hint="Name"), button("Add"), text("Dora"))])
    assert [one.defect for one in prove(store, [plan]).survivors] == survivors


def test_a_count_over_a_sweep_is_proved(store):
    rows = [item(text(f"No. {n}"), text("Paid" if n > 9 else "Due")) for n in range(24)]
    after = [android(scroller(*rows, offset=offset)) for offset in (0, 400)]
    proof = proof_of(store, 'I should see "Paid" 14 times', after=after)
    assert (proof.detected, proof.total) == (3, 3)


def test_only_a_passing_run_of_the_same_key_proves_anything(store):
    plan = plan_of("Tap Price it", "Fare should be $1,250")
    record(store, plan, key="older")
    record(store, plan, failures=[made.WRONG])
    proof = prove(store, [plan])
    assert (proof.total, [one.line for one in proof.unproven], proof.outcome) == (
        0,
        [2],
        Outcome.APP,
    )


def test_a_check_that_is_red_on_the_clean_control_is_unproven(store):
    proof = proof_of(store, "Fare should be $9")
    assert (proof.total, len(proof.unproven)) == (0, 1)


def test_the_projects_forbidden_text_is_proved_once(store):
    plan = plan_of("Tap Price it", "Send should be enabled", never=("Premum members",))
    record(store, plan)
    (survivor,) = prove(store, [plan, plan]).survivors
    assert (survivor.file, survivor.defect) == ("vibetest.yaml", Defect.NEAR_MISS)


@pytest.mark.parametrize(
    ("absent", "shown", "slip"),
    [
        ("Sign in", ["Signin now"], "Signin"),
        ("Eror", ["An error."], "error."),
        ("Eror", ["An error", "Eror"], None),
        ("Order 3", ["Order 2"], None),
        ("Plan A", ["Plan B"], None),
        ("Unavailable", ["Available"], None),
        ("On", ["Of"], None),
    ],
)
def test_a_near_miss_is_a_slip_and_not_another_meaning(absent, shown, slip):
    assert near_miss(absent, shown) == slip


def test_bad_builds_are_caught_missed_or_yet_to_run(store):
    plan = plan_of("Tap Price it", "Fare should be $1,250")
    record(store, plan, failures=[made.WRONG], build=Build(digest="abcdef0123"))
    record(store, plan, failures=[made.failure("DEVICE_UNREACHABLE")], build=Build(marker="46"))
    record(store, plan, build=Build(marker="47"))
    proof = prove(store, [plan], ["abcdef0", "47", "46", "4"])
    assert [one.result for one in proof.builds] == [
        Catch.CAUGHT,
        Catch.MISSED,
        *[Catch.NOT_RUN] * 2,
    ]
    assert proof.outcome is Outcome.APP
    assert prove(store, [plan], ["abcdef0"]).outcome is Outcome.PASSED


def test_the_command_reports_and_exits_by_the_proof(tmp_path):
    (tmp_path / "vibetest.yaml").write_text("app: {android: {package: com.example.app}}\n")
    (file := tmp_path / made.FILE).parent.mkdir()

    def prove_check(check, *options):
        file.write_text(f"scenario: A deal\nsource: T-1\nsteps: |\n  Tap Price it\n  {check}\n")
        project = Project.open(tmp_path)
        (plan,) = project.plans([file], draft=True)
        record(Store(project.state), plan, key=plan.key)
        arguments = [str(file), "--draft", *options]
        result = CliRunner().invoke(command, arguments, standalone_mode=False)
        return result.return_value, result.stdout

    assert prove_check("Fare should be $1,250") == (0, "5 of 5 planted defects detected (100%).\n")
    status, text = prove_check('Fare should contain "25"')
    assert status == 1
    assert 'deal.yaml:5  Fare should contain "25"\n  survived  a digit off by one' in text
    result = json.loads(prove_check('I should see "Quote"', "--json")[1])
    assert (result["detected"], result["total"], result["survivors"][0]["line"]) == (1, 2, 5)
