import os

import pytest

from tests.lab.processes import python
from vibetest.device.addresses import lease_key
from vibetest.device.home import file_name
from vibetest.device.leases import holder, lease
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.settings import DeviceSettings

HOLD = """
import os
from vibetest.device.leases import lease
os.environ["VIBETEST_AGENT"] = "ada"
with lease("R58M", "checkout tests"):
    print("held")
    input()
"""


def test_others_see_who_holds_a_phone_and_are_refused():
    with python(HOLD) as (other, _):
        assert holder("R58M").pid == other.pid
        with pytest.raises(Failed) as refused, lease("R58M", "mine"):
            pass
        with lease("another", "mine"):
            assert holder("another").pid == os.getpid()
    assert refused.value.failure.type is FailureType.DEVICE_BUSY
    assert f"agent ada (checkout tests, process {other.pid}" in str(refused.value)


def test_a_killed_holders_lease_frees_itself():
    with python(HOLD) as (other, _):
        other.kill()
        other.wait()
        assert holder("R58M") is None
        with lease("R58M", "mine"):
            assert holder("R58M").pid == os.getpid()
    assert holder("R58M") is None


def test_a_waiter_is_told_once_and_gets_the_phone_when_it_is_free():
    told = []
    with python(HOLD) as (other, _):

        def let_go(text):
            told.append(text)
            print(file=other.stdin, flush=True)

        with lease("R58M", "mine", wait=120, notify=let_go):
            assert holder("R58M").pid == os.getpid()
    assert "held by agent ada" in told[0]
    assert len(told) == 1


def test_waiting_can_be_stopped_and_takes_nothing_from_the_holder():
    with lease("R58M", "first"):
        with pytest.raises(Failed) as stopped, lease("R58M", "", wait=120, cancelled=lambda: True):
            pass
        assert holder("R58M").purpose == "first"
    assert stopped.value.failure.type is FailureType.INTERRUPTED


def test_serials_become_distinct_file_names_inside_the_folder():
    serials = ["abc", "ABC", "10.0.0.2:5555", "10.0.0.2-5555", "../x", "x" * 300, "电话", "电视"]
    names = [file_name(serial) for serial in serials]
    assert len({name.casefold() for name in names}) == len(serials)
    assert not any(set(name) & set("/\\:.") or len(name) > 60 for name in names)
    assert (file_name("pixel"), file_name("aux") != "aux") == ("pixel", True)


def key(platform=Platform.ANDROID, **settings):
    return lease_key(DeviceSettings("pixel", platform, **settings))


def test_one_attached_phone_has_one_lease_however_it_is_named():
    assert key(serial="S1") == "S1"
    assert key(serial="S1", server="http://localhost:4723") == "S1"
    assert key(capabilities={"appium:udid": "S1"}) == "S1"
    assert key(capabilities={"appium:options": {"udid": "S1"}}) == "S1"


def test_a_farms_phone_is_not_ours_and_its_password_is_not_in_the_key():
    farmed = key(serial="emulator-5554", server="http://me:hunter2@farm.example:4444")
    assert farmed == "emulator-5554 at farm.example"


def test_browsers_and_pools_need_no_lease():
    assert key(Platform.WEB) == key(provider="kobiton") == ""
    assert key(provider="kobiton", serial="S1")
