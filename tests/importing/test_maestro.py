import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vibetest.language import TODO, parse_line
from vibetest.model.faults import InvalidInput, Severity
from vibetest.project.importers import import_files
from vibetest.project.importers.maestro import Conversion, FlowFile

HEADER = "appId: com.shop\nenv: {CITY: Oslo}\n---\n"


def draft(*commands):
    flow = FlowFile("flow.yaml", HEADER + "".join(f"- {command}\n" for command in commands))
    return Conversion(flow, lambda name: "").draft()


@pytest.mark.parametrize(
    ("command", "lines"),
    [
        ("launchApp", "Open the app"),
        ("launchApp: {clearState: true}", "Reset the app's data\nOpen the app"),
        ("launchApp: {arguments: {mode: demo}}", 'Open the app with "mode=demo"'),
        ("launchApp: com.mail", 'Switch to the app "com.mail"'),
        ("killApp", "Kill the app in the background"),
        ("tapOn: Done.", 'Tap "Done."'),
        ("tapOn: '\\$5 \\(net\\) <b>'", 'Tap "$5 (net) \\<b>"'),
        ("tapOn: {id: go, index: 1, repeat: 2}", 'Tap the second id "go"\nTap the second id "go"'),
        ("tapOn: {text: Edit, below: {id: bill}}", 'Tap "Edit" below id "bill"'),
        ("tapOn: {text: Skip, optional: true}", 'If "Skip" appears, tap "Skip"'),
        ("tapOn: {point: '50%, 10%'}", "Tap at 50%, 10%"),
        ("longPressOn: ${CITY}", 'Long press "Oslo"'),
        ("inputText: 007", "Type 007"),
        ("inputText: hi ${USER}", 'Type "hi <USER>"'),
        ("eraseText", "Clear the text"),
        ("pressKey: Volume Up", "Press the volume up key"),
        ("pressKey: Home", "Press the home button"),
        ("copyTextFrom: {id: code}", 'Remember id "code" as <copied text>'),
        ("assertVisible: NO", 'I should see "NO" on screen'),
        ("assertNotVisible: Ad", 'I should not see "Ad" on screen'),
        ("assertVisible: {text: Pay, enabled: false}", '"Pay" should not be enabled on screen'),
        ("assertVisible: {id: sum, text: 1.10}", 'id "sum" should be "1.10" on screen'),
        ("swipe: {direction: LEFT, from: {id: card}}", 'Swipe left on id "card"'),
        ("scrollUntilVisible: {element: End}", 'Scroll down to "End"'),
        (
            "extendedWaitUntil: {notVisible: Busy, timeout: 2500}",
            'Wait up to 2.5 seconds for "Busy" to disappear',
        ),
        ("waitForAnimationToEnd", ""),
        ("openLink: shop://cart", 'Open the URL "shop://cart"'),
        ("setLocation: {latitude: 1.5, longitude: -2}", "Set the location to 1.5, -2"),
        ("setAirplaneMode: enabled", "Turn off the network"),
        ("setOrientation: LANDSCAPE_LEFT", "Rotate to landscape"),
        ("repeat: {times: 2, commands: [scroll]}", "Scroll down\nScroll down"),
        (
            "runFlow: {when: {visible: Ad}, commands: [back, hideKeyboard]}",
            'If "Ad" appears, go back, then hide the keyboard',
        ),
        (
            "runFlow: {when: {platform: iOS}, commands: [{assertVisible: Hi}]}",
            'On iOS, I should see "Hi" on screen',
        ),
    ],
)
def test_a_command_becomes_steps(command, lines):
    made = draft(command)
    assert (made.document.steps, made.remarks) == (lines, ())


@pytest.mark.parametrize(
    "command",
    [
        "assertVisible: Order .*",
        "assertNotVisible: Error|Oops",
        "assertNotVisible: '\\d items'",
        "tapOn: ^Pay",
        "tapOn: {id: 'row_[0-9]+'}",
        "tapOn: {text: Pay, containsChild: Card}",
        "assertVisible: {text: Hi, optional: true}",
        "assertNotVisible: {text: Pay, enabled: true}",
        "assertTrue: ${output.ok}",
        "inputText: ${output.code}",
        "runScript: seed.js",
        "clearState: com.mail",
        "pressKey: Power",
        "repeat: {while: {visible: More}, commands: [scroll]}",
        "runFlow: {when: {visible: Ad}, commands: [{assertVisible: Close}]}",
        "runFlow: {when: {notVisible: Ad}, commands: [back]}",
        "runFlow: flow.yaml",
        "runFlow: notes.txt",
    ],
)
def test_what_has_no_step_is_listed_and_left_as_a_line_that_cannot_run(command):
    made = draft("back", command)
    assert made.document.steps == f"Go back\n{TODO} {command}"
    assert parse_line(f"{TODO} {command}").error
    assert [(one.place.line, one.severity) for one in made.remarks] == [(5, Severity.WARNING)]


@pytest.mark.parametrize("command", ["tapOn: Inbox (3)", "assertVisible: $5", "eraseText: 2"])
def test_what_may_have_changed_its_meaning_is_noted(command):
    made = draft(command)
    assert TODO not in made.document.steps
    assert [one.severity for one in made.remarks] == [Severity.NOTE]


def test_text_is_not_added_to_by_replacing_it():
    assert draft("inputText: a", "inputText: b").document.steps == f'Type "a"\n{TODO} inputText: b'


def test_a_folder_of_flows_with_a_subflow_and_hooks(project):
    folder = project.root.parent / ".maestro"
    (folder / "parts").mkdir(parents=True)
    (folder / "config.yaml").write_text("flows: ['*']\n")
    (folder / "parts" / "login.yaml").write_text("appId: com.shop\n---\n- inputText: ${WHO}\n")
    (folder / "pay.yml").write_text(
        "appId: com.shop\nname: Pay\ntags: [smoke]\nonFlowComplete: [stopApp]\n---\n"
        "- launchApp\n- runFlow:\n    file: parts/login.yaml\n    env: {WHO: ann}\n"
        "- launchApp\n- assertVisible: Paid\n",
        "utf-8-sig",
        newline="\r\n",
    )
    result = import_files(project, [folder])
    assert (result.files, result.faults) == (["scenarios/pay.yaml"], [])
    (plan,) = project.plans(result.files, draft=True)
    assert (plan.scenario, plan.tags, plan.seal) == ("Pay", ("smoke",), None)
    assert [step.line for step in plan.steps] == [
        "Open the app",
        'Type "ann"',
        "Restart the app",
        'I should see "Paid" on screen',
        "Close the app",
    ]


def test_repeats_that_multiply_are_refused():
    with pytest.raises(InvalidInput, match="more than"):
        draft("repeat: {times: 100, commands: [" * 4 + "back" + "]}" * 4)


KEYS = "tapOn assertVisible launchApp swipe runFlow repeat inputText setLocation text id index "
KEYS += "below when visible platform commands times point optional env arguments direction from"
keys = st.sampled_from(KEYS.split())
nodes = st.recursive(
    keys | st.sampled_from(["''", "2", "-1", "true", "'${A}'", "'1,2'", "'\"'", "' '"]),
    lambda inner: (
        st.lists(inner, max_size=2).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(keys, inner, max_size=2).map(
            lambda pairs: "{" + ", ".join(f"{key}: {value}" for key, value in pairs.items()) + "}"
        )
    ),
    max_leaves=6,
)


@settings(max_examples=300)
@given(keys, nodes)
def test_any_command_gives_readable_steps_or_a_listed_todo(command, argument):
    made = draft(f"{command}: {argument}")
    for line in made.document.steps.split("\n"):
        assert made.remarks if line.startswith(TODO) else not parse_line(line).error
