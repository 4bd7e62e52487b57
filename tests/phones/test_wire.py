"""The WebDriver connection, against a scripted server."""

import json
import threading

import pytest

from tests.standin.serving import Http, Server
from vibetest.device.ports import free_ports
from vibetest.device.wire import Refused, Wire
from vibetest.model.failures import Failed, FailureType

OPENED = (200, {"value": {"sessionId": "s1", "capabilities": {"udid": "A"}}})
HANG_UP = None


class Scripted:
    def __init__(self):
        self.answers, self.seen = [], []
        self.released = threading.Event()
        self.server = Server(Http, self)

    def answer(self, method, path, headers, body):
        self.seen.append((method, path, headers, threading.get_ident()))
        answer = self.answers.pop(0)
        if answer == "stall":
            self.released.wait()
            return None
        if answer is HANG_UP:
            return None
        status, content = answer
        return status, content if isinstance(content, bytes) else json.dumps(content).encode()

    def wire(self, *answers, **options):
        self.answers = [OPENED, *answers]
        wire = Wire(self.server.url + "/wd/hub/", **options)
        wire.start({"bstack:options": {"accessKey": "k3y-in-caps"}})
        return wire


@pytest.fixture
def far():
    scripted = Scripted()
    yield scripted
    scripted.released.set()
    scripted.server.close()


def error(code, message, status=500):
    return status, {"value": {"error": code, "message": message}}


def test_calls_go_under_the_session_on_one_connection(far):
    wire = far.wire((200, {"value": "<a/>"}), (200, {"value": None}))
    assert wire.get("/source") == "<a/>"
    wire.end()
    paths = [(method, path) for method, path, *_ in far.seen]
    base = "/wd/hub/session"
    assert paths == [("POST", base), ("GET", f"{base}/s1/source"), ("DELETE", f"{base}/s1")]
    assert len({thread for *_, thread in far.seen}) == 1


@pytest.mark.parametrize("method", ["get", "post", "delete"])
@pytest.mark.parametrize("answer", [HANG_UP, (503, b"busy"), (302, b""), "stall"])
def test_no_request_is_sent_twice(far, method, answer):
    wire = far.wire(answer, (200, {"value": None}), advice="Check the cable.")
    with pytest.raises(Failed, match=r"Check the cable\.") as caught:
        getattr(wire, method)("/actions", seconds=0.1 if answer == "stall" else 30)
    assert caught.value.failure.type is FailureType.DEVICE_UNREACHABLE
    assert len(far.seen) <= 2


def test_a_providers_errors_are_its_own(far):
    wire = far.wire(error("unknown error", "DC-500 device lost"), provider="Kobiton")
    with pytest.raises(Refused, match=r"Kobiton.*DC-500") as caught:
        wire.get("/source")
    assert (caught.value.failure.type, caught.value.code) == ("PROVIDER_ERROR", "unknown error")


@pytest.mark.parametrize(
    "answer",
    [(200, b"<html>Sign in</html>"), (200, {"status": 13, "value": {"message": "no"}}), (200, [])],
)
def test_an_answer_that_only_looks_like_success_is_an_error(far, answer):
    with pytest.raises(Refused):
        far.wire(answer).post("/actions")


def test_a_value_that_merely_has_an_error_key_is_a_value(far):
    assert far.wire((200, {"value": {"error": "x"}})).script("return it") == {"error": "x"}


def test_credentials_are_sent_and_never_shown(far):
    far.answers = [OPENED, error("unknown error", "bad p@ss, k3y-in-caps and hunter2")]
    wire = Wire(far.server.url.replace("//", "//ann:p%40ss@"))
    wire.start({"bstack:options": {"accessKey": "k3y-in-caps"}})
    with pytest.raises(Failed) as caught:
        wire.post("/element/1/value", {"text": "hunter2"}, secret="hunter2")
    assert str(caught.value).endswith("said: bad •••, ••• and •••.")
    assert "ann" not in str(caught.value)
    opening, typing = (headers for _, _, headers, _ in far.seen)
    assert typing["Authorization"] == "Basic YW5uOnBAc3M="
    assert (opening["X-Appium-Is-Sensitive"], typing["X-Appium-Is-Sensitive"]) == ("true", "true")


@pytest.mark.parametrize(
    ("answer", "way_out"),
    [((401, b""), "access key"), (error("unknown command", "no route", 404), "/wd/hub")],
)
def test_a_session_that_is_refused_says_what_to_check(far, answer, way_out):
    far.answers = [answer]
    with pytest.raises(Failed, match=way_out):
        Wire(far.server.url).start({})


def test_a_dead_server_is_named():
    url = f"http://127.0.0.1:{free_ports(1)[0]}"
    with pytest.raises(Failed, match=f"{url} can't be reached.*running"):
        Wire(url).status()


def test_ending_never_raises(far):
    wire = far.wire(HANG_UP)
    wire.end()
    wire.end()
    assert len(far.seen) == 2
