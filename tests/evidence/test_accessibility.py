import shutil
import threading

from msgspec.structs import replace

from tests.evidence.made import CHECKED, WRONG, record, run, seen
from tests.trees import button, field
from vibetest.evidence.accessibility import audit_of, auditing_ahead
from vibetest.model.devices import Build
from vibetest.screen import audit


def small(name, line=0, node=button):
    return node(label=name, box=(0, line * 100, 200, line * 100 + 20))


def visit(store, *nodes, build="48", failures=(), **facts):
    events = [seen(store, *nodes), CHECKED]
    return run(*failures, events=events, build=Build(marker=build), **facts)


def new_names(store, batch):
    return {name for one in audit_of(store, batch).problems if one.new for name in one.names}


def test_a_clean_screen_has_nothing_to_report(store):
    batch = record(store, visit(store, button("Save", box=(0, 0, 200, 60))))
    assert str(audit_of(store, batch)) == "no findings on 1 screen"


def test_a_screen_audited_during_its_run_is_not_audited_again(store, monkeypatch):
    threads, real, audited = [], audit.audit, threading.Event()

    def noting(*arguments):
        threads.append(threading.current_thread())
        audited.set()
        return real(*arguments)

    monkeypatch.setattr(audit, "audit", noting)
    one = visit(store, small("Save"))
    with auditing_ahead(store) as listen:
        for event in (one.started, *one.events):
            listen(replace(event, device="pixel8"))
        assert audited.wait(10)
    assert len(audit_of(store, record(store, one)).problems) == 1
    assert len(threads) == 1 and threads != [threading.current_thread()]


def test_one_component_on_several_screens_is_one_problem(store):
    first = visit(store, small("Save"), small("Share", 1))
    second = visit(store, small("Save"), small("Export", 1), scenario="Another", file="b.yaml")
    batch = record(store, first, second)
    [problem] = audit_of(store, batch).problems
    assert (problem.names, problem.scenarios) == (
        ("Save", "Share", "Export"),
        ("A deal", "Another"),
    )
    assert str(problem).endswith("One fix clears 3.")
    assert str(audit_of(store, batch)) == "3 findings from 1 problem"
    assert batch.outcome == "passed"


def test_only_what_the_last_build_lacked_is_new(store):
    old, added = small("Save"), small("Price", 1, field)
    assert new_names(store, record(store, visit(store, old, build="47"))) == set()
    for _ in range(2):
        assert new_names(store, record(store, visit(store, old, added))) == {"Price"}
    assert new_names(store, record(store, visit(store, old, added, build="49"))) == set()


def test_what_the_last_build_did_not_get_to_see_is_not_called_new(store):
    record(store, visit(store, small("Save"), build="46"))
    record(store, visit(store, button("Home", box=(0, 0, 200, 60)), build="47", failures=[WRONG]))
    unrun = visit(store, small("Price", 1, field), file="added.yaml")
    assert new_names(store, record(store, visit(store, small("Save")), unrun)) == set()


def test_each_distinct_screen_is_audited_once(store, monkeypatch):
    calls, real = [], audit.audit
    monkeypatch.setattr(audit, "audit", lambda *given: calls.append(given) or real(*given))
    for _ in range(2):
        batch = record(store, *(visit(store, small("Save"), row=row) for row in "abc"))
        assert len(audit_of(store, batch).problems) == 1
    assert len(calls) == 1


def test_missing_evidence_is_counted_and_never_taken_for_clean(store):
    batch = record(store, visit(store, small("Save")))
    shutil.rmtree(store.blobs.folder)
    assert (audit_of(store, batch).screens, audit_of(store, batch).unaudited) == (0, 1)
    store.folder(batch.id).file_of(1).unlink()
    assert audit_of(store, batch).unaudited == 1
