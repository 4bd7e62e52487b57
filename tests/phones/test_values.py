"""Gestures, values, build files and what each platform can't do: all without a device."""

from contextlib import suppress
from datetime import date
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.standin.builds import Build
from tests.standin.deals import DealAnalyzer
from tests.standin.rig import APPIUM
from vibetest.device.phone.apk import read_apk
from vibetest.device.phone.gestures import fingers
from vibetest.device.phone.values import date_wheels, shows, slider_value
from vibetest.device.protocol import Slide, Spread, Stroke, Touch
from vibetest.model import steps
from vibetest.model.failures import Failed
from vibetest.model.platforms import Platform
from vibetest.model.screen import Point, Rect
from vibetest.model.steps import Direction
from vibetest.model.support import unsupported

sizes = st.integers(1, 3000)


@given(sizes, sizes, st.sampled_from(Direction), st.integers(0, 5000))
def test_a_slide_starts_in_its_area_goes_against_the_view_and_is_never_a_tap(w, h, way, distance):
    area = Rect(50, 70, 50 + w, 70 + h)
    [finger] = fingers(Slide(None, area, way, distance), 3)
    start, end = (Point(one["x"], one["y"]) for one in finger["actions"] if "x" in one)
    moved = {"down": start.y - end.y, "up": end.y - start.y}
    moved |= {"right": start.x - end.x, "left": end.x - start.x}
    assert area.holds(start)
    assert 72 <= moved[way] <= max(distance, 72)
    assert [one["type"] for one in finger["actions"][-2:]] == ["pause", "pointerUp"]


@pytest.mark.parametrize(
    "gesture",
    [Touch(Point(1, 1), 2), Stroke(Point(1, 1), Point(9, 9)), Spread(Rect(0, 0, 99, 99), True)],
)
def test_no_pause_is_one_that_xcuitest_would_drop(gesture):
    actions = [action for finger in fingers(gesture, 1) for action in finger["actions"]]
    assert all(one["duration"] > 0 for one in actions if one["type"] == "pause")
    assert all("duration" in one for one in actions if one["type"] == "pointerMove")


def test_slider_values():
    assert (slider_value("40%"), slider_value("−2.5")) == ((0.4, True), (-2.5, False))
    for bad in ("loud", "140%", "nan", "inf", ""):
        with pytest.raises(Failed, match="A slider takes"):
            slider_value(bad)


def test_date_wheels_are_told_apart_in_any_order_or_refused():
    day = date(2031, 3, 5)
    assert date_wheels(day, ["09", "Feb", "1999"]) == [(2, "2031"), (1, "March"), (0, "5")]
    for unclear in (["02", "09", "1999"], ["9", "févr.", "1999"], []):
        with pytest.raises(Failed, match="Pick from each wheel"):
            date_wheels(day, unclear)


def test_a_wheel_may_pad_or_shorten_but_not_differ():
    assert shows("05", "5") and shows("Mar", "March") and shows("Dark\u00a0red", "dark red")
    assert not (shows("15", "5") or shows("Bla", "Black") or shows("May", "March"))


def test_a_real_apk_is_read():
    apk = next(APPIUM.glob("node_modules/**/appium-uiautomator2-server-v*.apk"))
    package, version_code = read_apk(apk)
    assert package == "io.appium.uiautomator2.server"
    assert version_code > 100


@given(st.data())
def test_a_damaged_apk_gives_a_clear_error_or_an_answer(tmp_path_factory, data):
    file = Build(DealAnalyzer).write(tmp_path_factory.getbasetemp() / "damaged.apk")
    with ZipFile(file) as archive:
        manifest = bytearray(archive.read("AndroidManifest.xml"))
    places = st.integers(0, len(manifest) - 1)
    for at, byte in data.draw(st.dictionaries(places, st.integers(0, 255), max_size=6)).items():
        manifest[at] = byte
    with ZipFile(file, "w") as archive:
        archive.writestr("AndroidManifest.xml", bytes(manifest))
    with suppress(Failed):
        assert isinstance(read_apk(file).package, str)


@pytest.mark.parametrize(
    ("step", "lacking"),
    [
        (steps.Network(False), {"ios"}),
        (steps.Permission("Camera", True), set()),
        (steps.Permission("notification", True), {"ios"}),
        (steps.Permission("android.permission.NFC", True), {"ios", "web"}),
        (steps.Permission("telepathy", True), {"android", "ios", "web"}),
        (steps.Permission("<which>", True), set()),
        (steps.SwitchApp("com.example.mail"), {"web"}),
        (steps.Back(), set()),
    ],
)
def test_what_a_platform_cannot_do(step, lacking):
    assert {platform for platform in Platform if unsupported(step, platform)} == lacking
