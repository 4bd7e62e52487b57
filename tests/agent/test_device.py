"""`vibetest device`, through real Appium."""

import socket
import threading

import msgspec
import pytest
from PIL import Image

from tests.agent.clients import holders_in
from tests.lab.processes import eventually
from tests.lab.projects import deals_project, vibetest
from tests.standin.builds import Build
from tests.standin.deals import DealAnalyzer
from vibetest.agent.client import Address, Agent, Reply, Request
from vibetest.device.leases import holder
from vibetest.model.failures import Outcome

pytestmark = pytest.mark.appium


@pytest.fixture
def phone(rig):
    return rig.android(Build(DealAnalyzer))


def sessions(phone):
    return [request.name for request in phone.requests].count("POST /session")


def test_an_agents_day(phone, root):
    deals_project(root, {"pixel": phone.entry})

    def device(*arguments, status=0):
        result = vibetest(root, "device", *arguments)
        assert result.returncode == status, result.stdout + result.stderr
        return result.stdout

    assert "logged BUILD_MARKER=48, not BUILD_MARKER=49" in device(
        "preflight", "--build", "BUILD_MARKER=49", status=3
    )
    apk = Build(DealAnalyzer, number=49).write(root / "deals.apk")
    assert "passed: screenshot" in device("preflight", "--build=BUILD_MARKER=49", "--app", apk.name)
    assert holder(phone.serial).agent == root.name
    assert 'button: "Short deal"' in device("screen")

    device("do", "Tap Short deal")
    device("do", "Type 40000 into Purchase price")
    assert '"Purchase price" = 40000' in device("screen")
    assert "observed  40000" in device("do", "Purchase price should be 40001", status=1)
    device("do", "Make it look right", status=2)
    device("do", "Purchase price should be ?", status=2)

    device("launch")
    assert "BUILD_MARKER=49" in device("logs")
    phone.log("sync failed: 503", phone.front)
    phone.log("sync is fine", phone.front)
    phone.log("another process failed")
    captured = root / ".vibetest" / "agents" / root.name / "device.log"
    eventually(lambda: "sync is fine" in captured.read_text())
    filtered = device("logs", "--grep", "FAILED")
    assert "sync failed: 503" in filtered
    assert not any(text in filtered for text in ("fine", "another process", "BUILD_MARKER"))
    assert "nothing since" in device("logs")

    device("forward", "99999", status=2)
    device("forward", "8082")
    assert phone.reverses == {"tcp:8081": "tcp:8082"}
    device("release")
    assert (holder(phone.serial), phone.reverses, sessions(phone)) == (None, {}, 1)
    assert "holds no device" in device("release")


@pytest.mark.parametrize("platform", ["android", "iphone"])
def test_a_tap_lands_where_the_screenshot_shows(rig, root, platform):
    phone = getattr(rig, platform)(Build(DealAnalyzer))
    agent = Agent(deals_project(root, {"phone": phone.entry}), "ada")
    for longest, name in ((0, "Long deal"), (400, "Saved deals")):
        agent.call("launch")
        agent.call("screenshot", longest=longest)
        with Image.open(agent.file("screen.png")) as image:
            share = image.width / phone.screen.width
        x, y = next(one for one in phone.windows()["app"].walk() if one.name == name).box.centre
        assert agent.call("tap", x=int(x * share), y=int(y * share)).outcome is Outcome.PASSED
        assert phone.taps[-1] == name
    assert agent.call("tap", x=401, y=10).outcome is Outcome.INVALID
    assert len(phone.taps) == 2


def test_nothing_wipes_even_where_the_project_allows_it(phone, root):
    phone.entry["capabilities"]["fullReset"] = True
    app = {"package": DealAnalyzer.id, "fresh": "reinstall", "file": "deals.apk"}
    hooks = {"seed": {"command": ["python", "-c", "open('seeded', 'w')"]}}
    deals_project(root, {"pixel": phone.entry}, app={"android": app}, hooks=hooks)
    Build(DealAnalyzer).write(root / "deals.apk")
    (root / "flows").mkdir()
    (root / "flows" / "over.yaml").write_text("flow: Start over\nsteps: |\n  Reset the app data\n")
    phone.apps[DealAnalyzer.id].data["deals"] = ["$1"]
    agent = Agent(root, "ada")
    assert agent.call("preflight").outcome is Outcome.PASSED
    for line in (
        "Reset the app data",
        "Tap Short deal\nStart over",
        'If "Short deal" appears, start over',
    ):
        assert "never wipes" in agent.call("do", text=line).text
    assert "only a run calls hooks" in agent.call("do", text="Call the seed hook").text
    assert agent.call("launch").outcome is Outcome.PASSED
    assert phone.apps[DealAnalyzer.id].data == {"deals": ["$1"]}
    assert not (phone.events["clear"] or phone.events["uninstall"] or phone.taps)


def test_a_screen_costs_the_device_one_tree(phone, root):
    agent = Agent(deals_project(root, {"pixel": phone.entry}), "ada")
    agent.call("launch")
    agent.call("screen")
    phone.requests.clear()
    agent.call("screen")
    background = ("POST /se/log", "POST /log", "mobile: queryAppState")
    assert [one.name for one in phone.requests if one.name not in background] in (
        [],
        ["GET /source"],
    )


def test_a_secret_is_typed_but_never_shown(phone, root, monkeypatch):
    monkeypatch.setenv("DEALS_PIN", "918273")
    agent = Agent(deals_project(root, {"p": phone.entry}, secrets={"pin": "DEALS_PIN"}), "ada")
    said = [agent.call("launch"), agent.call("do", text="Tap Short deal\nType <pin> into Repairs")]
    assert phone.front.values["repairs"] == "918273"
    phone.log("the pin is 918273", phone.front)
    eventually(lambda: "the pin is" in agent.file("device.log").read_text())
    said += [agent.call(command) for command in ("screen", "screenshot", "logs")]
    stored = [file.read_bytes() for file in (root / ".vibetest").rglob("*") if file.is_file()]
    assert "918273" not in repr(said) + repr(stored)


def test_an_idle_session_ends_and_the_agent_stays_pinned(rig, phone, root):
    second = rig.android(Build(DealAnalyzer))
    agent = Agent(deals_project(root, {"one": phone.entry, "two": second.entry}), "ada", idle=1)
    assert agent.call("launch", second.serial).outcome is Outcome.PASSED
    eventually(lambda: not holders_in(root))
    assert holder(second.serial) is None
    agent = Agent(root, "ada")
    assert agent.call("do", text="Tap Short deal").outcome is Outcome.PASSED
    for command in ("screen", "release"):
        assert "pinned to two" in agent.call(command, "one").text
    assert holder(second.serial)
    assert (second.taps, phone.requests) == (["Short deal"], [])


def test_a_wrong_token_does_nothing_and_release_stops_a_long_step(phone, root):
    agent = Agent(deals_project(root, {"pixel": phone.entry}), "ada")
    agent.call("launch")
    address = msgspec.json.decode(agent.file("session.json").read_bytes(), type=Address)
    with socket.create_connection(("127.0.0.1", address.port)) as to, to.makefile("rb") as back:
        back.readline()
        to.sendall(msgspec.json.encode(Request("stale", "release", {}, "", 0)) + b"\n")
        assert msgspec.json.decode(back.readline(), type=Reply).outcome is Outcome.INVALID
    assert holder(phone.serial)

    replies = []
    slow = lambda: replies.append(agent.call("do", text="Tap Long deal\nWait 200 seconds"))  # noqa: E731
    waiting = threading.Thread(target=slow)
    waiting.start()
    eventually(lambda: phone.taps)
    assert "Released" in agent.call("release").text
    waiting.join()
    assert replies[0].outcome is Outcome.LAB


def test_an_unplugged_phone_is_the_labs_fault_and_is_not_tapped_again(phone, root):
    agent = Agent(deals_project(root, {"pixel": phone.entry}), "ada")
    agent.call("launch")
    phone.faults.unplug_on = "Short deal"
    assert agent.call("do", text="Tap Short deal\nTap Analyze").outcome is Outcome.LAB
    assert (phone.taps, holder(phone.serial)) == (["Short deal"], None)
