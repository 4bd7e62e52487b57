from contextlib import nullcontext

import psutil
import pytest

from tests.lab.processes import has_ended
from tests.standin.builds import Build
from tests.standin.deals import DealAnalyzer
from vibetest.device import discover
from vibetest.device.addresses import with_values
from vibetest.device.connect import connect
from vibetest.device.forwarding import forward
from vibetest.device.leases import holder, lease, lease_file
from vibetest.device.toolchain import find_appium
from vibetest.model import steps
from vibetest.model.devices import Hardware
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.settings import AppSettings, DeviceSettings, Settings

SETTINGS = Settings(dict.fromkeys((Platform.ANDROID, Platform.IOS), AppSettings(DealAnalyzer.id)))
ANY_ANDROID = DeviceSettings("android", Platform.ANDROID)


def server_of(phone):
    return psutil.Process(int(lease_file(phone.serial, ".server").read_text().split()[0]))


@pytest.mark.appium
def test_the_only_phone_gets_a_lease_and_a_server_and_all_is_undone(bench, tmp_path):
    phone = bench.android(Build(DealAnalyzer))
    phone.reverses["tcp:8081"] = "tcp:8081"
    forward(phone.serial, 8081, 9001)
    assert phone.reverses == {"tcp:8081": "tcp:9001"}
    with connect(SETTINGS, ANY_ANDROID, tmp_path, name="nightly") as device:
        assert phone.reverses == {"tcp:8081": "tcp:8081"}, "a killed holder's forward is undone"
        assert holder(phone.serial).purpose == "nightly"
        assert device.info.serial == phone.serial
        assert not phone.front
        assert "1.48" in device.installed().version, "this needs the shell"
        device.do(steps.Launch((("token", "planted-secret"),)))
        assert "Short deal" in device.source()
        forward(phone.serial, 19000, 9002)
        server = server_of(phone)
    assert has_ended(server)
    assert holder(phone.serial) is None
    assert phone.reverses == {"tcp:8081": "tcp:8081"}
    assert not phone.events["clear"]
    log = (tmp_path / "appium" / "android.log").read_text()
    assert "Welcome to Appium" in log
    assert "planted-secret" not in log


@pytest.mark.appium
def test_an_iphone_works_on_our_own_server(bench, tmp_path):
    phone = bench.iphone(Build(DealAnalyzer))
    agent = {"webDriverAgentUrl": phone.server.url, "platformVersion": phone.version}
    wanted = DeviceSettings("iphone", Platform.IOS, phone.serial, capabilities=agent)
    with connect(SETTINGS, wanted, tmp_path) as device:
        device.do(steps.Launch())
        assert "Short deal" in device.source()
        assert holder(phone.serial)


def refusal(device, state):
    with pytest.raises(Failed) as refused, connect(SETTINGS, device, state):
        pass
    return refused.value.failure


@pytest.mark.parametrize(("state", "says"), [("unauthorized", "Allow USB"), ("offline", "Plug it")])
def test_a_phone_that_adb_cannot_use_is_explained(bench, tmp_path, state, says):
    bench.android().state = state
    assert says in refusal(ANY_ANDROID, tmp_path).message


def test_with_several_attached_none_is_guessed_even_for_a_named_server(bench, tmp_path):
    phones = [bench.android(), bench.android()]
    named_server = DeviceSettings("android", Platform.ANDROID, server=phones[0].server_url)
    for device in (ANY_ANDROID, named_server):
        failure = refusal(device, tmp_path)
        assert failure.type is FailureType.WRONG_DEVICE
        assert all(phone.serial in failure.message for phone in phones)
    assert not any(phone.commands or phone.requests for phone in phones)


def test_a_held_phone_is_not_touched(bench, tmp_path):
    phone = bench.android()
    with lease(phone.serial, "someone else"):
        assert refusal(ANY_ANDROID, tmp_path).type is FailureType.DEVICE_BUSY
    assert not phone.commands


def test_a_failed_start_gives_the_lease_back(bench, tmp_path, monkeypatch):
    phone = bench.android()
    monkeypatch.setenv("VIBETEST_APPIUM", str(tmp_path))
    assert "doctor --fix" in refusal(ANY_ANDROID, tmp_path).message
    assert holder(phone.serial) is None


def test_a_farms_credentials_come_from_the_environment(monkeypatch):
    settings = Settings(variables={"host": "farm.example:4444"}, secrets={"key": "FARM_KEY"})
    capabilities = {"df:options": {"token": "<key>", "tries": 2}}
    farm = DeviceSettings("lab", Platform.IOS, "", "https://ci:<key>@<host>/wd", "", capabilities)
    monkeypatch.setenv("FARM_KEY", "a/b@c")
    filled = with_values(settings, farm)
    assert filled.server == "https://ci:a%2Fb%40c@farm.example:4444/wd"
    assert filled.capabilities == {"df:options": {"token": "a/b@c", "tries": 2}}
    monkeypatch.delenv("FARM_KEY")
    with pytest.raises(Failed, match="lab needs FARM_KEY in the environment"):
        with_values(settings, farm)


def test_simulators_get_ports_and_build_folders_of_their_own(tmp_path, monkeypatch):
    simulators = [discover.Phone(serial, Platform.IOS, Hardware.EMULATOR) for serial in "AB"]
    monkeypatch.setattr(discover, "ios_phones", lambda: simulators)
    asked = []

    def open_phone(device, app, endpoint):
        asked.append(endpoint.capabilities)
        raise Failed.of(FailureType.DEVICE_UNREACHABLE, "There is no Xcode here.")

    monkeypatch.setattr("vibetest.device.connect.open_phone", open_phone)
    monkeypatch.setattr("vibetest.device.connect.own_server", lambda *_: nullcontext(""))
    for serial in "AB":
        refusal(DeviceSettings("ios", Platform.IOS, serial), tmp_path)
    first, second = asked
    assert first["appium:wdaBindingIP"] == "127.0.0.1"
    assert first["appium:derivedDataPath"] != second["appium:derivedDataPath"]
    assert len({first["appium:wdaLocalPort"], first["appium:mjpegServerPort"], 8100, 9100}) == 4
    constraints = (
        find_appium().home / "node_modules/appium-xcuitest-driver/build/lib/desired-caps.js"
    )
    assert all(f" {name.partition(':')[2]}: {{" in constraints.read_text() for name in first)
    assert refusal(DeviceSettings("ios", Platform.IOS), tmp_path).type is FailureType.WRONG_DEVICE
