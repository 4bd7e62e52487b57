"""The phones' `Device`, through real Appium and its real drivers."""

import time
from contextlib import contextmanager, nullcontext

import pytest

from tests.phones.contract import request_faults
from tests.standin.builds import Build
from tests.standin.deals import DealAnalyzer
from tests.standin.playground import Playground
from tests.standin.rig import Rig
from tests.standin.toolkit import View, button
from vibetest.device.phone import Endpoint, open_phone
from vibetest.device.protocol import Choose, EnterText, PasteText, StaleElement
from vibetest.model import steps
from vibetest.model.devices import AppState, Hardware, InstalledApp
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.settings import AppSettings, DeviceSettings, FreshStart
from vibetest.screen import read_screen
from vibetest.screen.audit import audit

pytestmark = pytest.mark.appium
APP = Playground.id


@contextmanager
def opened(phone, app=None, **endpoint):
    given = phone.entry["capabilities"]
    settings = DeviceSettings("phone", Platform(phone.platform), phone.serial, capabilities=given)
    device = open_phone(settings, app or AppSettings(APP), Endpoint(phone.server_url, **endpoint))
    try:
        yield device
    finally:
        device.close()


@contextmanager
def failing(kind, match=None):
    with pytest.raises(Failed, match=match) as caught:
        yield
    assert caught.value.failure.type is FailureType(kind)


@pytest.fixture(scope="module")
def session(hardware):
    with opened(hardware) as device:
        yield device


@pytest.fixture
def phone(hardware):
    hardware.reset(Build(Playground))
    return hardware


@pytest.fixture
def device(session, phone):
    session.log()
    yield session
    session.restore()


def show(phone, device, page):
    """The page's elements, by id."""
    phone.launch(APP, {"page": page})
    return look(device)


def look(device):
    return {one.id.rpartition("/")[2]: one for one in read_screen(device.source(), APP).elements}


def logged(device, words):
    lines, give_up = [], time.monotonic() + 30
    while not any(words in line.text for line in lines) and time.monotonic() < give_up:
        lines += device.log()
    return lines


def build_file(folder, phone, *facts, app=Playground):
    suffix = ".apk" if phone.platform == "android" else ".ipa"
    return Build(app, *facts).write(folder / f"build{suffix}")


def test_facts(phone, device):
    assert (device.info.serial, device.info.hardware) == (phone.serial, Hardware.REAL)
    assert device.installed() == InstalledApp(True, "1.48 (48)", True)
    calm = device.conditions()
    assert (calm.locked, calm.battery, calm.throttled) == (False, 81, False)
    assert abs(calm.clock_drift) < 30
    phone.reset(Build(Playground, 7, debuggable=False))
    phone.faults.locked, phone.faults.hot, phone.faults.clock_ahead = True, True, 600
    assert device.installed() == InstalledApp(True, "1.7 (7)", False)
    troubled = device.conditions()
    assert troubled.locked and troubled.throttled and abs(troubled.clock_drift - 600) < 30


def test_a_missing_app_is_known_and_named(phone, device):
    phone.reset()
    assert device.installed().installed is False
    with failing("APP_NOT_INSTALLED", APP):
        device.do(steps.Restart())


def test_the_apps_states_and_its_log(phone, device):
    states = []
    for command in (steps.Restart(), steps.Background(), steps.Close()):
        device.do(command)
        states.append(device.app_state())
    assert states == [AppState.FRONT, AppState.BEHIND, AppState.STOPPED]
    device.do(steps.Launch())
    phone.log("another process says hello")
    phone.crash()
    phone.log("the end")
    lines = logged(device, "the end")
    assert {one.own for one in lines if "BUILD_MARKER=48" in one.text} == {True}
    assert [one.own for one in lines if "hello" in one.text] == [False]
    assert sum(one.crash for one in lines) == 1


def test_a_form_is_filled_from_few_fetches(phone, device):
    fields = show(phone, device, "form")
    del phone.requests[:]
    for name in ("name", "city", "password"):
        device.do(EnterText(fields[name], f"my {name}"))
    assert phone.front.values == {name: f"my {name}" for name in ("name", "city", "password")}
    assert [one.name for one in phone.requests].count("POST /elements") == 1
    assert len(phone.requests) == (4 if phone.platform == "android" else 7)


def test_text_never_reaches_the_field_that_has_taken_its_place(phone, device):
    fields = show(phone, device, "form")
    phone.front.scrolled[phone.windows()["app"].children[1].key] = 88
    assert look(device)["city"].rect == fields["name"].rect
    with pytest.raises(StaleElement):
        device.do(EnterText(fields["name"], "Ann"))
    assert phone.front.values == {}


def test_a_field_that_has_gone_is_stale(phone, device):
    fields = show(phone, device, "form")
    device.do(EnterText(fields["name"], "Ann"))
    phone.front.back()
    with pytest.raises(StaleElement):
        device.do(EnterText(fields["city"], "Oslo"))


def test_a_field_that_the_keyboard_has_since_covered_gets_its_text_or_none(phone, device):
    fields = show(phone, device, "form")
    device.do(EnterText(fields["name"], "Ann"))
    try:
        device.do(EnterText(fields["notes"], "Fragile"))
    except StaleElement:
        assert (phone.platform, phone.front.values) == ("ios", {"name": "Ann"})
    else:
        assert phone.front.values == {"name": "Ann", "notes": "Fragile"}
    assert set(phone.taps) <= {"name", "notes"}


@pytest.mark.parametrize("text", ["C:\\new\\n", "Zoë 🙂 北京", "$(reboot); 'a' \"b\" &"])
def test_text_stays_text(phone, device, text):
    device.do(EnterText(show(phone, device, "form")["name"], text))
    assert phone.front.values == {"name": text}
    assert not phone.events["key '\\n'"]


def test_a_secret_reaches_the_field_and_no_log(rig, phone, device):
    device.do(EnterText(show(phone, device, "form")["password"], "s3cret-word", secret=True))
    assert phone.front.values["password"] == "s3cret-word"
    device.do(steps.Launch((("token", "s3cret-argument"),)))
    device.do(steps.OpenLink("play://a?token=s3cret-link"))
    phone.log("the end")
    assert "s3cret" not in str(logged(device, "the end"))
    lines = rig.log.read_text(encoding="utf-8").splitlines()
    # At debug level Appium logs its adb commands, whatever a client asks.
    log = "\n".join(line for line in lines if "am start-activity" not in line)
    assert "/execute/sync **SECURE**" in log
    assert "s3cret" not in log and '"s","3","c"' not in log


def test_a_pasted_secret_is_not_left_on_the_clipboard(phone, device):
    device.do(PasteText(show(phone, device, "form")["password"], "s3cret-word", secret=True))
    device.restore()
    assert (phone.front.values["password"], phone.clipboard.strip()) == ("s3cret-word", "")


def test_arguments_and_links_reach_the_app_and_not_the_shell(phone, device):
    odd = "it's; reboot && echo $HOME"
    device.do(steps.Launch((("greeting", odd),)))
    device.do(steps.OpenLink("play://a?b=1&c=2;reboot"))
    assert phone.front.arguments == {"greeting": odd}
    assert phone.front.values["link"] == "play://a?b=1&c=2;reboot"
    assert ["reboot"] not in getattr(phone, "commands", [])


@pytest.mark.parametrize(("control", "value"), [("colour", "Purple"), ("volume", "250")])
def test_a_value_that_a_control_lacks_is_the_apps_refusal(phone, device, control, value):
    with failing("INPUT_NOT_ACCEPTED"):
        device.do(Choose(show(phone, device, "controls")[control], value))


def test_hiding_no_keyboard_goes_nowhere(phone, device):
    show(phone, device, "form")
    device.do(steps.HideKeyboard())
    assert (phone.front.stack, phone.taps) == (["home", "form"], [])


def test_trees_and_screenshots_line_up_for_the_audit(phone, device):
    def findings(fault):
        phone.reset(Build(DealAnalyzer, fault=fault))
        phone.launch(DealAnalyzer.id)
        phone.front.go("short")
        phone.front.values["value"] = "110000"
        screen = read_screen(device.source(), DealAnalyzer.id)
        return audit(screen, device.screenshot(), device.info.density, DealAnalyzer.id)

    assert not findings("")
    assert findings("inaccessible")


def test_nothing_is_wiped_without_consent(phone, device, tmp_path):
    with failing("INVALID_STEP", "allow_reset"):
        device.do(steps.ResetData())
    with failing("INVALID_STEP", "allow_reset"):
        device.install(build_file(tmp_path, phone), afresh=True)
    assert not phone.events


def test_installing_over_keeps_the_data(phone, device, tmp_path):
    phone.apps[APP].data["kept"] = 3
    device.install(build_file(tmp_path, phone, 48, "another build of the same version"))
    assert phone.apps[APP].build.fault == "another build of the same version"
    assert phone.apps[APP].data == {"kept": 3}


def test_an_install_that_did_not_take_is_a_stale_build(phone, device, tmp_path):
    phone.faults.ignored_install = True
    with failing("STALE_BUILD", "was not installed"):
        device.install(build_file(tmp_path, phone, 49))


def test_a_server_that_cannot_see_the_file_is_sent_it_or_says_so(phone, device, tmp_path):
    class OnlyHere(type(tmp_path)):
        def resolve(self):
            return tmp_path / "elsewhere" / self.name

    file = OnlyHere(build_file(tmp_path, phone, 49))
    if phone.platform == "ios":
        with failing("STALE_BUILD", "can't see that file"):
            device.install(file)
    else:
        device.install(file)
        assert phone.apps[APP].build.number == 49
        assert not [name for name in phone.files if name.endswith(".apk")]


def test_a_file_that_is_not_this_app_is_refused(phone, device, tmp_path):
    file = build_file(tmp_path, phone, app=DealAnalyzer)
    with failing("INVALID_STEP", f"holds {DealAnalyzer.id}"):
        device.install(file)
    file.write_text("not a zip")
    with failing("INVALID_STEP", "is not an"):
        device.install(file)
    assert not phone.events


def test_a_session_starts_on_what_is_there_and_closes_leaving_it_so(rig, platform, tmp_path):
    phone = (rig.android if platform == "android" else rig.iphone)(Build(Playground))
    phone.launch(APP)
    phone.crash()
    phone.apps[APP].data["kept"] = 3
    before, reports = dict(phone.settings), []
    endpoint = {"report": lambda script, *result: reports.append(result)}
    with opened(phone, AppSettings(APP, allow_reset=True), **endpoint) as device:
        assert (phone.running, phone.apps[APP].data) == ({}, {"kept": 3})
        assert not device.log()
        changes = [steps.Rotate(), steps.DarkMode(True), steps.Location("59.5", "10.75")]
        if platform == "android":
            changes += [steps.Network(False), steps.Permission("camera", True)]
        for change in changes:
            device.do(change)
        assert sum(phone.settings[name] != was for name, was in before.items()) >= 3
        device.close(False, "Profit was wrong")
    assert (phone.settings, phone.apps[APP].granted) == (before, set())
    assert reports == [(False, "Profit was wrong")]


class TestAndroid:
    @pytest.fixture(scope="class")
    @staticmethod
    def bare(tmp_path_factory):
        """An emulator behind a server that refuses the shell, and is asked for it only once."""
        with Rig(tmp_path_factory.mktemp("strict"), shell=False) as rig:
            phone = rig.android(Build(Playground))
            phone.model = "sdk_gphone64_arm64"
            with opened(phone) as device:
                yield phone, device
        assert [request.name for request in phone.requests].count("mobile: shell") == 1
        assert request_faults("android", phone.requests) == []

    def test_without_a_shell_the_rest_is_unknown(self, bare):
        phone, device = bare
        device.do(steps.Restart())
        assert phone.front.id == APP
        assert device.info.hardware is Hardware.EMULATOR
        assert device.installed() == InstalledApp(True, "48", None)
        told = device.conditions()
        assert (told.battery, told.cpu, told.memory) == (81, 3.5, 128)
        assert (told.temperature, told.throttled) == (None, None)
        with failing("INVALID_STEP", "adb_shell"):
            device.do(steps.KillInBackground())

    def test_without_a_shell_an_install_is_verified_by_version(self, bare, tmp_path):
        phone, device = bare
        device.install(build_file(tmp_path, phone, 49))
        phone.faults.ignored_install = True
        with failing("STALE_BUILD", "version 50, and the phone has 49"):
            device.install(build_file(tmp_path, phone, 50))

    def test_a_downgrade_is_explained_and_nothing_is_uninstalled(self, bare, tmp_path):
        phone, device = bare
        with failing("STALE_BUILD", "VERSION_DOWNGRADE.*Uninstall that yourself"):
            device.install(build_file(tmp_path, phone, 2))
        assert not phone.events["uninstall"]

    def test_with_consent_a_reinstall_takes_an_older_build_and_loses_the_data(self, rig, tmp_path):
        phone = rig.android(Build(Playground))
        phone.apps[APP].data["kept"] = 3
        with opened(phone, AppSettings(APP, fresh=FreshStart.REINSTALL)) as device:
            device.install(build_file(tmp_path, phone, 2), afresh=True)
        assert (phone.apps[APP].build.number, phone.apps[APP].data) == (2, {})

    @pytest.mark.parametrize(
        ("ids", "accepted", "dismissed"),
        [
            ("button2 button3 button1", "button1", "button2"),
            ("button2 button3", None, "button2"),
            ("button3 button1", "button1", None),
            ("button1", "button1", "button1"),
            (
                "permission_allow_selected_button permission_allow_all_button "
                "permission_deny_button",
                "permission_allow_all_button",
                "permission_deny_button",
            ),
        ],
    )
    def test_a_dialog_is_answered_by_what_its_buttons_mean(self, bare, ids, accepted, dismissed):
        phone, device = bare
        phone.launch(APP)
        for accept, meant in ((True, accepted), (False, dismissed)):
            buttons = [button(one, lambda: None, f"android:id/{one}") for one in ids.split()]
            phone.system_dialog = View("dialog", "Delete it?", children=buttons)
            phone.taps.clear()
            with nullcontext() if meant else failing("AMBIGUOUS_TARGET"):
                device.do(steps.AnswerDialog(accept))
            phone.system_dialog = None
            assert [tap.rpartition("/")[2] for tap in phone.taps] == ([meant] if meant else [])

    def test_video(self, bare):
        _, device = bare
        assert device.start_video()
        assert device.stop_video()[4:8] == b"ftyp"


class TestIos:
    def test_a_real_iphone_resets_by_reinstalling_and_sets_no_permission(self, rig, tmp_path):
        phone = rig.iphone(Build(Playground))
        with opened(phone, AppSettings(APP, allow_reset=True)) as device:
            with failing("INVALID_STEP", "--app FILE"):
                device.do(steps.ResetData())
            with failing("INVALID_STEP", "Only a simulator"):
                device.do(steps.Permission("camera", True))
            device.install(build_file(tmp_path, phone))
            phone.apps[APP].data["kept"] = 3
            device.do(steps.ResetData())
            assert phone.apps[APP].data == {}

    def test_a_simulator_is_sent_the_calls_that_are_for_simulators(self, rig):
        """Off macOS the driver takes their parameters, and then finds that it has no simulator."""
        phone = rig.iphone(Build(Playground), simulator=True)
        with opened(phone, AppSettings(APP, allow_reset=True)) as device:
            assert device.info.hardware is Hardware.EMULATOR
            for command in (steps.ResetData(), steps.Permission("camera", True)):
                with failing("DEVICE_UNREACHABLE", "(?i)only.* on simulator"):
                    device.do(command)

    def test_a_keyboard_with_no_done_key_is_not_answered_with_return(self, rig):
        phone = rig.iphone(Build(Playground))
        phone.faults.no_done_key = True
        with opened(phone) as device:
            device.do(EnterText(show(phone, device, "form")["name"], "Ann"))
            with failing("BLOCKER_ENCOUNTERED", "no Done key"):
                device.do(steps.HideKeyboard())
        assert (phone.taps, phone.front.values) == (["name"], {"name": "Ann"})
