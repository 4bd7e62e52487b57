"""The main job from end to end, on real Chromium."""

import pytest

from tests.tui.driving import press, shown, until, write
from tests.tui.shop import opened, sealed
from vibetest.demo import serve

REQUIREMENT = """\
## R6 Worked deal
Worth 110000, bought for 40000, with repairs of 15000 and closing costs of 3012: Profit $45,388.
"""
STEPS = """\
Open the app
Tap Short deal
Type 110000 into After repair value
Type 40000 into Purchase price
Type 15000 into Repairs
Type 3012 into Closing costs
Tap Analyze"""


@pytest.mark.browser
async def test_from_an_empty_folder_to_a_sealed_green_scenario(tmp_path):
    (tmp_path / "requirements.md").write_text(REQUIREMENT)
    file = tmp_path / "scenarios" / "a-good-deal.yaml"
    with serve() as url:
        (tmp_path / "vibetest.yaml").write_text(f'app:\n  web: {{url: "{url}"}}\n')
        async with opened(tmp_path) as pilot:
            await until(pilot, "No scenarios yet")
            await write(pilot, "nA good deal\n\n" + STEPS)

            await press(pilot, "ctrl+s")
            await until(pilot, "has no source")
            assert pilot.app.focused.id == "sources"
            await write(pilot, "requirements.md#R6\n")
            await press(pilot, "ctrl+s")
            await until(pilot, lambda: "Not saved" in shown(pilot) and "check" in shown(pilot))
            assert pilot.app.focused is pilot.editor
            await press(pilot, "end")
            await write(pilot, "\nProfit should be ?")
            await press(pilot, "ctrl+s")
            await until(pilot, "1 blank")
            assert pilot.editor.cursor_location == (7, len("Profit should be "))
            assert "$45,388" in shown(pilot), "the requirement is beside the key"
            assert not file.exists()

            await write(pilot, "$45,388\n")
            await until(pilot, "Saved and sealed")
            assert "Profit should be $45,388" in file.read_text()
            assert sealed(tmp_path, "a-good-deal")

            await press(pilot, "f7")
            await until(pilot, " 8 Profit should be $45,388")

            await press(pilot, "ctrl+r")
            await until(pilot, "1 passed", seconds=120)
            log = [one for one in pilot.app.workspace.bench.book.entries if one.seconds is not None]
            assert [one.text for one in log] == [*STEPS.split("\n"), "Profit should be $45,388"]
            assert "✓ Profit should be $45,388" in shown(pilot)
            assert {pilot.editor.mark_at(row)[0] for row in range(8)} == {"✓"}
