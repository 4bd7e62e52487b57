import pytest

from vibetest.device.discover import Phone, choose, read_adb, read_devicectl, read_simctl
from vibetest.model.devices import Hardware
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform

LISTING = """* daemon not running; starting now at tcp:5037
* daemon started successfully
List of devices attached
38011FDJH00ABC         device usb:1-1 product:shiba model:Pixel_8 device:shiba transport_id:1
emulator-5554          device product:sdk_gphone64 model:sdk_gphone64 device:emu64 transport_id:2
R58M                   unauthorized usb:1-2 transport_id:3
10.0.0.2:5555          offline product:a model:Old_One device:a transport_id:4
ZY22                   no permissions (missing udev rules? user is in the plugdev group) usb:1-3
adb-X1 (2)._adb-tls-connect._tcp device product:b model:Wireless device:b transport_id:6
HT7                    recovery usb:1-4

"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_adbs_listing_is_read_with_each_problem_explained(line_end):
    phones = {phone.serial: phone for phone in read_adb(LISTING.replace("\n", line_end))}
    ready = [serial for serial, phone in phones.items() if not phone.problem]
    assert ready == ["38011FDJH00ABC", "emulator-5554", "adb-X1 (2)._adb-tls-connect._tcp"]
    assert len(phones) == 7
    assert phones["38011FDJH00ABC"].model == "Pixel 8"
    assert phones["38011FDJH00ABC"].hardware is Hardware.REAL
    assert phones["emulator-5554"].hardware is Hardware.EMULATOR
    assert "Allow USB debugging" in phones["R58M"].problem
    assert "Plug it in again" in phones["10.0.0.2:5555"].problem
    assert "udev" in phones["ZY22"].problem
    assert "recovery" in phones["HT7"].problem


def phone(serial, **more):
    return Phone(serial, Platform.ANDROID, Hardware.REAL, **more)


def test_the_named_phone_or_the_only_one_is_chosen():
    asleep = phone("C", running=False)
    assert choose([phone("A"), phone("AB")], "A", Platform.ANDROID).serial == "A"
    assert choose([phone("A"), asleep], "", Platform.ANDROID).serial == "A"
    assert choose([phone("A"), asleep], "C", Platform.ANDROID).serial == "C"


@pytest.mark.parametrize(
    ("phones", "serial", "kind", "says"),
    [
        ([phone("A"), phone("B")], "", FailureType.WRONG_DEVICE, "attached: A, B"),
        ([phone("A"), phone("B", problem="offline")], "", FailureType.WRONG_DEVICE, "Several"),
        ([phone("AB")], "A", FailureType.WRONG_DEVICE, "A is not attached; found AB"),
        ([phone("A", problem="offline.")], "A", FailureType.DEVICE_UNREACHABLE, "A is offline"),
        ([], "", FailureType.DEVICE_UNREACHABLE, "USB debugging"),
    ],
)
def test_no_other_phone_is_ever_taken(phones, serial, kind, says):
    with pytest.raises(Failed, match=says) as refused:
        choose(phones, serial, Platform.ANDROID)
    assert refused.value.failure.type is kind


def test_only_usable_ios_simulators_are_listed():
    def simulator(udid, state, available=True):
        return {"udid": udid, "name": "iPhone 16", "state": state, "isAvailable": available}

    runtime = "com.apple.CoreSimulator.SimRuntime."
    listing = {
        f"{runtime}iOS-18-2": [simulator("UP", "Booted"), simulator("DOWN", "Shutdown")],
        f"{runtime}iOS-15-0": [simulator("GONE", "Shutdown", available=False)],
        f"{runtime}watchOS-11-0": [simulator("WATCH", "Booted")],
    }
    found = [(p.serial, p.running, p.description) for p in read_simctl({"devices": listing})]
    assert found == [
        ("UP", True, "iPhone 16 18.2 simulator"),
        ("DOWN", False, "iPhone 16 18.2 simulator"),
    ]


def test_iphones_that_are_remembered_are_left_out_and_problems_explained():
    def iphone(udid, tunnel="disconnected", pairing="paired", mode="enabled", platform="iOS"):
        return {
            "hardwareProperties": {"udid": udid, "platform": platform, "reality": "physical"},
            "connectionProperties": {"tunnelState": tunnel, "pairingState": pairing},
            "deviceProperties": {"developerModeStatus": mode, "osVersionNumber": "18.1"},
        }

    devices = [
        iphone("READY"),
        iphone("AWAY", tunnel="unavailable"),
        iphone("NEW", pairing="unpaired"),
        iphone("RETAIL", mode="disabled"),
        iphone("WATCH", platform="watchOS"),
    ]
    problems = {p.serial: p.problem for p in read_devicectl({"result": {"devices": devices}})}
    assert list(problems) == ["READY", "NEW", "RETAIL"]
    assert not problems["READY"]
    assert "Trust" in problems["NEW"]
    assert "Developer Mode" in problems["RETAIL"]
