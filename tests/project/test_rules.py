"""What `check` refuses and warns of, each beside a clean control."""

import pytest

from tests.project.support import FILE, PHONES, WEB, flow, found, make, put, scenario
from vibetest.model.faults import InvalidInput, Severity

CHECK = "\nProfit should be 5"
SETTINGS = (
    PHONES
    + """\
never: [Upgrade to Pro, Oops]
variables: {limit: 5, base: "http://localhost:1"}
environment: {stage: STAGE}
secrets: {pin: PIN}
devices:
  pixel: {platform: android, variables: {model: Pixel}}
  iphone: {platform: ios}
hooks:
  code: {url: "<base>/code"}
  seed: {command: [seed, <account>]}
"""
)
FLOWS = [
    flow("Total comes to <sum>", "Total should be <sum>"),
    flow("Fetch from <base>", 'Call the "code" hook'),
]
HOOK = 'Call the "code" hook and remember it as <code>\n'
ASK = 'Ask a person to "read it" and take the answer as <code>\n'
KEEP = "Remember Total as <before>\n"


@pytest.mark.parametrize(
    ("bad", "fault", "good"),
    [
        ("Total should be <stage>", "from the environment", "Total should be <limit>"),
        ('I should see "PIN <pin>"', "from a secret", "Type <pin> into PIN" + CHECK),
        ("Total comes to <pin>", "from a secret", "Total comes to <limit>"),
        (HOOK + "Total should be <code>", "from a hook", HOOK + "Type <code> into Code" + CHECK),
        (ASK + "Total comes to <code>", "from a person", ASK + "Type <code> into Code" + CHECK),
        (KEEP + "Total should be <before>", "no check", KEEP + "Total should be <before>" + CHECK),
        (KEEP + "Total comes to <before>", "no check", "Total comes to 5"),
        ('Wait for "Done"', "no check", 'I should see "Done"'),
        (
            "On Android, Total should be 5",
            "no check on ios",
            "On Android, Total should be 5\nOn iOS, Total should be 6",
        ),
        (
            "Turn off the network" + CHECK,
            "can't be done on ios",
            "On Android, turn off the network" + CHECK,
        ),
        ("Tap <model>" + CHECK, "iphone has no value", "On Android, tap <model>" + CHECK),
        (
            "Tap <before>\n" + KEEP + CHECK,
            "nothing supplies <before>",
            KEEP + "Tap <before>" + CHECK,
        ),
        (
            "On iOS, " + KEEP + "Tap <before>" + CHECK,
            "no value on android",
            "On iOS, " + KEEP + "On iOS, tap <before>" + CHECK,
        ),
        (
            'If "A" appears, ' + KEEP + "Tap <before>" + CHECK,
            "nothing supplies",
            'If "A" appears, tap A' + CHECK,
        ),
        (
            "Remember Total as <limit>\nTotal should be <limit>",
            "already stands for a variable",
            KEEP + CHECK,
        ),
        ('Call the "wipe" hook' + CHECK, 'no hook "wipe"', 'Call the "code" hook' + CHECK),
        (
            'Call the "seed" hook' + CHECK,
            "nothing supplies <account>",
            'Remember A as <account>\nCall the "seed" hook' + CHECK,
        ),
        (
            "Fetch from elsewhere" + CHECK,
            "would choose the hook's host",
            'Call the "code" hook' + CHECK,
        ),
        (
            'Allow "Upgrade" to appear' + CHECK,
            "doesn't forbid",
            'Allow "upgrade to pro" to appear' + CHECK,
        ),
        (
            'Open the link "FILE:///etc/hosts"' + CHECK,
            "local file",
            'Open the link "deals://3"' + CHECK,
        ),
        ("Total should be more than 1.234,5", "not a number", "Total should be more than 1,234.5"),
        ("I should see ?", "blank", 'I should see "?"'),
    ],
)
def test_an_unsound_scenario_is_refused_even_as_a_draft(tmp_path, bad, fault, good):
    with pytest.raises(InvalidInput, match=fault):
        make(tmp_path, scenario(bad), SETTINGS, FLOWS).plans([FILE], draft=True)
    assert found(make(tmp_path, scenario(good), SETTINGS, FLOWS)) == []


def test_a_column_may_not_hide_a_variable(tmp_path):
    project = make(tmp_path, scenario('Call the "code" hook' + CHECK, "| base |\n| x |"), SETTINGS)
    assert "<base> is a column, and also stands for a variable" in found(project)[0]


def test_a_check_in_the_set_up_is_not_the_scenario_s(tmp_path):
    assert (
        "no check" in found(make(tmp_path, scenario("Tap A", more="setup: Total should be 5\n")))[0]
    )


def test_resetting_needs_each_app_to_opt_in(tmp_path):
    text = scenario("Reset the app's data" + CHECK)
    android = PHONES.replace("deals}", "deals, allow_reset: true}", 1)
    assert found(make(tmp_path, text, android)) == [
        f"{FILE}:4:3 this would wipe the ios app's data"
    ]
    assert found(make(tmp_path, text, android.replace("deals}", "deals, fresh: reinstall}"))) == []


def test_a_waiver_lifts_one_forbidden_text(tmp_path):
    project = make(tmp_path, scenario('Allow "Upgrade to Pro" to appear' + CHECK), SETTINGS)
    assert project.plans([FILE], draft=True)[0].never == ("Oops",)


def test_every_fault_comes_in_one_pass(tmp_path):
    text = scenario("Frobnicate\nTap <x>\nTotal should be ?", source="gone.md", more="tag: a\n")
    places = [error.split()[0] for error in found(make(tmp_path, text, WEB + "nevr: a\n"))]
    assert places == [
        *(f"{FILE}:{at}" for at in ("2:9", "4:3", "5:7", "6:19", "7:1")),
        "vibetest.yaml:3:1",
    ]


@pytest.mark.parametrize(
    ("steps", "warned"),
    [
        ('I should not see "Oops"', True),
        ('I should see "Home"\nTap Next\nI should not see "Oops"', True),
        ('The number of "Deal" should be 0', True),
        ('I should not see "Oops"\nScroll down\nI should see "Home"', False),
    ],
)
def test_a_lone_absence_is_warned_of(tmp_path, steps, warned):
    warnings = found(make(tmp_path, scenario(steps)), Severity.WARNING)
    assert ["right screen" in warning for warning in warnings] == [True] * warned


def test_a_threshold_that_no_citing_scenario_tries_is_warned_of(tmp_path):
    rules = "## R1\n**$50** or more ships free,\nbut not to anyone under 18.\n## R2\nAt most 3.\n"
    project = make(
        tmp_path, scenario("Type 50.00 into Total" + CHECK), files={"requirements.md": rules}
    )
    put(tmp_path, {"scenarios/other.yaml": scenario("Type 18 into Age" + CHECK, source="X-1")})
    assert found(project, Severity.WARNING) == [
        'requirements.md:3:19 no scenario that cites this tries "under 18" exactly'
    ]
    put(
        tmp_path,
        {"scenarios/other.yaml": scenario("Type <age> into Age" + CHECK, "| age |\n| 18 |")},
    )
    assert found(project, Severity.WARNING) == []


def test_an_empty_cell_can_t_name_a_target(tmp_path):
    steps = 'Type "<text>" into Note\nTap <button>' + CHECK
    assert found(make(tmp_path, scenario(steps, "| button | text |\n| Go | |"))) == []
    (error,) = found(make(tmp_path, scenario(steps, "| button | text |\n| | a |")))
    assert "<button> is empty" in error


@pytest.mark.parametrize(
    ("cell", "source", "warnings"),
    [("Oops", "requirements.md#R1", 0), ('"Oops"', "X-1", 1), ("Oops", "gone.md R1", 1)],
)
def test_likely_slips_are_warned_of(tmp_path, cell, source, warnings):
    text = scenario("Title should not be <text>", f"| text |\n| {cell} |", source=source)
    assert len(found(make(tmp_path, text), Severity.WARNING)) == warnings


@pytest.mark.parametrize(
    ("slip", "fault", "meant"),
    [
        ("#1 seller should be Ann", "read as a comment", "# 1 seller should be Ann"),
        ("#1 seller should be Ann", "read as a comment", "#1 Log in first"),
        ("ROI should not be ${roi}", "is not filled in", "ROI should not be ${other}"),
        ('I should not see "{{ roi }}"', "is not filled in", 'I should not see "<roi>"'),
        ('ROI should contain ""', "could never fail", 'ROI should be ""'),
    ],
)
def test_a_check_that_would_be_lost_or_empty_is_refused(tmp_path, slip, fault, meant):
    (error,) = found(make(tmp_path, scenario(slip + CHECK, "| roi |\n| 5 |")))
    assert fault in error
    assert found(make(tmp_path, scenario(meant + CHECK, "| roi |\n| 5 |"))) == []


@pytest.mark.parametrize(
    ("cell", "more", "warnings"), [("5%", "", 1), ("5%", "\nROI is <roi>", 0), ("Why", "", 0)]
)
def test_a_column_of_numbers_that_nothing_uses_is_warned_of(tmp_path, cell, more, warnings):
    text = scenario(f"Profit should be 5{more}", f"| case | roi |\n| 1 | {cell} |")
    assert len(found(make(tmp_path, text), Severity.WARNING)) == warnings


@pytest.mark.parametrize(("source", "errors"), [("null", 1), ("~", 1), ("'?'", 1), ("X-1", 0)])
def test_nothing_is_not_a_source(tmp_path, source, errors):
    assert len(found(make(tmp_path, scenario(source=source)))) == errors
