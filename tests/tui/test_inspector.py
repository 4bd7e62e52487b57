"""The inspector, the recorder and stepping, in one open session."""

from tests.tui.driving import press, shown, until, write
from tests.tui.shop import TWO_APPLES, add, opened
from vibetest.language import parse_line


async def idle(pilot):
    await until(pilot, lambda: not any(one.node is pilot.desk for one in pilot.app.workers))


async def choose(pilot, name, key="enter"):
    rows = pilot.desk.inspector.rows
    await until(pilot, "live on phone")
    assert rows.point_where(lambda entry: entry.target and entry.target.name == name)
    await press(pilot, key)


def marks(pilot):
    rows = range(pilot.editor.document.line_count)
    return "".join((pilot.editor.mark_at(row) or " ")[0] for row in rows)


async def test_choosing_acts_and_writes_the_step_and_a_check_is_written_blank(root, phone):
    async with opened(root) as pilot:
        await press(pilot, "n", "f8", "enter")
        await choose(pilot, "Apples")
        await until(pilot, "Type into Apples")
        await write(pilot, "2\n")
        await until(pilot, "Type 2 into Apples")
        await idle(pilot)
        await choose(pilot, "Add up")
        await until(pilot, "$14")
        await idle(pilot)
        await choose(pilot, "Total", "c")
        await until(pilot, "Total should be ?")
        await idle(pilot)
        await choose(pilot, "Pay")
        await until(pilot, "Thank you")
        await idle(pilot)
        await press(pilot, "c")
        await until(pilot, "I should see ?")
        assert pilot.editor.text.splitlines() == [
            "Open the app",
            "Type 2 into Apples",
            "Tap Add up",
            "Total should be ?",
            "Tap Pay",
            "I should see ?",
        ]
        assert not any(parse_line(text).error for text in pilot.editor.document.lines)
        assert phone.taps == ["Add up", "Pay"]
        assert "Add up" in pilot.editor.names
        assert not {"$14", "Thank you"} & set(pilot.editor.names)
        await press(pilot, "o")
        await until(pilot, (root / ".vibetest/screenshot.png").exists)
        await press(pilot, "x")
        await until(pilot, lambda: pilot.app.workspace.bench.session is None)
        assert phone.requests["connect"] == 1


async def test_stepping_mending_a_line_and_going_on(root, phone):
    steps = TWO_APPLES.replace("Tap Add up", "Tap Add") + "  Apples should be ?\n"
    async with opened(add(root, "two", steps, sealed=False)) as pilot:
        await press(pilot, "ctrl+d")
        await idle(pilot)
        assert (marks(pilot), pilot.editor.row) == ("✓    ", 1)
        await press(pilot, "f12")
        await idle(pilot)
        assert (marks(pilot), pilot.editor.row) == ("✓✓✗  ", 2) and not phone.taps
        await press(pilot, "end", *" up", "f12")
        await idle(pilot)
        assert marks(pilot) == "✓✓✓✓–"

        await press(pilot, "up", "up", "f10")
        await idle(pilot)
        assert (marks(pilot), phone.app.total) == ("✓✓   ", 0)
        await press(pilot, "ctrl+t")
        await idle(pilot)
        assert (pilot.editor.row, phone.app.total) == (2, 14)
        assert phone.requests["connect"] == 1
    assert not (root / ".vibetest/runs").exists()


async def test_a_lost_device_is_said_and_the_next_try_connects_again(root, phone):
    phone.plugged = False
    async with opened(add(root, "two", TWO_APPLES)) as pilot:
        await press(pilot, "ctrl+t")
        await until(pilot, "The phone is offline.")
        await idle(pilot)
        assert "live on" not in shown(pilot)
        phone.plugged = True
        await press(pilot, "ctrl+t")
        await until(pilot, "live on phone")
