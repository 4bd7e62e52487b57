"""Working Android's own controls: sliders, wheels, date pickers and dialogs."""

import math
import re
from datetime import date

from vibetest.device.phone.driver import Driver, Live
from vibetest.device.phone.failures import cannot, not_accepted
from vibetest.device.phone.gestures import fingers
from vibetest.device.phone.values import MONTHS, date_wheels, iso_date, shows, slider_value
from vibetest.device.protocol import Touch
from vibetest.model.failures import Failed, FailureType
from vibetest.model.screen import Element, Point
from vibetest.model.targets import Role

_WHEEL = "android.widget.NumberPicker"
_FAR = 1e30
_MOST_TURNS = 500
_MOST_MONTHS = 1500
_DAY = re.compile(rf"\d+ ({'|'.join(MONTHS)}) (\d{{4}})")
_DAYS = "//*[@resource-id='android:id/month_view']/*"
_DIALOG_BUTTONS = (
    "//*[@resource-id='android:id/button1' or @resource-id='android:id/button2'"
    " or @resource-id='android:id/button3'"
    " or (contains(@resource-id, ':id/permission_') and contains(@resource-id, '_button'))]"
)
"""An alert's are `button1`, the positive one, `button2`, the negative, and a neutral `button3`."""
_AGREES = (
    "permission_allow_foreground_only_button",
    "permission_allow_all_button",
    "permission_allow_button",
    "permission_allow_always_button",
    "permission_allow_one_time_button",
    "button1",
)
_REFUSES = (
    "permission_deny_button",
    "permission_deny_and_dont_ask_again_button",
    "permission_no_upgrade_button",
    "permission_no_upgrade_one_time_button",
    "button2",
)


def choose(driver: Driver, live: Live, control: Element, value: str) -> None:
    if control.role is Role.SLIDER:
        _slide(driver, live, value)
    elif control.kind.endswith("DatePicker"):
        _set_date(driver, live, iso_date(value))
    elif control.kind.endswith("NumberPicker"):
        _turn(driver, live, value)
    else:
        raise cannot(f"A {control.kind} can't be set outright. Tap it, then tap the choice.")


def _slide(driver: Driver, slider: Live, value: str) -> None:
    def set_to(number: float) -> float:
        driver.mobile("replaceElementValue", elementId=slider.key, text=repr(number))
        try:
            return float(driver.text(slider))
        except ValueError:
            raise not_accepted("The slider does not tell its value.") from None

    wanted, share = slider_value(value)
    slack = 0.0
    if share:
        # No attribute gives the range, but a value beyond it stops at its end.
        least, most = set_to(-_FAR), set_to(_FAR)
        wanted = least + wanted * (most - least)
        slack = 1 if most - least > 1 else 0.01
    if not math.isclose(now := set_to(wanted), wanted, rel_tol=1e-6, abs_tol=slack):
        raise not_accepted(f"The slider stopped at {now:g}, not at {wanted:g}.")


def _turn(driver: Driver, wheel: Live, wanted: str) -> None:
    """A tap above or below the middle turns a wheel by one. Text set in it would not commit."""
    middle = _middle(driver, wheel)
    now = driver.text(middle)
    x, margin = wheel.rect.centre.x, wheel.rect.height // 8
    ways = [Point(x, wheel.rect.bottom - margin), Point(x, wheel.rect.top + margin)]
    if now.isdecimal() and wanted.isdecimal() and int(wanted) < int(now):
        ways.reverse()
    for point in ways:
        passed: set[str] = set()
        while not shows(now, wanted) and now not in passed and len(passed) < _MOST_TURNS:
            passed.add(now)
            driver.perform(*fingers(Touch(point), 1))
            now = driver.changed(middle, now)
    if not shows(now, wanted):
        raise not_accepted(f'The wheel has no "{wanted}".')


def _middle(driver: Driver, wheel: Live) -> Live:
    for middle in driver.find("class name", "android.widget.EditText", wheel):
        return middle
    raise not_accepted("The wheel does not tell its value.")


def _set_date(driver: Driver, picker: Live, day: date) -> None:
    if wheels := driver.find("class name", _WHEEL, picker):
        showing = [driver.text(_middle(driver, wheel)) for wheel in wheels]
        for index, text in date_wheels(day, showing):
            _turn(driver, wheels[index], text)
        return
    ahead = day.year * 12 + day.month - 1 - _month_shown(driver)
    arrows = driver.find("id", f"android:id/{'next' if ahead > 0 else 'prev'}", picker)
    for _ in range(abs(ahead) if arrows and abs(ahead) <= _MOST_MONTHS else 0):
        driver.click(arrows[0])
    name = f"{day.day:02} {MONTHS[day.month - 1]} {day.year}"
    if not (
        cell := driver.appeared("xpath", f"{_DAYS}[@content-desc='{name}' and @enabled='true']")
    ):
        raise not_accepted(f"The calendar does not offer {day}.")
    driver.click(cell)


def _month_shown(driver: Driver) -> int:
    for cell in driver.find("xpath", f"({_DAYS})[1]"):
        if shown := _DAY.match(driver.wire.get(f"{cell.path}/attribute/content-desc") or ""):
            return int(shown[2]) * 12 + MONTHS.index(shown[1])
    raise cannot("The date picker shows neither wheels nor an English calendar. Tap the day.")


def answer_dialog(driver: Driver, accept: bool) -> None:
    """By id. The server's own accept takes the first button there is, even if that is Cancel."""
    found = driver.find("xpath", _DIALOG_BUTTONS)
    buttons = {str(one.name).rpartition("/")[2]: one for one in found}
    fitting = [buttons[name] for name in (_AGREES if accept else _REFUSES) if name in buttons]
    if not (fitting or len(found) == 1):
        message = "It isn't clear which of the dialog's buttons is meant. Tap it by name."
        raise Failed.of(FailureType.AMBIGUOUS_TARGET, message)
    driver.click((fitting or found)[0])
