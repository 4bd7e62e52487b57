"""A person owns the answers: what is sealed as typed, and what must be typed again."""

import subprocess
import sys
from datetime import date, timedelta

import pytest

from tests.tui.driving import paste, press, shown, until, write
from tests.tui.shop import REQUIREMENTS, TWO_APPLES, add, opened, sealed
from vibetest.tui.writing.sealing import Sealing

ASKED = "Type it from the requirement, 1 of 1"


async def begin(pilot):
    await write(pilot, "nTwo\nrequirements.md#R1\nOpen the app\nTotal should be ")


async def test_a_typed_value_is_sealed_at_once(root):
    async with opened(root) as pilot:
        await begin(pilot)
        await write(pilot, "$14 ")
        await press(pilot, "ctrl+s")
        await until(pilot, "Saved and sealed")
    assert sealed(root, "two")


async def test_a_pasted_value_is_hidden_and_typed_from_the_requirement(root):
    async with opened(root) as pilot:
        await begin(pilot)
        await paste(pilot, "$99")
        await press(pilot, "ctrl+s")
        await until(pilot, ASKED)
        assert "$99" not in shown(pilot) and "come to" in shown(pilot)
        await paste(pilot, "$99")
        await write(pilot, "\n$14\n")
        await until(pilot, "The file doesn't say $14")
        assert not list((root / "scenarios").iterdir())
        await write(pilot, "$14\n")
        await until(pilot, "Saved and sealed")
    assert "Total should be $14" in (root / "scenarios/two.yaml").read_text()


async def test_save_leads_through_each_blank(root):
    async with opened(root) as pilot:
        await begin(pilot)
        await write(pilot, "?\nI should see ?")
        await press(pilot, "ctrl+s")
        await until(pilot, "2 blanks")
        await write(pilot, "$14\n")
        await until(pilot, "1 blank")
        await write(pilot, "Add up\n")
        await until(pilot, "Saved and sealed")
        assert pilot.editor.text.splitlines()[1:] == [
            "Total should be $14",
            'I should see "Add up"',
        ]


async def test_a_file_edited_elsewhere_is_unsealed_until_its_changed_value_is_typed(root):
    file = add(root, "two", TWO_APPLES + "  Apples should be 2\n")
    async with opened(root) as pilot:
        await until(pilot, "sealed by")
        file.write_text(file.read_text().replace("$14", "$15"))
        await until(pilot, "◌ unsealed")
        await press(pilot, "enter", "ctrl+s")
        await until(pilot, ASKED)
        assert "- Total should be $14" in shown(pilot) and "$15" not in shown(pilot)
        await press(pilot, "escape")
        assert not sealed(root, "two")
        await press(pilot, "ctrl+s")
        await until(pilot, ASKED)
        await write(pilot, "$15\n\n")
        await until(pilot, "Saved and sealed")
    assert sealed(root, "two")


async def test_a_value_from_the_editor_program_is_typed_again(root, monkeypatch):
    add(root, "two", TWO_APPLES)
    script = root / "edit.py"
    script.write_text(
        "import sys, pathlib\nfile = pathlib.Path(sys.argv[1])\n"
        "file.write_text(file.read_text().replace('$14', '$21'))"
    )
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{script}"')
    async with opened(root) as pilot:
        await write(pilot, "\n# mine\n")
        await press(pilot, "ctrl+g")
        await until(pilot, "$21")
        assert pilot.editor.text.startswith("# mine")
        await press(pilot, "ctrl+s")
        await until(pilot, ASKED)


@pytest.mark.parametrize("requirement_changes", [False, True])
async def test_copying_a_failing_runs_value_needs_a_reason(root, phone, requirement_changes):
    add(root, "two", TWO_APPLES)
    phone.app.price = 8
    async with opened(root) as pilot:
        await press(pilot, "ctrl+r")
        await until(pilot, "1 failed (app)")
        if requirement_changes:
            (root / "requirements.md").write_text(REQUIREMENTS.replace("$14", "$16"))
        await press(pilot, "f5", "enter")
        assert pilot.app.focused.value == "" and pilot.app.focused.suggester is None
        await write(pilot, "$16\n")
        await press(pilot, "ctrl+s")
        await until(pilot, "Changed since the last seal")
        assert "observed $16" not in shown(pilot)
        assert ("a failing run just saw" in shown(pilot)) != requirement_changes
        await write(pilot, "\n")
        if not requirement_changes:
            assert isinstance(pilot.app.screen, Sealing)
            await write(pilot, "Prices rose\n")
        await until(pilot, "Saved and sealed")
    assert sealed(root, "two").reason == ("" if requirement_changes else "Prices rose")


async def test_a_project_with_signers_signs_the_seal(root, tmp_path, monkeypatch):
    key = tmp_path / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    (tmp_path / "signers").write_text(f"ada {(tmp_path / 'key.pub').read_text()}")
    monkeypatch.setenv("VIBETEST_SIGNERS", str(tmp_path / "signers"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "no-config"))
    async with opened(root) as pilot:
        await begin(pilot)
        await write(pilot, "$14")
        await press(pilot, "ctrl+s")
        await until(pilot, "private SSH key")
        await paste(pilot, str(key))
        await press(pilot, "enter")
        await until(pilot, "Saved and sealed")
    assert sealed(root, "two").signer == "ada"


async def test_examples_are_edited_as_a_grid_and_only_the_pasted_cell_is_asked_for(root):
    async with opened(root) as pilot:
        await write(pilot, "nRows\nrequirements.md#R1\nType <count> into Apples\n")
        await write(pilot, "Total should be <total>")
        await until(pilot, lambda: len(pilot.desk.examples.wanted) == 2)
        await press(pilot, "f6")
        await write(pilot, "\n\n1\n$7\nr20\b\n")
        await paste(pilot, "$14")
        await press(pilot, "enter", "ctrl+s")
        await until(pilot, ASKED)
        await write(pilot, "$14\n\n")
        await until(pilot, "Saved and sealed")
    table = "  | count | total |\n  | 1     | $7    |\n  | 2     | $14   |\n"
    assert table in (root / "scenarios/rows.yaml").read_text()


async def test_a_sealed_scenario_is_quarantined_with_a_day_and_a_reason(root):
    add(root, "two", TWO_APPLES)
    day = str(date.today() + timedelta(days=30))
    async with opened(root) as pilot:
        for keys, refusal in (("Qsoon\n", "Write YYYY-MM-DD"), (f"Q{day}\n\n", "needs a reason")):
            await write(pilot, keys)
            await until(pilot, refusal)
        assert not sealed(root, "two").quarantined_until
        await write(pilot, f"Q{day}\nSlow server\n")
        await until(pilot, f"quarantined through {day}")
        await write(pilot, "\n# ")
        await press(pilot, "escape", "Q")
        await until(pilot, "only a saved and sealed")
    facts = sealed(root, "two")
    assert (facts.quarantined_until, facts.reason) == (day, "Slow server")


async def test_a_requirement_that_changes_during_sealing_is_not_sealed_unseen(root):
    async with opened(add(root, "two", TWO_APPLES)) as pilot:
        await write(pilot, "Go back\n")
        await press(pilot, "ctrl+s")
        await until(pilot, "Changed since")
        (root / "requirements.md").write_text(REQUIREMENTS.replace("$14", "$16"))
        await write(pilot, "\n")
        await until(pilot, "Saved and sealed")
    assert not sealed(root, "two")
    (root / "requirements.md").write_text(REQUIREMENTS)
    assert sealed(root, "two")
