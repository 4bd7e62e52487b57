import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import pytest

from tests.lab import clouds
from tests.standin.builds import Build
from tests.standin.deals import DealAnalyzer
from vibetest.device.clouds import PROVIDERS, cloud_for
from vibetest.device.clouds.uploads import uploaded
from vibetest.device.connect import connect
from vibetest.model import steps
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.settings import AppSettings, DeviceSettings, Settings
from vibetest.project import settings_file

APP = AppSettings(DealAnalyzer.id, allow_reset=True)
SETTINGS = Settings({Platform.ANDROID: APP, Platform.IOS: APP})
only = lambda *kinds: pytest.mark.parametrize("provider", kinds, indirect=True)  # noqa: E731


@pytest.fixture(params=clouds.PROVIDERS)
def provider(request, monkeypatch):
    for variable, value in zip(request.param.variables, (clouds.USER, clouds.KEY), strict=True):
        monkeypatch.setenv(variable, value)
    with clouds.serving(request.param()) as provider:
        yield provider


@pytest.fixture
def apk(tmp_path):
    return Build(DealAnalyzer).write(tmp_path / "deals.apk")


def on(provider, platform=Platform.ANDROID, **more):
    hub = f"{provider.url}/wd/hub"
    return DeviceSettings("cloud", platform, server=hub, provider=provider.name, **more)


def refusal(device, state, file, **more):
    with pytest.raises(Failed) as refused, connect(SETTINGS, device, state, app_file=file, **more):
        pass
    assert clouds.KEY not in str(refused.value)
    return refused.value.failure


@pytest.mark.appium
def test_upload_name_link_and_result(provider, rig, apk, tmp_path):
    phone = provider.phone = rig.android(Build(DealAnalyzer))
    serial = "Pixel_8_real" if provider.name == "saucelabs" else phone.serial
    passed = provider.name in ("kobiton", "saucelabs")
    wanted = on(provider, serial=serial)
    with connect(SETTINGS, wanted, tmp_path, name="nightly", app_file=apk) as device:
        assert (provider.pinned, device.info.serial) == (serial, serial)
        phone.apps[APP.id].data["kept"] = 3
        device.install(apk)
        assert phone.apps[APP.id].data
        device.install(apk, afresh=True)
        assert not phone.apps[APP.id].data
        device.do(steps.Launch())
        assert "Short deal" in device.source()
        assert provider.link in device.info.link
        assert "auth_token" not in device.info.link
        device.close(passed, "" if passed else "Profit was $45,389")
    result = "passed" if passed else "failed"
    assert provider.session == {"name": "nightly", "build": apk.read_bytes(), "result": result}


@pytest.mark.appium
@only(clouds.Kobiton)
@pytest.mark.parametrize("name", ["deals.apk", "deals.ipa"])
def test_a_phone_that_kept_an_older_build_is_caught(provider, rig, tmp_path, name):
    phone = provider.phone = (rig.android if "apk" in name else rig.iphone)(Build(DealAnalyzer, 47))
    file = Build(DealAnalyzer).write(tmp_path / name)
    with (
        connect(
            SETTINGS, on(provider, Platform(phone.platform)), tmp_path, app_file=file
        ) as device,
        pytest.raises(Failed, match=r"48.*and the phone has .*47"),
    ):
        device.install(file)


@pytest.mark.appium
@only(clouds.BrowserStack, clouds.LambdaTest, clouds.SauceLabs)
def test_an_iphone_is_reset_by_the_providers_own_install_or_left_alone(provider, rig, tmp_path):
    phone = provider.phone = rig.iphone(Build(DealAnalyzer))
    ipa = Build(DealAnalyzer).write(tmp_path / "deals.ipa")
    can = provider.name != "browserstack"
    with connect(SETTINGS, on(provider, Platform.IOS), tmp_path, app_file=ipa) as device:
        phone.apps[APP.id].data["kept"] = 3
        device.install(ipa)
        assert phone.apps[APP.id].data
        with nullcontext() if can else pytest.raises(Failed, match="can't install its build again"):
            device.do(steps.ResetData())
    assert phone.apps[APP.id].data == ({} if can else {"kept": 3})


@only(clouds.LambdaTest)
@pytest.mark.parametrize("real", [True, False])
def test_lambdatest_leaves_dialogs_to_the_steps_and_has_the_appium(provider, tmp_path, real):
    given = {"LT:Options": {"app": "lt://GONE", "isRealMobile": real}}
    failure = refusal(on(provider, Platform.IOS, capabilities=given), tmp_path, None)
    assert "There is no app lt://GONE" in failure.message
    assert not provider.accepts_alerts


@pytest.mark.parametrize(
    ("platform", "key"),
    [(Platform.ANDROID, "appium:appPackage"), (Platform.IOS, "appium:bundleId")],
)
@only(clouds.BrowserStack)
def test_a_private_phones_own_copy_is_named_only_without_a_build(provider, apk, platform, key):
    provider.error = "DC-500"
    for file, named in ((None, APP.id), (apk, None)):
        refusal(on(provider, platform, serial="S1"), apk.parent, file)
        assert provider.asked.get(key) == named


def test_a_build_is_uploaded_once_and_a_changed_one_again(provider, apk, tmp_path):
    def upload(_=None):
        with uploaded(cloud_for(on(provider)), apk, tmp_path, lambda text: None) as build:
            return provider.builds[build]

    with ThreadPoolExecutor(3) as threads:
        assert set(threads.map(upload, range(3))) == {apk.read_bytes()}
    assert provider.uploads == 1
    Build(DealAnalyzer, number=49).write(apk)
    assert upload() == apk.read_bytes()
    assert provider.uploads == 2


def test_the_uploaded_build_beats_one_in_the_capabilities(provider, apk, tmp_path):
    provider.error = "DC-500"
    stale = {"app": "old", "appium:options": {"app": "old"}, "lt:options": {"app": "old"}}
    failure = refusal(on(provider, capabilities=stale), tmp_path, apk)
    assert failure.type is FailureType.PROVIDER_ERROR
    assert "DC-500" in failure.message
    assert provider.describe(provider.asked)[1] in provider.builds
    assert "'old'" not in repr(provider.asked)


@only(clouds.LambdaTest)
def test_the_projects_options_are_merged_over_ours(provider, tmp_path):
    options = {"lt:options": {"deviceName": "Galaxy S24", "app": "lt://EARLIER", "video": False}}
    refusal(on(provider, capabilities=options), tmp_path, None, name="nightly")
    assert "lt:options" not in provider.asked
    assert provider.asked["LT:Options"].items() >= options["lt:options"].items()
    assert provider.asked["LT:Options"]["name"] == "nightly"


@only(clouds.BrowserStack)
def test_an_upload_is_forgotten_when_its_session_fails(provider, apk, tmp_path):
    provider.error = "The app has been deleted"
    refusal(on(provider), tmp_path, apk)
    refusal(on(provider), tmp_path, apk)
    assert provider.uploads == 2


def test_missing_and_wrong_credentials_name_the_variables(provider, apk, tmp_path, monkeypatch):
    monkeypatch.setenv(provider.variables[1], "mistyped")
    assert f"refused the credentials. Check {provider.variables[0]}" in (
        refusal(on(provider), tmp_path, apk).message
    )
    monkeypatch.delenv(provider.variables[1])
    assert (
        f"{provider.variables[1]} in the environment"
        in refusal(on(provider), tmp_path, apk).message
    )


@only(clouds.SauceLabs)
def test_with_no_build_it_says_how_to_give_one(provider, tmp_path):
    assert "--app FILE" in refusal(on(provider), tmp_path, None).message
    assert "Zip it" in refusal(on(provider), tmp_path, tmp_path).message


@only(clouds.Kobiton)
def test_kobiton_is_waited_for_while_it_reads_a_build(provider, apk, tmp_path):
    provider.parsing = ["PARSING", "FAILURE_PARSING"]
    assert "could not read deals.apk" in refusal(on(provider), tmp_path, apk).message
    assert not provider.asked


@only(clouds.BrowserStack)
def test_an_upload_can_be_stopped(provider, apk):
    apk.write_bytes(os.urandom(1_000_000))
    reads = iter([False, False])
    with pytest.raises(Failed) as stopped:
        cloud_for(on(provider), lambda: next(reads, True)).upload(apk)
    assert stopped.value.failure.type is FailureType.INTERRUPTED
    assert not provider.builds


@pytest.mark.parametrize(
    ("provider", "hub", "api"),
    [
        (clouds.BrowserStack, "", "https://api-cloud.browserstack.com"),
        (clouds.Kobiton, "", "https://api.kobiton.com"),
        (clouds.LambdaTest, "", "https://manual-api.lambdatest.com"),
        (clouds.SauceLabs, "", "https://api.us-west-1.saucelabs.com"),
        (
            clouds.SauceLabs,
            "https://ondemand.eu-central-1.saucelabs.com/wd/hub",
            "https://api.eu-central-1.saucelabs.com",
        ),
    ],
    indirect=["provider"],
)
def test_the_documented_addresses_are_worked_out_without_a_request(provider, hub, api):
    device = DeviceSettings("cloud", Platform.IOS, server=hub, provider=provider.name)
    assert cloud_for(device).api == api


def test_the_settings_know_the_same_providers():
    assert set(settings_file.PROVIDERS) == set(PROVIDERS)
