"""What a seal covers, and what it takes to make one."""

import re
from datetime import UTC, date, datetime, timedelta

import pytest
from msgspec.structs import replace

from tests.project.support import (
    ADA,
    FILE,
    WEB,
    commit,
    edit,
    flow,
    found,
    make,
    put,
    review,
    scenario,
    seal,
)
from vibetest.model.faults import InvalidInput, Severity
from vibetest.project import Project, Sealer, answered, changes, editable
from vibetest.project.changes import alike
from vibetest.project.seals import Covered, Seal, digest

SETTINGS = WEB + "never: [Oops]\nvariables: {cap: 70%, user: Ann}\nsetup: Tap Start\n"
STEPS = """\
Log in as <user>
Type <price> into Price
Profit should be <profit>
LTV should be at most <cap>
ROI should be 78.24%
I should see "Well done"
I should see "3 deals\""""
TABLE = "| price | profit |\n| 40000 | $45,388 |\n| 60000 | $24,000 |"
FLOW = "flows/0.yaml"
SOON = date.today() + timedelta(days=7)


@pytest.fixture
def root(tmp_path):
    text = scenario(STEPS, TABLE, more="tags: [money]\ncleanup: Go back\n")
    project = make(tmp_path, text, SETTINGS, [flow("Log in as <name>", "Type <name> into Email")])
    seal(project, FLOW)
    seal(project)
    return tmp_path


def plan_of(root):
    return Project.open(root).plans([FILE], draft=True)[0]


def hidden(project):
    return [answer.text for answer in review(project).hidden]


def test_a_seal_says_who_and_when(root):
    facts = Project.open(root).plans([FILE], draft=False)[0].seal
    assert (facts.by, facts.reason, facts.signer, facts.quarantined_until) == ("Ada", "", "", "")
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", facts.at)
    assert abs(datetime.now(UTC) - datetime.fromisoformat(facts.at)) < timedelta(minutes=10)
    written = (root / FILE).read_text().partition("seal:\n")[2]
    assert re.findall(r"(\w+): ", written) == ["version", "by", "at", "parts", "values", "digest"]
    assert len(written) < 250


@pytest.mark.parametrize(
    ("file", "old", "new", "part"),
    [
        (FILE, "into Price", "into price", "steps"),
        (FILE, "cleanup: Go back", "setup: Go back", "steps"),
        (FILE, "| 60000", "| 60001", "examples"),
        (FILE, "#R1", "#R2", "sources and requirements"),
        (FILE, "by: Ada", "by: Eve", "seal"),
        (FILE, "  by:", "  quarantine: 2099-01-01\n  by:", "seal"),
        (FILE, "  by:", "  reason: agreed\n  by:", "seal"),
        ("requirements.md", "$45,388", "$45,389", "requirements"),
        ("vibetest.yaml", "[Oops]", "[]", "settings"),
        ("vibetest.yaml", "70%", "90%", "settings"),
        ("vibetest.yaml", "Tap Start", "Tap Skip", "settings"),
        ("vibetest.yaml", "never:", "locale: en_GB\nnever:", "settings"),
        (
            "vibetest.yaml",
            "never:",
            "devices: {a: {platform: web, variables: {cap: 99}}}\nnever:",
            "settings",
        ),
        (FLOW, "Email", "Phone", "steps"),
    ],
)
def test_an_edit_to_what_is_covered_unseals(root, file, old, new, part):
    key = plan_of(root).key
    project = edit(root, old, new, file)
    assert (
        found(project, Severity.NOTE)[-1]
        == f"{FLOW if file == FLOW else FILE} unsealed: its {part} changed"
    )
    assert plan_of(root).seal is None
    assert (plan_of(root).key == key) == (part == "seal")
    with pytest.raises(InvalidInput, match="--draft"):
        project.plans([FILE], draft=False)


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (FILE, "\n", "\r\n"),
        (FILE, "\n  ", "\n     "),
        (FILE, "  ROI", "\n  # why\n      ROI"),
        (FILE, "| 60000 |", "|60000   |"),
        (FILE, "A deal", "Renamed"),
        (FILE, "[money]", "[slow]"),
        ("requirements.md", "Anything", "Something else"),
        ("requirements.md", "\n", "\r\n\r\n"),
        ("vibetest.yaml", "8000", "9000"),
    ],
)
def test_other_edits_do_not(root, file, old, new):
    before = plan_of(root)
    edit(root, old, new, file)
    assert plan_of(root).seal is not None
    assert plan_of(root).key == before.key


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Ann", "Bob"),
        ("never:", "quiet: 3\nnever:"),
        ("never:", "timeout: 2\nnever:"),
        ("never:", "build: {debuggable: true}\nnever:"),
        ("app:\n", "app:\n  android: {package: com.example.other}\n"),
    ],
)
def test_a_setting_that_can_turn_a_result_keeps_the_seal_but_not_the_results(root, old, new):
    before = plan_of(root).key
    edit(root, old, new, "vibetest.yaml")
    after = plan_of(root)
    assert after.seal is not None
    assert (after.key != before, after.key.split(".")[0]) == (True, before.split(".")[0])


@pytest.mark.parametrize(("hook", "stands"), [("seed", False), ("spare", True)])
def test_results_depend_on_the_hooks_that_are_called(tmp_path, hook, stands):
    hooks = (
        "hooks:\n  seed: {url: 'http://localhost/seed'}\n  spare: {url: 'http://localhost/spare'}"
    )
    project = make(tmp_path, scenario('Call the "seed" hook\nROI should be 5'), WEB + hooks)
    changed = edit(tmp_path, f"/{hook}", "/other", "vibetest.yaml")
    assert (changed.run_keys([FILE]) == project.run_keys([FILE])) == stands


@pytest.mark.parametrize(
    ("line", "sealed"),
    [
        ("<part> should be 5", False),
        ('I should see "Paid" next to <part>', False),
        ("<part> should be enabled", False),
        ("Tap <part>\nROI should be 5", True),
    ],
)
def test_a_variable_anywhere_in_a_check_is_covered(tmp_path, line, sealed):
    seal(make(tmp_path, scenario(line), WEB + "variables: {part: Profit}"))
    edit(tmp_path, "Profit", "Loss", "vibetest.yaml")
    assert (plan_of(tmp_path).seal is not None) == sealed


def test_a_seal_from_a_later_release_is_not_trusted(root):
    project = edit(root, "version: 1", "version: 2")
    assert "can't read version 2" in found(project, Severity.NOTE)[0]
    assert len(hidden(project)) == 5


def test_digests_are_as_documented():
    # printf '["a",{"b":"\\u00e9","c":1}]' | openssl sha256 -binary | head -c 20 | base32
    assert digest(["a", {"c": 1, "b": "é"}]) == "754swk5xt4pk7htptgwaswg4jrg6f7cc"


def test_numbers_and_compared_values_are_hidden_at_first(tmp_path):
    steps = STEPS.partition("\n")[2] + "\nName should be Ann\nSave should be enabled"
    project = make(tmp_path, scenario(steps, TABLE), SETTINGS)
    assert hidden(project) == ["$45,388", "$24,000", "70%", "78.24%", "3 deals", "Ann"]
    shown = "\n".join(
        line
        for one in changes(review(project))
        if one.part != "requirements"
        for line in one.lines()
    )
    assert "40000" in shown
    assert not any(value in shown for value in hidden(project))


@pytest.mark.parametrize(
    ("old", "new", "retyped"),
    [
        ("$24,000", "$24,001", ["$24,001"]),
        ("ROI should", "Return should", []),
        ("  ROI", "  Fee should be 78.24%\n  ROI", ["78.24%"]),
        ("  ROI should be 78.24%\n", "", []),
        ("Well done", "Good", []),
    ],
)
def test_only_changed_values_are_typed_again(root, old, new, retyped):
    assert hidden(edit(root, old, new)) == retyped


def test_swapped_values_are_noticed(root):
    assert hidden(edit(root, "$45,388 |\n  | 60000 | $24,000", "$24,000 |\n  | 60000 | $45,388"))


def test_many_equal_values_are_not_typed_again():
    marks = ["a", "b"] * 150
    assert Seal(values=" ".join(marks)).new_values(["c", *marks]) == [0]


def test_a_value_that_nobody_typed_is_never_sealed(root):
    stale = review(edit(root, "78.24%", "78.25%")).hidden
    project = edit(root, "78.25%", "78.26%")
    before = (root / FILE).read_bytes()
    with pytest.raises(InvalidInput) as refused:
        project.save(project.load(FILE), stale, sealer=ADA)
    assert str(refused.value) == (
        f"{FILE}:8:17: error: no person has typed this value: ROI should be …\n"
        "  Type it from the requirement."
    )
    assert (root / FILE).read_bytes() == before


def test_saving_what_is_sealed_changes_nothing(root):
    before = (root / FILE).read_bytes()
    seal(Project.open(root), sealer=Sealer("Eve"))
    assert (root / FILE).read_bytes() == before


@pytest.mark.parametrize(
    ("line", "typed", "same"),
    [
        ("$45,388", "$45388.00", True),
        ("$45,388", "45388", False),
        ("45388", "$45,388", False),
        ("−$5", "-$5", True),
        ('"ALL GOOD"', "“ALL  GOOD”", True),
        ("$45,388", "$45,389", False),
        ("$45,388", "€45,388", False),
        ('"ALL GOOD"', "all good", False),
        ('"007"', "7", False),
    ],
)
def test_a_retyped_value_must_be_the_same(tmp_path, line, typed, same):
    (answer,) = review(make(tmp_path, scenario(f"Total should be {line}"))).hidden
    assert answer.matches(typed) == same


@pytest.mark.parametrize(
    ("before", "typed", "after"),
    [
        ("?", " $5 ", "$5"),
        ("?", "ALL  GOOD and more", '"ALL GOOD and more"'),
        ("?", '"007"', '"007"'),
        ("?", "“7”", '"7"'),
        ("?", '"', '"\\""'),
        ("?", '5" wide', '"5\\" wide"'),
        ("?", '"a" b', '"\\"a\\" b"'),
        ("?", '""', '""'),
        ("?", "<b>", '"\\<b>"'),
        ('"old"', "5", '"5"'),
        ("“old”", "new", "“new”"),
        ("5", "", "?"),
        ("5", "?", "?"),
    ],
)
def test_an_answer_is_written_so_that_it_reads_back(tmp_path, before, typed, after):
    reviewed = review(make(tmp_path, scenario(f"Tap A\nTotal should be {before} within 9 seconds")))
    assert (
        answered(reviewed, reviewed.answers[0], typed).steps
        == f"Tap A\nTotal should be {after} within 9 seconds"
    )


def test_an_answer_is_a_number_as_the_locale_writes_them(tmp_path):
    reviewed = review(make(tmp_path, scenario("Total should be ?"), WEB + "locale: de_DE\n"))
    assert answered(reviewed, reviewed.answers[0], "1.234,5").steps == "Total should be 1.234,5"


def test_only_the_document_s_own_answers_can_be_edited(root):
    reviewed = review(edit(root, "Tap Start", "Fee should be 1", "vibetest.yaml"))
    fee, _, cell, cap, *_ = reviewed.answers
    assert answered(reviewed, cell, "a|b").examples.endswith("| 60000 | a\\|b |")
    assert [editable(reviewed, one) for one in (fee, cell, cap)] == [False, True, False]
    with pytest.raises(InvalidInput) as refused:
        answered(reviewed, cap, "1")
    assert (
        str(refused.value)
        == "vibetest.yaml:4:18: error: this value is kept in another file\n  Change it there."
    )


def test_a_check_with_no_value_can_t_be_given_one(tmp_path):
    reviewed = review(make(tmp_path, scenario("Save should be disabled")))
    assert reviewed.answers[0].text == "not enabled"
    with pytest.raises(InvalidInput):
        answered(reviewed, reviewed.answers[0], "1")


def test_only_a_cited_table_is_confirmed_as_a_whole(tmp_path):
    files = {"t.csv": "deal,profit,note\ngood,5,a\n"}
    assert hidden(make(tmp_path, scenario("Profit should be <profit>", "t.csv"), files=files)) == [
        "5"
    ]
    project = make(tmp_path, scenario("Profit should be <profit>", "t.csv", source="t.csv"))
    assert hidden(project) == []
    assert review(project).suspects(["5"])
    seal(project)
    assert review(edit(tmp_path, ",a", ",b", "t.csv")).facts
    changed = review(edit(tmp_path, ",5", ",6", "t.csv"))
    assert (changed.facts, changed.suspects(["6"])) == (None, [])


def test_deleting_a_flow_unseals_a_line_that_still_reads_as_a_step(tmp_path):
    project = make(tmp_path, flows=[flow("Tap Analyze", 'Tap Go\nI should see "Result"')])
    seal(project)
    assert review(project).facts
    project.delete(FLOW)
    assert (review(project).lacks, review(project).facts) == ((), None)


def test_copying_a_failing_run_s_value_needs_a_reason(root):
    project = edit(root, "$45,388", "45389")
    with pytest.raises(InvalidInput) as refused:
        seal(project, observed=["1 or 2", "$45,389"], reason=" ")
    assert str(refused.value) == (
        f"{FILE}:13:13: error: this is what a failing run saw, and the requirement hasn't changed\n"
        "  Give a reason, or mend the app."
    )
    seal(project, observed=["$45,389"], reason="The rule\nhas a typo")
    assert plan_of(root).seal.reason == "The rule has a typo"


def test_other_values_and_changed_requirements_need_none(root):
    seal(edit(root, "$45,388", "$45,390"), observed=["$45,389", "$24,000"])
    edit(root, "$45,388", "$45,389", "requirements.md")
    seal(edit(root, "$45,390", "$45,389"), observed=["$45,389"])
    assert plan_of(root).seal.reason == ""


def test_citing_something_else_or_deleting_the_seal_is_no_way_round(root):
    edit(root, "$45,388", "$45,389")
    assert review(edit(root, "#R1", "#R2")).suspects(["$45,389"])
    put(root, {FILE: (root / FILE).read_text().partition("seal:")[0]})
    assert review(Project.open(root)).suspects(["$45,389"])


def test_a_reason_is_kept_until_the_requirement_changes(root):
    seal(Project.open(root), reason="First")
    seal(edit(root, "into Price", "into Cost"), reason="First")
    seal(edit(root, "into Cost", "into Sum"))
    assert plan_of(root).seal.reason == "First"
    seal(Project.open(root), reason="Second")
    assert plan_of(root).seal.reason == "First; Second"
    seal(edit(root, "good deal", "fine deal", "requirements.md"))
    assert plan_of(root).seal.reason == ""


def test_a_quarantine_lasts_until_the_scenario_changes(root):
    seal(Project.open(root), quarantine=SOON, reason="Slow server")
    seal(Project.open(root), reason="Still slow")
    assert plan_of(root).seal.quarantined_until == SOON.isoformat()
    seal(edit(root, "into Price", "into Cost"))
    assert plan_of(root).seal.quarantined_until == ""


@pytest.mark.parametrize(("days", "allowed"), [(-1, False), (0, True), (90, True), (91, False)])
def test_a_quarantine_ends_soon(root, days, allowed):
    until = date.today() + timedelta(days=days)
    if allowed:
        seal(Project.open(root), quarantine=until, reason="Slow")
        assert plan_of(root).seal.quarantined_until == until.isoformat()
    else:
        with pytest.raises(InvalidInput, match=f"^{FILE}: error: a quarantine must end within 90"):
            seal(Project.open(root), quarantine=until, reason="Slow")


def test_a_quarantine_needs_a_reason(root):
    with pytest.raises(InvalidInput) as refused:
        seal(Project.open(root), quarantine=SOON)
    assert (
        str(refused.value)
        == f"{FILE}: error: a quarantine needs a reason\n  Say what is flaky, and who will mend it."
    )


def test_the_demo_seals_in_its_own_name(tmp_path):
    make(tmp_path).seal_as_demo()
    assert plan_of(tmp_path).seal.by == "vibetest demo"
    assert "no person" in plan_of(tmp_path).seal.reason


def test_a_seal_s_texts_are_one_line_each():
    made = Seal.make(Covered(), Sealer(" Ada\nLovelace "), None)
    assert (made.by, made.reason, made.quarantine, made.values) == ("Ada Lovelace", "", "", "")
    assert Seal.read({name: str(value) for name, value in made.fields().items()}) == made


@pytest.mark.parametrize("fresh_clone", [False, True])
def test_sealing_again_shows_what_changed(root, fresh_clone):
    if fresh_clone:
        commit(root)
        (root / ".vibetest").rename(root / ".elsewhere")
    edit(root, "$45,388", "$45,400", "requirements.md")
    project = edit(root, "78.24%", "78.25%")
    assert [(change.part, change.lines()) for change in changes(review(project))] == [
        ("steps", ["- ROI should be 78.24%", "+ ROI should be •••"]),
        ("requirements", ["- A good deal makes $45,388.", "+ A good deal makes $45,400."]),
    ]


def test_identical_changes_are_grouped(tmp_path):
    project = make(
        tmp_path,
        files={f"scenarios/{n}.yaml": scenario(f"Tap Go\nFee should be {n}") for n in "123"},
    )
    for number, new in zip(
        "123", ("Charge should", "Charge should", "Fee should not"), strict=True
    ):
        document = seal(project, f"scenarios/{number}.yaml")
        project.write(replace(document, steps=document.steps.replace("Fee should", new)))
    groups = alike([review(project, f"scenarios/{number}.yaml") for number in "123"])
    assert [len(group) for group in groups] == [2, 1]


@pytest.mark.parametrize(
    "steps",
    [
        "[Profit should be 5, ROI should be 7]",
        '"Profit should be 5\\nROI should be 7\\n"',
        "'Profit should be 5\n\n  ROI should be 7\n\n  '",
    ],
)
def test_steps_that_share_a_line_of_the_file_keep_their_own_answers(tmp_path, steps):
    project = make(tmp_path, f"scenario: A\nsource: X-1\nsteps: {steps}\n")
    reviewed = review(project)
    assert [(one.what, one.text) for one in reviewed.hidden] == [
        ("Profit should be …", "5"),
        ("ROI should be …", "7"),
    ]
    assert [answered(reviewed, one, "9").steps for one in reviewed.hidden] == [
        "Profit should be 9\nROI should be 7",
        "Profit should be 5\nROI should be 9",
    ]
    seal(project)
    assert plan_of(tmp_path).seal is not None
    edit(tmp_path, "be 5", "be 6")
    assert plan_of(tmp_path).seal is None


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        (FILE, "into Price", "into the Price"),
        ("requirements.md", "$45,388", "$5"),
        ("vibetest.yaml", "Ann", "Bob"),
        (FLOW, "Email", "Phone number"),
    ],
)
def test_a_key_is_kept_until_a_file_behind_it_changes(root, monkeypatch, file, old, new):
    before = Project.open(root).run_keys([FILE, "scenarios/gone.yaml"])
    assert before == {FILE: plan_of(root).key}
    with monkeypatch.context() as patch:
        patch.delattr("vibetest.project.review.Review")
        assert Project.open(root).run_keys([FILE]) == before
    assert edit(root, old, new, file).run_keys([FILE]) == {FILE: plan_of(root).key} != before


def test_a_value_that_is_written_with_escapes_is_hidden_too(tmp_path):
    text = scenario('Size should be "5\\" wide"\nPair should be <pair>', "| pair |\n| a\\|b |")
    added = [one.added for one in changes(review(make(tmp_path, text)))]
    assert added[:2] == [('Size should be "•••"', "Pair should be <pair>"), ("| pair |", "| ••• |")]
