import pytest
from click.testing import CliRunner

from vibetest.cli.import_ import command
from vibetest.model.faults import InvalidInput, Severity
from vibetest.project.importers import import_files

FEATURE = """\
@shop
Feature: Basket
  Background:
    Given I open the app

  Scenario: An empty basket
    Nothing has been added yet.
    Then I should see "<none>"

  Rule: Totals
    Background:
      When I tap "Basket"

    @money
    Scenario Outline: Adding
      When I type <count> into "Quantity"
      Then "Total" should be <total>

      @small
      Examples: A few
        | count | total |
        | 2     | $4    |
        | 3     | a\\|b  |

      Examples: Many
        | total | count |
        | $200  | 100   |
"""


def imported(project, text, encoding="utf-8", newline="\n"):
    file = project.root.parent / "basket.feature"
    file.write_text(text, encoding, newline=newline)
    return import_files(project, [file])


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_scenarios_become_drafts_that_can_run(project, encoding, newline):
    result = imported(project, FEATURE, encoding, newline)
    assert result.faults == []
    plans = project.plans(result.files, draft=True)
    assert [(plan.scenario, plan.tags, plan.seal) for plan in plans] == [
        ("An empty basket", ("shop",), None),
        *[("Adding: A few", ("shop", "money", "small"), None)] * 2,
        ("Adding: Many", ("shop", "money"), None),
    ]
    assert [[step.text() for step in plan.steps][-1] for plan in plans] == [
        'Then I should see "<none>"',
        'Then "Total" should be $4',
        'Then "Total" should be a|b',
        'Then "Total" should be $200',
    ]
    assert [len(plan.steps) for plan in plans] == [2, 4, 4, 4]
    with pytest.raises(InvalidInput, match="unsealed"):
        project.plans(result.files, draft=False)


@pytest.mark.parametrize(
    "step",
    [
        "Then the basket is right",
        'Then I should see "Prices"\n| a |',
        'Then I see "A"\n"""\nb\n"""',
    ],
)
def test_what_is_not_carried_over_is_listed_and_stops_the_draft(project, step):
    result = imported(project, f'Feature: F\nScenario: S\nThen I should see "Hi"\n{step}\n')
    (fault,) = result.faults
    assert (fault.place.line, fault.severity) == (4, Severity.WARNING)
    with pytest.raises(InvalidInput):
        project.plans(result.files, draft=True)


def test_a_step_is_not_lost_as_a_description(project):
    result = imported(project, 'Feature: F\nScenario: S\nthen I see "A"\nThen\xa0I see "B"\n')
    assert project.load(result.files[0]).steps == 'TODO: then I see "A"\nThen I see "B"'
    assert len(result.faults) == 1


def test_another_language_loses_only_its_keywords(project):
    text = '# language: fr\nFonctionnalité: F\nScénario: S\nAlors I should see "Salut"\n'
    (file,) = imported(project, text).files
    assert project.load(file).steps == 'I should see "Salut"'


def test_nothing_is_overwritten_and_names_stay_apart(project):
    text = "Feature: F\n" + 'Scenario: Same\nThen I see "A"\n' * 2
    first = imported(project, text)
    assert [project.load(file).name for file in first.files] == ["Same", "Same (2)"]
    before = [file.read_bytes() for file in project.scenario_files()]
    again = imported(project, text.replace('"A"', '"B"'))
    assert (again.files, len(again.faults)) == ([], 2)
    assert [file.read_bytes() for file in project.scenario_files()] == before


@pytest.mark.parametrize(
    ("name", "data", "said"),
    [
        ("bad.feature", b"Feature: F\nScenario: S\nGiven a\nnonsense\n", "bad.feature:4: error"),
        ("bad.feature", b"Feature: \xff", "UTF-8"),
        ("bad.feature", b"# language: zz\nFeature: F", "bad.feature:1: error"),
        ("bad.yaml", b"appId: a\n---\n- tapOn: [", "not valid YAML"),
        ("bad.yaml", b"scenario: ours", "not a .feature file or a Maestro flow"),
        ("bad.txt", b"- back", "not a .feature file or a Maestro flow"),
    ],
)
def test_a_bad_file_is_an_error_and_the_good_ones_are_imported(project, name, data, said):
    good, bad = project.root / "good.feature", project.root / name
    good.write_text('Feature: F\nScenario: Good\nThen I see "A"\n')
    bad.write_bytes(data)
    assert CliRunner().invoke(command, [str(good)], standalone_mode=False).return_value == 0
    (project.root / "scenarios" / "good.yaml").unlink()
    done = CliRunner().invoke(command, [name, str(good)], standalone_mode=False)
    assert (done.return_value, done.stdout.split("\n")[0]) == (2, "Wrote scenarios/good.yaml")
    assert said in done.stderr


def test_a_folder_with_nothing_to_import_is_an_error(project):
    done = CliRunner().invoke(command, ["."], standalone_mode=False)
    assert "no scenario to import" in str(done.exception)


def test_a_background_s_mistyped_step_stops_each_draft(project):
    result = imported(project, FEATURE.replace("Given I open", "given I open"))
    assert [one.message for one in result.faults] == ["not carried over: given I open the app"]
    firsts = {project.load(file).steps.split("\n")[0] for file in result.files}
    assert firsts == {"TODO: given I open the app"}


@pytest.mark.parametrize(
    ("described", "lost"),
    [
        ('scenario: Lost\nThen I see "B"', ["scenario: Lost"]),
        ('Senario: Lost\nThen I see "B"', ['Then I see "B"']),
        ("As a buyer\nWhen I pay, I want a receipt", []),
    ],
)
def test_a_scenario_taken_for_a_description_is_listed(project, described, lost):
    result = imported(project, f'Feature: F\n{described}\nScenario: Good\nThen I see "A"\n')
    assert [one.message for one in result.faults] == [f"not carried over: {one}" for one in lost]
