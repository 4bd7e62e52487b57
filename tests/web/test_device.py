"""The browser device's own promises: its life cycle, its errors and what it leaves behind."""

import io
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from PIL import Image

from tests.web.site import SAID
from vibetest.device.protocol import Choose, EnterText, PasteText, Slide, StaleElement
from vibetest.device.web import driver, open_browser, options
from vibetest.model import steps
from vibetest.model.devices import AppState
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.settings import AppSettings, DeviceSettings
from vibetest.model.steps import Direction

pytestmark = pytest.mark.browser
CHROME = DeviceSettings("chrome", Platform.WEB)


def failure_of(call, *arguments):
    with pytest.raises(Failed) as caught:
        call(*arguments)
    return caught.value.failure


@pytest.mark.parametrize(
    "text",
    ["Plain $1 (ok?)", "Ünï 日本語 👩‍👩‍👧 \ue006", "two\nlines\tand a tab", "long " * 100, ""],
)
def test_any_text_replaces_what_was_there(tab, text):
    tab.show("<textarea id=x>old</textarea><input id=next>")
    tab.do(EnterText(tab.find("x"), text))
    assert (tab.find("x").text, tab.find("next").text) == (text, "")


@pytest.mark.parametrize("kind", ["text", "password"])
def test_pasting_replaces_the_text_of_a_field_that_has_the_focus(tab, kind):
    tab.show(f"<input id=x type={kind} oninput='say(value)'>{SAID}")
    for text in ("first", 'é "second"'):
        tab.do(PasteText(tab.find("x"), text))
        tab.until(lambda screen, text=text: tab.find("said").text == text)


def test_input_is_trusted_touch_and_keys(tab):
    tab.show(f"""<input id=x>{SAID}<script>const seen = new Set();
        for (const type of ["touchstart", "click", "keydown"])
          x.addEventListener(type, (e) => e.isTrusted && say([...seen.add(type)].join()))
        </script>""")
    tab.tap("x")
    tab.sees("touchstart,click")
    tab.do(EnterText(tab.find("x"), "a"))
    tab.sees("touchstart,click,keydown")


def test_a_page_has_the_focus_from_its_launch(tab):
    tab.site.put(f"<input id=x onfocus='say(`focused`)'>{SAID}")
    tab.do(steps.Restart())
    tab.sees("nothing")
    tab.do(EnterText(tab.find("x"), ""))
    tab.sees("focused")


def test_an_element_from_an_earlier_page_is_stale_and_nothing_is_typed(tab):
    tab.show("<input id=x>")
    old = tab.find("x")
    tab.show("<input id=x>")
    with pytest.raises(StaleElement):
        tab.do(EnterText(old, "lost"))
    assert tab.find("x").text == ""


def test_keys_never_go_to_a_field_that_stole_the_focus(tab):
    tab.show("<input id=x onfocus='thief.focus()'><input id=thief>")
    assert failure_of(tab.do, EnterText(tab.find("x"), "a")).type is FailureType.INPUT_NOT_ACCEPTED
    assert tab.find("thief").text == ""


@pytest.mark.parametrize(
    ("control", "value"),
    [
        ("<select id=x><option>S<option disabled>L</select>", "L"),
        ("<select id=x><option>S<option value=1>M<option value=2>M</select>", "M"),
        ("<input id=x type=date value=2024-01-01>", "2023-02-29"),
        ("<input id=x type=date value=2024-01-01 max=2024-06-01>", "2024-07-01"),
        ("<input id=x type=range max=10 value=2>", "11"),
    ],
)
def test_a_value_that_a_person_could_not_choose_is_refused(tab, control, value):
    tab.show(control)
    before = tab.find("x")
    assert f'"{value}"' in failure_of(tab.do, Choose(before, value)).message
    assert tab.find("x").text == before.text


def test_a_page_wider_than_the_phone_scrolls_to_its_very_end(tab):
    end = "<button onclick='this.textContent=1'>End</button>"
    screen = tab.show(f"<div style='width:800px;height:1500px'></div>{end}")
    for _ in range(10):
        page = next(one for one in screen.elements if one.scrolls)
        if Direction.DOWN in page.scrolls:
            tab.do(Slide(page, screen.rect, Direction.DOWN, 500))
            screen = tab.look()
    assert screen.rect.holds(tab.find("End").rect.centre)
    tab.tap("End")
    tab.sees("1")


def test_a_page_made_for_a_desk_is_tapped_where_it_is_drawn(tab):
    far = "margin: 1200px 0 0 800px"
    tab.show(f"<!doctype html><button style='{far}' onclick='this.textContent=1'>Far</button>")
    tab.tap("Far")
    tab.sees("1")


def test_the_console_is_the_log_without_the_drivers_positions(tab):
    tab.device.log()
    tab.show("""<script>console.log('BUILD "48"', 7); console.warn('<é>')</script>""")
    assert [line.text for line in tab.device.log()] == ['BUILD "48" 7', "<é>"]
    assert tab.device.log() == []


def test_screenshots_show_the_phone_even_under_a_dialog(tab):
    tab.show("<button onclick='alert(1)'>Go</button>")
    assert Image.open(io.BytesIO(tab.device.screenshot())).size == (780, 1688)
    tab.tap("Go")
    tab.until(lambda screen: screen.system_dialog == "1")
    assert Image.open(io.BytesIO(tab.device.screenshot())).size == (390, 844)
    tab.do(steps.Restart())
    assert tab.sees("Go").system_dialog is None


def test_every_page_is_on_a_phone_from_its_first_script(tab):
    tab.site.put("""<script>document.write([screen.width, devicePixelRatio,
        navigator.maxTouchPoints, /Android.* Mobile/.test(navigator.userAgent),
        navigator.userAgentData.mobile])</script>""")
    for step in (steps.Restart(), steps.OpenLink(tab.site.url.replace("127.0.0.1", "localhost"))):
        tab.do(step)
        tab.sees("390,2,1,true,true")


def test_a_dialog_that_opens_as_the_page_loads_is_seen_and_answered(tab):
    tab.site.put("<script>document.write(confirm('Adult?'))</script>")
    tab.do(steps.Restart())
    tab.until(lambda screen: screen.system_dialog == "Adult?")
    tab.do(steps.AnswerDialog(False))
    tab.sees("false")


def test_a_page_that_asks_before_unloading_cannot_hold_up_a_restart(tab):
    tab.show(f"<script>onbeforeunload = (e) => e.preventDefault()</script><input id=x>{SAID}")
    tab.do(EnterText(tab.find("x"), "draft"))
    tab.do(steps.Restart())
    assert tab.sees("nothing").system_dialog is None
    assert tab.find("x").text == ""


def test_a_crashed_tab_is_a_crash_and_a_restart_mends_it(tab):
    tab.show("<p>Alive</p>")
    with suppress(Failed):
        tab.device._tabs.cdp("Page.crash")
    assert failure_of(tab.until, lambda screen: False).type is FailureType.APP_CRASHED
    assert any(line.crash for line in tab.device.log())
    assert tab.device.app_state() is AppState.STOPPED
    tab.do(steps.ResetData())
    tab.do(steps.Restart())
    tab.sees("Alive")
    assert tab.device.app_state() is AppState.FRONT


def test_a_page_that_never_answers_is_closed_as_a_crash(tab, monkeypatch):
    tab.show("<button onclick='setTimeout(() => { for (;;); }, 200)'>Hang</button>")
    tab.tap("Hang")
    with monkeypatch.context() as patch:
        patch.setattr(options, "FROZEN_SECONDS", 1)
        failure = failure_of(tab.until, lambda screen: False)
    assert (failure.type, "froze" in failure.message) == (FailureType.APP_CRASHED, True)
    tab.do(steps.Restart())
    tab.sees("Hang")


def test_settings_outlast_a_restart_but_not_a_restore(tab):
    tab.show("<script>document.write(matchMedia('(prefers-color-scheme: dark)').matches)</script>")
    tab.do(steps.DarkMode(True))
    tab.do(steps.Restart())
    tab.sees("true")
    tab.device.restore()
    tab.do(steps.Restart())
    tab.sees("false")


def test_a_dead_server_is_named_with_the_way_out(tab):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{unused.getsockname()[1]}/"
        failure = failure_of(tab.do, steps.OpenLink(url))
    assert failure.type is FailureType.APP_NOT_INSTALLED
    assert url in failure.message
    assert "ERR_CONNECTION_REFUSED" in failure.message
    assert "vibetest.yaml" in failure.message


def test_a_link_cannot_open_a_local_file(tab, tmp_path):
    (file := tmp_path / "private.txt").write_text("private")
    assert failure_of(tab.do, steps.OpenLink(file.as_uri())).type is FailureType.INVALID_STEP


def test_a_named_server_is_used_with_the_devices_own_capabilities(site):
    site.put("<script>document.write(screen.width)</script>")
    with driver.own_driver() as (url, _):
        metrics = {"deviceMetrics": {"width": 320, "height": 600}}
        chrome = {"args": ["--headless=new", "--no-sandbox"], "mobileEmulation": metrics}
        named = DeviceSettings(
            "grid", Platform.WEB, server=url, capabilities={"goog:chromeOptions": chrome}
        )
        device = open_browser(named, AppSettings(site.url))
        device.do(steps.Launch())
        assert '"text":"320"' in device.source()
        device.close()


def test_the_browser_asks_for_nothing_but_the_app(site, tmp_path):
    site.put("<form><input type=email><input type=password></form>")
    nowhere = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    chrome = {"goog:chromeOptions": {"args": [nowhere, f"--log-net-log={tmp_path / 'net.json'}"]}}
    logged = DeviceSettings("chrome", Platform.WEB, capabilities=chrome)
    device = open_browser(logged, AppSettings(site.url))
    device.do(steps.Launch())
    device.close()
    hosts = set(re.findall(r'"url":"https?://([^/:"]+)', (tmp_path / "net.json").read_text()))
    assert hosts - {"accounts.invalid"} == {"127.0.0.1"}


def test_a_devices_own_preferences_leave_downloads_blocked():
    chrome = {"goog:chromeOptions": {"prefs": {"intl.accept_languages": "de"}}}
    asked = options.capabilities(DeviceSettings("chrome", Platform.WEB, capabilities=chrome), None)
    prefs = asked["goog:chromeOptions"]["prefs"]
    assert (prefs["intl.accept_languages"], prefs["download_restrictions"]) == ("de", 3)


def test_a_persons_own_profile_is_refused(tmp_path):
    chrome = {"goog:chromeOptions": {"args": [f"--user-data-dir={tmp_path}"]}}
    own = DeviceSettings("chrome", Platform.WEB, capabilities=chrome)
    assert "wipes" in failure_of(open_browser, own, AppSettings("http://127.0.0.1/")).message
    assert not any(tmp_path.iterdir())


def test_no_browser_says_how_to_get_one(monkeypatch):
    monkeypatch.setattr(driver, "find_browser", lambda: None)
    failure = failure_of(open_browser, CHROME, AppSettings("http://127.0.0.1/"))
    assert failure.type is FailureType.DEVICE_UNREACHABLE
    assert "Install Chrome or Chromium" in failure.message


HOLDER = """
import sys
from vibetest.device.web import open_browser
from vibetest.model.platforms import Platform
from vibetest.model.settings import AppSettings, DeviceSettings
device = open_browser(DeviceSettings("chrome", Platform.WEB), AppSettings("http://127.0.0.1/"))
try:
    print("open", flush=True)
    sys.stdin.read()
except KeyboardInterrupt:
    print(device.source()[:8], flush=True)
    sys.stdin.read()
"""


def test_ctrl_c_spares_the_browser_and_a_kill_leaves_nothing_behind(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("t", numbered=True)
    with subprocess.Popen(
        [sys.executable, "-c", HOLDER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
        env={**os.environ, "TMPDIR": str(scratch)},
    ) as holder:
        assert holder.stdout.readline() == "open\n"
        started = psutil.Process(holder.pid).children(recursive=True)
        os.killpg(holder.pid, signal.SIGINT)
        assert holder.stdout.readline() == '{"web":1\n'
        assert len(started) > 3
        assert any(scratch.iterdir())
        holder.kill()
    deadline = time.monotonic() + 20
    while any(map(is_alive, started)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert not any(scratch.iterdir())


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
