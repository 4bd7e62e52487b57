"""Whose line is it, is it a crash, and is it new?"""

from datetime import datetime
from types import SimpleNamespace

import pytest

from vibetest.device.phone.logs import Logcat, Syslog
from vibetest.device.wire import Refused
from vibetest.model.failures import Failure, FailureType

APP = "com.example.deals"
STARTED = f"06-15 12:00:01.000   600   610 I ActivityManager: Start proc 4321:{APP}/u0a7 for x"


def driver(*reads, missing=()):
    pending = list(reads)

    def post(path, body):
        if path in missing:
            raise Refused(Failure(FailureType.DEVICE_UNREACHABLE, "no"), "unknown command", "no")
        return [{"message": text, "timestamp": 1500} for text in pending.pop(0)]

    return SimpleNamespace(wire=SimpleNamespace(post=post))


def logcat(*lines, history=(), now="2031-06-15 12:00:00"):
    return Logcat(driver(history, lines), APP, datetime.fromisoformat(now)).read()


def line(message, pid=4321, tag="App", stamp="06-15 12:00:02"):
    return f"{stamp}.123 {pid:5} {pid:5} E {tag:8}: {message}"


def test_what_was_there_before_the_session_is_dropped_even_if_dated_later():
    assert logcat(history=[line("BUILD=48", stamp="06-15 12:30:00")]) == []


@pytest.mark.parametrize(
    ("now", "stamp", "new"),
    [
        ("2031-06-15 12:00:00", "06-15 11:59:59", False),
        ("2031-06-15 12:00:00", "06-15 12:00:00", True),
        ("2032-01-01 00:00:05", "12-31 23:59:59", False),
        ("2031-12-31 23:59:59", "01-01 00:00:01", True),
    ],
)
def test_history_that_arrives_late_is_told_by_its_time(now, stamp, new):
    assert bool(logcat(line("BUILD=48", stamp=stamp), now=now)) is new


def test_lines_are_the_apps_by_process():
    other = STARTED.replace(f"4321:{APP}", f"99:{APP}.beta")
    lines = logcat(line("early"), STARTED, other, line("mine"), line("BUILD=48", pid=99))
    assert [one.own for one in lines] == [True, False, False, True, False]
    assert [one.process for one in lines] == ["4321", "", "", "4321", ""]


def test_a_process_that_started_before_the_session_is_known():
    lines = logcat(line("mine"), line("theirs", pid=7), history=[STARTED])
    assert [one.own for one in lines] == [True, False]


def test_with_no_process_announced_no_line_is_ruled_out():
    assert [one.own for one in logcat(line("anyone's", pid=7))] == [True]


def test_the_automations_echo_of_typed_text_is_dropped():
    assert logcat(line("Sending keys: hunter2", tag="appium")) == []


@pytest.mark.parametrize(
    ("tag", "message"),
    [
        ("AndroidRuntime", "Process: {}, PID: 4321"),
        ("DEBUG", "pid: 4321, tid: 4321, name: main  >>> {} <<<"),
        ("ActivityManager", "ANR in {} (x/.Main)"),
    ],
)
def test_only_this_apps_crash_is_a_crash(tag, message):
    lines = [line(message.format(app), tag=tag) for app in (APP, f"{APP}.beta", "org.other")]
    assert [one.crash for one in logcat(*lines, line(message.format(APP)))] == [True, *[False] * 3]


def test_an_older_server_is_read_by_its_own_path_and_one_with_no_log_gives_none():
    older = Syslog(driver([], ["hello"], missing=["/se/log"]), APP)
    assert [one.text for one in older.read()] == ["hello"]
    assert Syslog(driver(missing=["/se/log", "/log"]), APP).read() is None


@pytest.mark.parametrize(
    "form",
    [
        "Jun 15 12:00:01 Anns-iPhone {}(Foundation)[{}] <Notice>: {}",
        "2031-06-15 12:00:01.5 Df {}[{}:1a2b] {}",
    ],
)
def test_iphone_and_simulator_lines(form):
    exited = "[app<{}(0F3A)>:{}] Process exited: <RBSProcessExitStatus| code:{}>."
    said = [
        ("SpringBoard", 34, f"Now tracking process: [application<{APP}>:812]"),
        ("Deals", 812, "BUILD=48"),
        ("WebDriverAgentRunner-Runner", 50, "Type 'hunter2'"),
        ("Other", 90, "*** Terminating app due to uncaught exception 'X'"),
        ("SpringBoard", 34, exited.format("org.other", 90, "SIGABRT(6)")),
        ("SpringBoard", 34, exited.format(APP, 700, "SIGKILL(9)")),
        ("Deals", 812, "*** Terminating app due to uncaught exception 'X'"),
        ("SpringBoard", 34, exited.format(APP, 812, "SIGABRT(6)")),
    ]
    lines = Syslog(driver([], [form.format(*one) for one in said]), APP).read()
    assert [one.own for one in lines] == [False, True, False, False, False, True, False]
    assert [one.crash for one in lines] == [False] * 5 + [True] * 2
