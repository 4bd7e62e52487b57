import io
import json
import os
import signal
import sys
from urllib.parse import urlsplit

import psutil
import pytest

from tests.lab.processes import eventually, has_ended, python
from vibetest.device.server import StartupLog, own_server
from vibetest.device.wire import Wire
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform

SERVE = """
import signal
from pathlib import Path
from vibetest.device.server import StartupLog, own_server
signal.signal(signal.SIGINT, lambda *_: print("interrupted"))
folder = Path({folder!r})
with own_server("android", StartupLog(folder / "log", []), folder / "pid", lambda: False) as url:
    print(url)
    input()
"""


def start(folder, platform=Platform.ANDROID, cancelled=lambda: False):
    return own_server(platform, StartupLog(folder / "log", []), folder / "pid", cancelled)


def server_in(folder):
    return psutil.Process(int((folder / "pid").read_text().split()[0]))


@pytest.mark.appium
def test_it_listens_on_loopback_only_and_ends_with_us(tmp_path):
    with start(tmp_path, Platform.IOS) as url:
        server = server_in(tmp_path)
        listening = [one.laddr for one in server.net_connections() if one.status == "LISTEN"]
        assert listening == [("127.0.0.1", urlsplit(url).port)]
    assert has_ended(server)


@pytest.mark.appium
def test_ctrl_c_does_not_reach_it_but_it_ends_if_we_are_killed(tmp_path):
    with python(SERVE.format(folder=str(tmp_path))) as (owner, url):
        server = server_in(tmp_path)
        if sys.platform != "win32":
            os.killpg(owner.pid, signal.SIGINT)
            assert owner.stdout.readline() == "interrupted\n"
        assert Wire(url).status()
        owner.kill()
        eventually(lambda: has_ended(server))


def fake_appium(folder, monkeypatch, script="", version="3.9.0", driver=True):
    modules = folder / "node_modules"
    manifests = {"appium": {"name": "appium", "version": version, "bin": {"appium": "index.js"}}}
    manifests |= {"appium-uiautomator2-driver": {"version": "8.7.0"}} if driver else {}
    for name, manifest in manifests.items():
        (modules / name).mkdir(parents=True)
        (modules / name / "package.json").write_text(json.dumps(manifest))
    (modules / "appium" / "index.js").write_text(script)
    monkeypatch.setenv("VIBETEST_APPIUM", str(folder))


@pytest.mark.parametrize(
    ("appium", "says"),
    [
        ({"version": "2.19.0"}, "Appium 3 or later is not installed.*doctor --fix"),
        ({"driver": False}, "uiautomator2 driver is not installed.*doctor --fix"),
        ({"script": "throw new Error('bad driver')"}, "did not start: Error: bad driver"),
    ],
)
def test_a_server_that_cannot_start_says_why(tmp_path, monkeypatch, appium, says):
    fake_appium(tmp_path, monkeypatch, **appium)
    with pytest.raises(Failed, match=says), start(tmp_path):
        pass


def test_a_slow_start_can_be_stopped(tmp_path, monkeypatch):
    fake_appium(tmp_path, monkeypatch, "setInterval(() => {}, 1000)")
    servers = []

    def cancelled():
        servers.append(server_in(tmp_path))
        return True

    with pytest.raises(Failed) as stopped, start(tmp_path, cancelled=cancelled):
        pass
    assert stopped.value.failure.type is FailureType.INTERRUPTED
    assert has_ended(servers[0])


def test_a_new_server_waits_for_the_phones_last_one_to_go(tmp_path, monkeypatch):
    fake_appium(tmp_path, monkeypatch, "setInterval(() => {}, 1000)")
    with python("import time; print(); time.sleep(1)") as (last, _):
        last = psutil.Process(last.pid)
        (tmp_path / "pid").write_text(f"{last.pid} {last.create_time()}")
        with pytest.raises(Failed), start(tmp_path, cancelled=lambda: True):
            pass
        assert has_ended(last)


def test_the_log_masks_secrets_and_keeps_nothing_once_the_session_is_open(tmp_path):
    log = StartupLog(tmp_path / "log", ["hunter2", ""])

    class Output(io.BytesIO):
        def readline(self):
            line = super().readline()
            log.open = log.open and b"code" not in line
            return line

    log.follow(Output(b"starting with hunter2\ntyped the code 481516\nand more\n"))
    assert (tmp_path / "log").read_text("utf-8") == "starting with •••\n"
