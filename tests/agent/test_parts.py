"""The pieces of an agent's session that need no device."""

import socket
import threading

import msgspec
import pytest

from tests import trees
from tests.lab.projects import vibetest
from vibetest.agent import asking, capture
from vibetest.agent.client import Address, Agent
from vibetest.agent.pictures import Picture
from vibetest.agent.wording import screen_text
from vibetest.language import parse_line
from vibetest.model.devices import LogLine
from vibetest.model.faults import InvalidInput
from vibetest.model.files import write_whole
from vibetest.model.placeholders import fill
from vibetest.model.platforms import Platform
from vibetest.model.screen import Rect, Screen
from vibetest.model.steps import AskPerson
from vibetest.project import Project
from vibetest.project.inbox import Inbox
from vibetest.screen import Purpose, locate, read_screen


def test_every_name_on_a_screen_leads_a_step_to_that_very_element():
    names = ['Say "hi"', "Sign in to continue", "<b>", "Delete", "Delete", "1 < 2"]
    screen = read_screen(trees.android(*map(trees.button, names)), trees.APP)
    reached = []
    for line in screen_text(screen).splitlines()[1:]:
        [tap] = parse_line(line.replace("button:", "Tap", 1)).steps
        reached.append(locate(fill(tap.target, {"b": "a variable"}), screen, Purpose.TOUCH).element)
    assert [element.text.split() for element in reached] == [name.split() for name in names]
    assert len({element.index for element in reached}) == len(names)


def test_a_tap_is_refused_once_the_device_has_turned():
    picture = Picture(b"", 1170, 2532, 1.0)
    assert picture.point(585, 300, Screen(Platform.IOS, Rect(0, 0, 390, 844), ())) == (195, 100)
    with pytest.raises(InvalidInput, match="turned"):
        picture.point(585, 300, Screen(Platform.IOS, Rect(0, 0, 844, 390), ()))


def test_the_captured_log_is_bounded_and_says_what_it_left_out(tmp_path, monkeypatch):
    monkeypatch.setattr(capture, "LARGEST_BYTES", 100)
    log = capture.Capture(tmp_path / "device.log")
    log.add(LogLine(f"line {number} \x1b[2J") for number in range(50))
    assert log.take("", 2).splitlines()[1:] == [
        "line 49 \x1b[2J",
        f"(2 of 50 new lines. All are in {log.path})",
    ]
    assert log.path.stat().st_size <= 100
    assert "line 0 \\x1b[2J\n" in (tmp_path / "device.old").read_text()


def test_nothing_is_sent_to_a_stranger_on_a_dead_sessions_port(tmp_path):
    agent, heard = Agent(tmp_path, "ada"), []
    with socket.create_server(("127.0.0.1", 0)) as stranger:

        def greet():
            with stranger.accept()[0] as connection:
                connection.sendall(b"another\n")
                heard.append(connection.recv(100))

        (thread := threading.Thread(target=greet)).start()
        stale = Address(stranger.getsockname()[1], "ours", "token")
        write_whole(agent.file("session.json"), msgspec.json.encode(stale))
        assert "holds no device" in agent.call("release").text
        thread.join()
    assert heard == [b""]


@pytest.mark.parametrize("secret", [None, "code"])
def test_a_hand_off_that_nobody_can_answer_ends_and_leaves_nothing(tmp_path, monkeypatch, secret):
    monkeypatch.setattr(asking, "_NOTICE_SECONDS", 0)
    inbox, step = Inbox(Project.open(tmp_path)), AskPerson(("Unlock it",), secret)
    assert asking.hand_off(inbox, "ada", threading.Event(), step) is None
    assert not inbox.questions()


def test_outside_a_project_or_with_broken_settings_it_says_so(root):
    assert "vibetest init" in vibetest(root, "device", "screen").stderr
    (root / "vibetest.yaml").write_text("app: [")
    broken = vibetest(root, "device", "screen")
    assert (broken.returncode, broken.stdout[:14]) == (2, "vibetest.yaml:")
