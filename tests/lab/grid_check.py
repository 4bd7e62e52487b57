"""Scenarios through a real Selenium Grid 4, set up as docs/clouds.md says.

It needs Java and the jar, so it runs only when named:

    SELENIUM_JAR=selenium-server-4.48.0.jar pytest tests/lab/grid_check.py
"""

import json
import os
import re
import subprocess
import urllib.request
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from tests.lab.processes import eventually
from tests.lab.projects import deals_project, vibetest
from tests.standin.builds import Build
from tests.standin.deals import DealAnalyzer
from vibetest.device.ports import LOOPBACK, free_ports

MANUAL = Path(__file__).parents[2] / "docs" / "clouds.md"


@pytest.fixture
def farm(bench, tmp_path):
    """A hub and one relay node, on loopback, in front of Appium and a stand-in phone."""
    phone = bench.android(Build(DealAnalyzer))
    config = re.search(r"```toml\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    config = config.replace("38011FDJH00ABC", phone.serial)
    (tmp_path / "node.toml").write_text(config.replace("http://127.0.0.1:4723", phone.server_url))
    hub, node, publish, subscribe = map(str, free_ports(4))
    bus = ["--publish-events", f"tcp://{LOOPBACK}:{publish}"]
    bus += ["--subscribe-events", f"tcp://{LOOPBACK}:{subscribe}"]
    roles = [
        ["hub", "--port", hub, "--bind-bus", "true"],
        ["node", "--port", node, "--config", tmp_path / "node.toml"],
    ]
    java = ["java", "-jar", os.environ["SELENIUM_JAR"]]
    quiet = os.environ | {"SE_AVOID_STATS": "true", "SE_OFFLINE": "true"}
    with ExitStack() as undo:
        for role in roles:
            command = [*java, *role, "--host", LOOPBACK, "--tracing", "false", *bus]
            undo.callback(undo.enter_context(subprocess.Popen(command, env=quiet)).kill)
        url = f"http://{LOOPBACK}:{hub}"
        eventually(lambda: _is_ready(url), 120)
        yield phone, url


def _is_ready(url):
    with suppress(OSError), urllib.request.urlopen(f"{url}/status", timeout=5) as response:
        return json.load(response)["value"]["ready"]
    return False


def test_green_on_the_good_build_and_red_on_a_faulty_one(farm, tmp_path):
    phone, url = farm
    devices = {"lab": {"platform": "android", "server": url, "serial": phone.serial}}
    root = deals_project(tmp_path / "project", devices)
    assert vibetest(root, "doctor").returncode == 0
    green = vibetest(root, "run")
    assert green.returncode == 0, green.stdout
    phone.reset(Build(DealAnalyzer, fault="off-by-one"))
    red = vibetest(root, "run")
    assert red.returncode == 1, red.stdout
    assert "$45,389" in red.stdout
