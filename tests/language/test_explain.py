import json

import pytest
from click.testing import CliRunner

from vibetest.cli.explain import command
from vibetest.model.faults import InvalidInput

SOURCE = """<hierarchy width="400" height="800">
<node class="android.widget.FrameLayout" package="app" bounds="[0,0][400,800]">
<node class="android.widget.Button" package="app" text="Checkout" clickable="true" enabled="true"
 bounds="[100,200][300,260]"/>
</node></hierarchy>"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "screen.xml").write_text(SOURCE)
    return tmp_path


def explain(text, *options):
    done = CliRunner().invoke(command, options, text, standalone_mode=False, catch_exceptions=False)
    return done.return_value, done.stdout


def answers(text, *options):
    return [json.loads(line) for line in explain(text, "--json", *options)[1].split("\n")[:-1]]


def test_there_is_one_object_for_each_line():
    first, blank, bad, last = answers('\ufeffType 5 into Age\r\n\nTpa\u2028Go\nTotal is not "5"')
    assert first == {"steps": [{"action": "type", "target": "Age", "value": "5"}]}
    assert blank == {"steps": []}
    assert bad["fix"] == "Tap\u2028Go"
    assert last["steps"] == [
        {"action": "check", "target": "Total", "value": "5", "test": "not_equals"}
    ]


def test_the_status_says_whether_every_line_was_read():
    assert explain("I go back\n") == (0, "I go back\n  Go back\n")
    assert explain("I go back\nFinish up\n")[0] == 2


def test_the_flows_of_the_project_are_known(folder):
    assert "error" in answers("Finish up")[0]
    (folder / "flows").mkdir()
    (folder / "flows" / "finish.yaml").write_text("flow: Finish up\nsteps: |\n  Go back\n")
    assert answers("Finish up") == [{"steps": [{"action": "use_flow", "value": "Finish up"}]}]


def test_lines_are_tried_on_a_screen():
    lines = "Tap Checkout\nTap Chekout\nI see Checkout\nI see Checkout and I see Refund\nGo back"
    tap, typo, true, false, untargeted = answers(lines, "--screen", "screen.xml")
    assert tap["point"] == [200, 230]
    assert (typo["suggestions"], "point" in typo, bool(typo["refused"])) == (
        ["Checkout"],
        False,
        True,
    )
    assert (true["holds"], false["holds"]) == (True, False)
    assert untargeted == {"steps": [{"action": "back"}]}


def test_a_file_that_is_no_page_source_is_refused(folder):
    (folder / "screen.xml").write_text("<hierarchy")
    with pytest.raises(InvalidInput, match=r"screen\.xml"):
        explain("Tap Checkout", "--screen", "screen.xml")
