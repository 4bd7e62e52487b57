"""Starting, watching and stopping runs, and reading what they found."""

import threading

from tests.run.fakes import Phone, plug_in
from tests.tui.driving import press, shown, until, write
from tests.tui.shop import RECEIPT, SETTINGS, TWO_APPLES, Shop, add, opened
from vibetest.device.leases import lease
from vibetest.evidence import Store
from vibetest.model.devices import LogLine
from vibetest.model.events import DeviceLogged
from vibetest.model.failures import Outcome
from vibetest.tui.messages import Happened
from vibetest.tui.runs.log_pane import LogPane

WAITING = RECEIPT.replace("Tap Pay", "Wait 200 seconds")


def last_batch(root):
    return Store(root / ".vibetest").batch()


async def test_a_matrix_its_failure_and_running_that_again(root, monkeypatch):
    add(root, "two", TWO_APPLES)
    add(root, "receipt", RECEIPT)
    tablet = Phone(Shop(), name="tablet")
    tablet.app.price = 8
    plug_in(monkeypatch, Phone(Shop()), tablet)
    async with opened(root) as pilot:
        await write(pilot, "ra\ta\n")
        await until(pilot, "3 passed, 1 failed (app)")
        row = next(text for text in shown(pilot).splitlines() if text.startswith("│ Two apples"))
        assert row.split()[3:7] == ["✓", "passed", "✗", "app"]
        assert pilot.app.workspace.runs.progress.preflight

        await press(pilot, "f4", "enter")
        await until(pilot, "observed  $16")
        await until(pilot, "Add up")
        assert "expected  $14" in shown(pilot) and "The app is wrong" in shown(pilot)
        assert pilot.editor.has_focus and pilot.editor.row == 3

        tablet.app.price = 7
        await press(pilot, "f4", "R")
        await until(pilot, lambda: last_batch(root).outcome is Outcome.PASSED)
        assert [(one.title, one.device) for one in last_batch(root).verdicts] == [
            ("Two apples", "tablet")
        ]


async def test_the_picker_says_who_holds_a_device(root):
    with lease("B2", "nightly"):
        async with opened(root) as pilot:
            await press(pilot, "d")
            await until(pilot, "held by")
            assert "held by" not in next(
                one for one in shown(pilot).splitlines() if "] phone" in one
            )


async def test_an_unsealed_scenario_runs_only_as_a_draft(root, phone):
    async with opened(add(root, "receipt", RECEIPT, sealed=False)) as pilot:
        await press(pilot, "ctrl+r")
        await until(pilot, "Not sealed")
        await press(pilot, "enter")
        assert not phone.requests
        await press(pilot, "ctrl+r")
        await until(pilot, "Not sealed")
        await write(pilot, "\t\n")
        await until(pilot, "1 passed")
    assert last_batch(root).verdicts[0].draft


async def test_stop_ends_the_session_and_is_no_pass(root, phone):
    async with opened(add(root, "receipt", WAITING)) as pilot:
        await press(pilot, "ctrl+r")
        await until(pilot, lambda: pilot.editor.mark_at(1))
        await press(pilot, "ctrl+c")
        await until(pilot, "1 stopped")
        await until(pilot, "Stopped")
    assert phone.results == [False]


async def test_quitting_ends_the_session_first(root, phone):
    async with opened(add(root, "receipt", WAITING)) as pilot:
        await press(pilot, "ctrl+r")
        await until(pilot, lambda: pilot.editor.mark_at(1))
        await press(pilot, "ctrl+q")
        await until(pilot, lambda: pilot.app.return_code is not None)
        assert phone.results == [False]
    assert last_batch(root).outcome is Outcome.LAB


async def test_a_stuck_device_leaves_the_keys_working(root, phone):
    stuck, release = threading.Event(), threading.Event()
    phone.app.tapped = lambda _: (stuck.set(), release.wait(60))
    async with opened(add(root, "receipt", RECEIPT)) as pilot:
        await press(pilot, "ctrl+r")
        await until(pilot, stuck.is_set)
        await write(pilot, "# still here\n")
        assert "# still here" in shown(pilot)
        release.set()
        await until(pilot, "1 failed (app)")


async def test_a_hand_off_is_a_checklist(root, phone):
    ask = RECEIPT.replace("  Tap Pay", '  Ask a person to "Insert the card"\n  Tap Pay')
    async with opened(add(root, "receipt", ask)) as pilot:
        await press(pilot, "ctrl+r")
        await until(pilot, "[ ] 1. Insert the card")
        await write(pilot, " ")
        assert "[✓] 1. Insert the card" in shown(pilot) and not phone.taps
        await press(pilot, "enter")
        await until(pilot, "1 passed")


async def test_the_log_merges_filters_searches_and_shows_app_text_as_text(root, phone):
    async with opened(add(root, "receipt", RECEIPT), size=(200, 50)) as pilot:
        await press(pilot, "ctrl+r")
        await until(pilot, "1 passed")
        assert "[red]pressed\\x1b[2J Pay" in shown(pilot) and "\x1b" not in shown(pilot)
        await press(pilot, "f9", "l")
        log = pilot.desk.query_one(LogPane)
        await press(pilot, "l")
        assert "pressed" not in shown(pilot) and "✓ Tap Pay" in shown(pilot)
        await write(pilot, "lfpay\n")
        assert sorted(one.text[-3:] for one in log.rows.items) == ["Pay", "Pay"]

        await press(pilot, "f", "escape")
        flood = DeviceLogged(tuple(LogLine(f"line {number}") for number in range(100_000)))
        pilot.app.workspace.bench.book.record(flood)
        pilot.app.workspace.post_message(Happened(()))
        await until(pilot, "line 99999")
        await write(pilot, "/line 31415\n")
        await until(pilot, "paused")
        assert log.rows.current.text == "line 31415"
        await press(pilot, "w")
        await until(pilot, "line 99999")


async def test_the_dry_run_and_the_findings_use_the_last_run(root, phone):
    (root / "flows").mkdir()
    (root / "flows/buy.yaml").write_text("flow: Buy <n> apples\nsteps: |\n  Type <n> into Apples\n")
    async with opened(add(root, "two", TWO_APPLES)) as pilot:
        await press(pilot, "ctrl+r")
        await until(pilot, "1 passed")
        asked = phone.requests.total()
        await write(pilot, "Buy 3 apples\nTap Refund\n")
        await press(pilot, "f7")
        await until(pilot, "✗ not seen")
        flow, missing = (row for row in pilot.desk.dry_run.rows.items[:2])
        assert "3" in flow.text.plain and "from a flow" in flow.text.plain
        assert (flow.found[0], missing.found[0]) == ("✓ found", "✗ not seen")
        for key, words in (("h", "phone: 1 passed"), ("p", "detected"), ("a", "The last run:")):
            await press(pilot, key)
            await until(pilot, lambda words=words: words.lower() in shown(pilot).lower())
        assert phone.requests.total() == asked


async def test_typing_as_a_hand_off_opens_does_not_answer_it_and_its_secret_stays_hidden(
    root, phone
):
    ask = '  Ask a person to "Read the text message" and take the answer as <code>\n'
    ask += "  Type <code> into Apples\n"
    async with opened(
        add(root, "receipt", RECEIPT.replace("  Tap Pay", ask + "  Tap Pay"))
    ) as pilot:
        await press(pilot, "ctrl+r")
        await until(pilot, "1. Read the text message")
        await write(pilot, "Tap\n\t")
        assert not phone.app.typed
        await write(pilot, "731942")
        assert "731942" not in shown(pilot)
        await press(pilot, "enter")
        await until(pilot, "1 passed")
        assert phone.app.typed == {"apples": "731942"}
        assert not any("731942" in one.text for one in pilot.app.workspace.bench.book.entries)


async def test_nothing_is_run_or_sealed_while_the_settings_are_at_fault(root, phone):
    settings = root / "vibetest.yaml"
    async with opened(add(root, "receipt", RECEIPT)) as pilot:
        settings.write_text(SETTINGS + "nevr: [Thank you]\n")
        await until(pilot, '"nevr"')
        for keys in (["ctrl+r"], ["f8", "enter"], ["ctrl+s"]):
            pilot.app.clear_notifications()
            await until(pilot, lambda: '"nevr"' not in shown(pilot))
            await press(pilot, *keys)
            await until(pilot, '"nevr"')
        assert not phone.requests and "Saved" not in shown(pilot)

        settings.write_text(SETTINGS)
        await press(pilot, "ctrl+r")
        await until(pilot, "1 passed")


async def test_a_red_run_says_at_once_what_failed_and_the_next_run_puts_that_away(root, phone):
    phone.app.price = 8
    async with opened(add(root, "two", TWO_APPLES)) as pilot:
        await press(pilot, "ctrl+r")
        await until(pilot, "Total should be $14: observed $16")
        await press(pilot, "f4", "enter")
        await until(pilot, "✗ Failure")
        phone.app.price = 7
        await press(pilot, "ctrl+r")
        await until(pilot, "1 passed")
        assert "✗ Failure" not in shown(pilot)


async def test_the_picker_repeats_and_splits(root, monkeypatch):
    add(root, "two", TWO_APPLES)
    plug_in(monkeypatch, Phone(Shop()), Phone(Shop(), name="tablet"))
    async with opened(root) as pilot:
        await write(pilot, "ra\t\t0\n")
        await until(pilot, "from 1 to 10000")
        await write(pilot, "\b3\t \n")
        await until(pilot, lambda: pilot.app.workspace.runs.finished)
    assert [one.passed for one in last_batch(root).verdicts] == [True] * 3


async def test_the_pickers_build_and_app_file_reach_the_run_and_its_re_run(root, phone):
    add(root, "two", TWO_APPLES)
    async with opened(root) as pilot:
        runs = pilot.app.workspace.runs
        await write(pilot, "r\t\t\t\tBUILD=49\tx.apk\n")
        await until(pilot, "no such build")
        await write(pilot, "r\t\t\t\t\t" + "\b" * 5 + "\n")
        await until(pilot, lambda: runs.finished)
        first = runs.finished
        await press(pilot, "R")
        await until(pilot, lambda: runs.finished not in (None, first))
        for batch in (first, runs.finished):
            assert "BUILD=49" in batch.verdicts[0].failures[0].message
