import errno
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.evidence.made import CHECKED, FILE, WRONG, emit, failure, record, run
from vibetest.evidence import Store, blobs, index
from vibetest.evidence.folder import Folder, id_at
from vibetest.evidence.merging import merge
from vibetest.evidence.pruning import DAY, KEPT_BATCHES, prune
from vibetest.model.devices import Build
from vibetest.model.events import BatchStarted, Noted, ScreenSeen
from vibetest.model.faults import InvalidInput, Place
from vibetest.model.files import write_whole

ROOT = Path(__file__).parents[2]


def python(script, store):
    start = "import sys; from pathlib import Path; from tests.evidence.made import *\n"
    start += "from vibetest.evidence import Store; store = Store(Path(sys.argv[1]))\n"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", start + script, store.state], cwd=ROOT, **pipes)


def run_of(batch, at):
    return batch.run_of(batch.verdicts[at])


def last_pass(store, row="", key="key"):
    return next(store.runs(store.last_passes().get((FILE, row, key), ())), None)


def no_space(*args, **kwargs):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_batch_reads_back_as_it_was_recorded(store):
    id = record(store, run(WRONG, row="a"), run(row="b")).id
    batch = Store(store.state).batch()
    assert (batch.id, batch.outcome, batch.complete, batch.problem) == (id, "app", True, "")
    assert [one.title for one in batch.verdicts] == ["A deal [a]", "A deal [b]"]
    assert run_of(batch, 0).ended.failures == (WRONG,)
    assert [step.text for step in run_of(batch, 1).steps] == [CHECKED.text]


def test_an_empty_store_answers_and_makes_no_files(store):
    assert (store.latest_outcomes(), next(store.last_runs(FILE), None), store.observed(FILE)) == (
        {},
        None,
        [],
    )
    with pytest.raises(InvalidInput, match="nothing has been run"):
        store.batch()
    assert not store.state.exists()


def test_fewer_runs_than_planned_or_none_is_no_pass(store):
    short = record(store, run(), planned=2)
    assert (short.outcome, short.problem) == ("lab", "Incomplete: 1 of 2 planned runs ended.")
    assert store.latest_outcomes() == {}
    assert record(store).outcome == "invalid"
    assert store.batch().id == short.id
    assert record(store, run(), planned=1).outcome == "passed"


def test_a_retry_shows_and_its_later_attempt_stands(store):
    first = run(failure("PROVIDER_ERROR"), retried=True)
    [result] = record(store, first, run(attempt=2), planned=1).as_json()["runs"]
    assert (result["outcome"], result["retries"][0]["type"]) == ("passed", "PROVIDER_ERROR")
    assert record(store, first, planned=1).outcome == "lab"


def test_repetitions_are_tallied(store):
    runs = [run(*[WRONG] * (number <= 3), repetition=number) for number in range(1, 101)]
    batch = record(store, *runs, run(device="moto"))
    assert [(one.device, str(one)) for one in batch.tallies()] == [("pixel8", "97/100")]
    assert batch.outcome == "app"


def test_a_green_after_a_red_on_the_same_build_is_marked_flaky(store):
    record(store, run(WRONG))
    assert record(store, run()).verdicts[0].flaky
    assert not record(store, run(build=Build(marker="49"))).verdicts[0].flaky


def test_a_green_after_a_red_that_another_device_excused_is_flaky_too(store):
    assert record(store, run(failure("ELEMENT_NOT_FOUND")), run(device="moto")).outcome == "device"
    again = record(store, run(), run(device="moto"))
    assert [one.flaky for one in again.verdicts] == [True, False]


def test_half_an_emoji_is_stored(store):
    batch = record(store, run(events=[CHECKED, Noted("cut \ud83d")]))
    assert run_of(batch, 0).each(Noted)[0].text == "cut ?"


def test_a_killed_batch_is_readable_incomplete_and_seen_only_once_dead(store):
    script = (
        "with store.record() as recorder:\n"
        "    emit(recorder, [run(row='a'), run(row='b', end=False)])\n"
        "    print(recorder.id, flush=True); input()"
    )
    with python(script, store) as process:
        id = process.stdout.readline().strip()
        assert store.latest_id() is None
        assert len(store.batch(id).verdicts) == 2
        process.kill()
    batch = store.batch()
    assert [(one.outcome, one.complete) for one in batch.verdicts] == [
        ("passed", True),
        ("lab", False),
    ]
    assert (batch.id, batch.outcome, store.latest_outcomes()) == (id, "lab", {FILE: "lab"})


def test_a_run_torn_or_damaged_anywhere_is_no_pass(store):
    folder = store.folder(record(store, run()).id)
    folder.verdicts.write_bytes(b'{"plan')
    whole = folder.file_of(1).read_bytes()
    assert store.batch(folder.id).outcome == "passed"
    for end in range(0, len(whole) - 1, 3):
        folder.file_of(1).write_bytes(whole[:end])
        assert store.batch(folder.id).outcome == "lab"
    folder.file_of(1).write_bytes(whole.replace(b"\n", b"\n\0\xff\n", 1))
    assert store.batch(folder.id).outcome == "lab"


@pytest.mark.parametrize("writer", [(Folder, "append"), (blobs, "write_whole")])
def test_a_disk_that_was_full_for_a_moment_leaves_no_pass(store, monkeypatch, writer):
    with store.record() as recorder:
        recorder.emit(BatchStarted(("pixel8",), 1))
        with monkeypatch.context() as patch:
            patch.setattr(*writer, no_space)
            recorder.emit(ScreenSeen(recorder.keep(b"tree", "xml")))
        emit(recorder, [run()])
    assert "No space left on device" in store.batch(recorder.id).problem
    assert store.batch(recorder.id).outcome == Store(store.state).batch().outcome == "lab"


def test_verdicts_that_could_not_be_written_are_made_again(store, monkeypatch):
    monkeypatch.setattr(Folder, "conclude", no_space)
    assert record(store, run(WRONG)).outcome == "app"
    assert store.latest_outcomes() == {FILE: "app"}


def test_processes_share_a_store(store):
    script = (
        "from os import getpid\nfor n in range(8):\n"
        "    record(store, run(file=f'{getpid()}-{n}'))\n"
        "    store.latest_outcomes()"
    )
    processes = [python(script, store) for _ in range(3)]
    for process in processes:
        process.communicate()
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert list(store.latest_outcomes().values()) == ["passed"] * 24


def test_threads_share_a_recorder_and_content_is_kept_once(store):
    with store.record() as recorder, ThreadPoolExecutor(4) as pool:
        kept = set(pool.map(lambda _: recorder.keep(b"same", ".xml"), range(40)))
        list(pool.map(recorder.emit, [Noted("x" * 20_000)] * 40))
    assert [store.blobs.find(reference) for reference in kept] == [b"same"]
    assert len(list(store.blobs.folder.glob("*/*"))) == 1
    assert len(list(store.folder(recorder.id).events())) == 40


def test_a_blob_that_a_power_cut_emptied_is_refused_and_then_mended(store):
    reference = store.blobs.keep(b"tree", "xml")
    store.path(reference).write_bytes(b"")
    assert store.blobs.find(reference) is None
    assert store.blobs.find(store.blobs.keep(b"tree", "xml")) == b"tree"


@pytest.mark.parametrize("name", ["../notes.txt", "..\\notes.txt", "", "a" * 32 + ".png/../../x"])
def test_no_reference_or_id_leads_out_of_the_store(store, name):
    for use in (store.path, store.folder):
        with pytest.raises(InvalidInput):
            use(name)


def test_a_link_in_the_store_is_not_followed(store, tmp_path):
    path = store.path(store.blobs.keep(b"private", "xml"))
    path.rename(tmp_path / "outside")
    path.symlink_to(tmp_path / "outside")
    assert store.blobs.find(path.name) is None


def test_a_newer_format_is_refused_by_name(store):
    folder = store.folder(record(store, run()).id)
    folder.head.write_text('{"format": 2}\n')
    with pytest.raises(InvalidInput, match="newer vibetest"):
        store.batch(folder.id)


def test_the_last_run_of_a_plan(store):
    green = record(store, run(row="a"), run(row="b", key="other"))
    red = record(store, run(WRONG, row="a"))
    assert next(store.last_runs(FILE)).batch == red.id
    assert (last_pass(store, "a").batch, last_pass(store, "b")) == (green.id, None)
    assert store.latest_outcomes() == {FILE: "app"}


def test_what_failing_runs_observed_outlasts_a_pass_and_is_known_for_flows(store):
    record(store, run(WRONG, at=10))
    in_flow = replace(WRONG, observed="7", place=Place("flows/pay.yaml", 3))
    record(store, run(in_flow, at=20))
    record(store, run(key="edited to match", seal=None))
    assert store.observed(FILE) == ["7", "$45,389"]
    assert store.observed("flows/pay.yaml") == ["7"]


def test_the_index_mends_itself(store):
    record(store, run())
    red = record(store, run(WRONG))
    assert store.latest_outcomes() == {FILE: "app"}
    (store.state / index.FILE_NAME).write_bytes(b"rubbish" * 999)
    assert store.latest_outcomes() == store.latest_outcomes() == {FILE: "app"}
    shutil.rmtree(store.folder(red.id).path)
    assert store.latest_outcomes() == {FILE: "passed"}


def test_queries_read_no_batch_twice(store, monkeypatch):
    record(store, run(WRONG))
    store.latest_outcomes()
    monkeypatch.setattr(Folder, "summary", None)
    assert store.latest_outcomes() == {FILE: "app"}
    assert next(store.last_runs(FILE), None).ended.failures == (WRONG,)


def showing(store, text, *failures, **facts):
    tree = store.blobs.keep(text.encode(), "xml")
    return record(store, run(*failures, events=[ScreenSeen(tree), CHECKED], **facts)), tree


def test_pruning_keeps_verdicts_the_newest_batches_and_what_prove_needs(store):
    first, first_tree = showing(store, "first")
    _, green_tree = showing(store, "last green")
    showing(store, "first red", WRONG)
    _, red_tree = showing(store, "last red", WRONG)
    newest = [showing(store, f"new {n}", file="other")[1] for n in range(KEPT_BATCHES)]
    prune(store, time.time() + 6 * DAY)
    assert store.blobs.find(first_tree) == b"first"
    prune(store, time.time() + 8 * DAY)
    left = {path.name for path in store.blobs.folder.glob("*/*")}
    assert left == {green_tree, red_tree, *newest}
    assert last_pass(store).trees == [green_tree]
    assert store.batch(first.id).as_json() == first.as_json()
    assert run_of(store.batch(first.id), 0).steps == []


def test_recording_prunes_once_a_day(store):
    long_ago = (time.time() - 9 * DAY,) * 2
    record(store, run())
    orphan = store.path(store.blobs.keep(b"orphan", "xml"))
    used_again = store.path(store.blobs.keep(b"used again", "xml"))
    for path in (orphan, used_again):
        os.utime(path, long_ago)
    store.blobs.keep(b"used again", "xml")
    record(store, run())
    assert orphan.exists()
    os.utime(store.state / "pruned", long_ago)
    record(store, run())
    assert (orphan.exists(), used_again.exists()) == (False, True)


@pytest.mark.parametrize("named", ["shards", "shards/one", "shards/one/.vibetest"])
def test_merging_brings_verdicts_and_evidence_once(store, tmp_path, named):
    older, tree = showing(Store(tmp_path / "shards/one/.vibetest"), "from a shard", WRONG)
    record(store, run())
    for _ in range(2):
        merge(store, tmp_path / named)
    assert (len(store.ids()), store.blobs.find(tree)) == (2, b"from a shard")
    assert store.batch(older.id).outcome == "app"
    assert store.latest_outcomes() == {FILE: "passed"}


def test_merging_follows_no_link_and_trusts_no_name(store, tmp_path):
    shard = Store(tmp_path / "shard")
    batch, tree = showing(shard, "tree")
    folder = shard.folder(batch.id)
    folder.verdicts.write_text(folder.verdicts.read_text().replace(batch.id, "../../elsewhere"))
    folder.file_of(1).rename(tmp_path / "outside")
    folder.file_of(1).symlink_to(tmp_path / "outside")
    shard.folder(id_at(0)).path.symlink_to(folder.path)
    shard.path(tree).write_text("swapped")
    merge(store, shard.state)
    assert store.ids() == [store.batch().verdicts[0].batch] == [batch.id]
    assert (run_of(store.batch(), 0).steps, store.blobs.find(tree)) == ([], None)


def test_merging_nothing_is_an_error(store, tmp_path):
    with pytest.raises(InvalidInput, match="no stored runs"):
        merge(store, tmp_path / "absent")


def test_a_result_does_not_outlive_an_edit(store):
    record(store, run(key="old"))
    assert store.latest_outcomes({FILE: "old"}) == {FILE: "passed"}
    assert store.latest_outcomes({FILE: "new"}) == store.latest_outcomes({}) == {}
    record(store, run(WRONG, key="new"))
    assert store.latest_outcomes() == store.latest_outcomes({FILE: "new"}) == {FILE: "app"}


def test_a_result_follows_a_renamed_file_but_not_a_copy(store):
    record(store, run(WRONG))
    assert store.latest_outcomes({"moved.yaml": "key"}) == {"moved.yaml": "app"}
    assert store.latest_outcomes({"moved.yaml": "edited"}) == {}
    write_whole(store.state.parent / FILE, b"")
    assert store.latest_outcomes({"moved.yaml": "key"}) == {}


@pytest.mark.parametrize(
    ("failed", "build", "latest"),
    [(WRONG, "48", "app"), (WRONG, "49", "passed"), (failure("DEVICE_BUSY"), "48", "passed")],
)
def test_a_green_does_not_hide_what_another_device_found_in_that_build(
    store, failed, build, latest
):
    record(store, run(failed))
    record(store, run(device="moto", build=Build(marker=build)))
    assert store.latest_outcomes() == {FILE: latest}


def test_running_one_row_does_not_hide_another_that_is_red(store):
    record(store, run(WRONG, row="a"))
    record(store, run(row="b"))
    assert store.latest_outcomes() == {FILE: "app"}
    record(store, run(row="a"))
    assert store.latest_outcomes() == {FILE: "passed"}
