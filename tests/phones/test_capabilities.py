"""What a session asks for, and what it refuses to."""

import threading
from contextlib import closing
from types import SimpleNamespace

import pytest

from tests.standin.serving import Http, Server
from vibetest.device.phone import Endpoint, open_phone
from vibetest.device.phone.session import capabilities
from vibetest.device.ports import free_ports
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.settings import AppSettings, DeviceSettings


def test_the_projects_capabilities_lie_over_the_endpoints_and_ours():
    own = {"systemPort": 2, "settings[waitForIdleTimeout]": 100, "sauce:options": {"build": "b"}}
    device = DeviceSettings("p", Platform.ANDROID, "A1", capabilities=own)
    endpoint = Endpoint("", {"appium:systemPort": 1, "sauce:options": {"name": "n"}})
    wanted = capabilities(device, endpoint)
    assert wanted["appium:systemPort"] == 2
    assert wanted["appium:settings[waitForIdleTimeout]"] == 100
    assert wanted["sauce:options"] == {"name": "n", "build": "b"}
    assert (wanted["appium:udid"], wanted["appium:noReset"]) == ("A1", True)


@pytest.mark.parametrize(
    "wiping",
    [{"noReset": False}, {"appium:fullReset": "true"}, {"appium:options": {"noReset": False}}],
)
def test_capabilities_that_wipe_need_the_projects_consent(wiping):
    device = DeviceSettings("p", Platform.IOS, capabilities=wiping)
    nobody = Endpoint(f"http://127.0.0.1:{free_ports(1)[0]}")
    for allowed, stopped_by in ((False, "INVALID_STEP"), (True, "DEVICE_UNREACHABLE")):
        with pytest.raises(Failed) as caught:
            open_phone(device, AppSettings("a.b", allow_reset=allowed), nobody)
        assert caught.value.failure.type is FailureType(stopped_by)


def test_a_start_that_is_cancelled_returns_at_once_and_its_late_session_is_ended():
    asked, may_answer, ended = (threading.Event() for _ in range(3))

    def answer(method, *_):
        (ended if method == "DELETE" else asked).set()
        may_answer.wait()
        return 200, b'{"value": {"sessionId": "s1", "capabilities": {}}}'

    with closing(Server(Http, SimpleNamespace(answer=answer))) as server:
        endpoint = Endpoint(server.url, cancelled=asked.is_set)
        with pytest.raises(Failed, match="Stopped while"):
            open_phone(DeviceSettings("p", Platform.IOS), AppSettings("a.b"), endpoint)
        may_answer.set()
        assert ended.wait(60)
