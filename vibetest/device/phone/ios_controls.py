"""Working iOS's own controls: sliders, wheels, alerts and the keyboard."""

import re

from vibetest.device.phone.driver import Driver, Live, tries
from vibetest.device.phone.failures import cannot, not_accepted
from vibetest.device.phone.values import date_wheels, iso_date, shows, slider_value
from vibetest.model.failures import Failed, FailureType
from vibetest.model.screen import Element
from vibetest.model.targets import Role

_WHEEL = "XCUIElementTypePickerWheel"
_PLACE_ON_WHEEL = re.compile(r", \d+ of \d+$")
_REFUSES = re.compile(r"(don['’]t|do not|cancel|not now|no|deny|ask app not|never|later)\b", re.I)
_AGREES = (
    "Allow While Using App",
    "Allow Full Access",
    "Allow Access to All Photos",
    "Allow",
    "OK",
)
_KEYBOARD = "XCUIElementTypeKeyboard"
_CLOSERS = (
    "//XCUIElementTypeToolbar//XCUIElementTypeButton[@label='Done']",
    f"//{_KEYBOARD}//*[@label='Hide keyboard' or @label='Dismiss']",
    f"//{_KEYBOARD}//*[@name='Done' or @label='done']",
)


def choose(driver: Driver, live: Live, control: Element, value: str) -> None:
    if control.role is Role.SLIDER:
        _slide(driver, live, value)
        return
    wheels = (
        [live] if control.kind.endswith("PickerWheel") else driver.find("class name", _WHEEL, live)
    )
    if len(wheels) == 1:
        _turn(driver, wheels[0], value)
        return
    day = iso_date(value)
    for index, text in date_wheels(day, [_showing(driver, wheel) for wheel in wheels]):
        _turn(driver, wheels[index], text)


def _slide(driver: Driver, slider: Live, value: str) -> None:
    position, share = slider_value(value)
    if not share:
        ends = [driver.wire.get(f"{slider.path}/attribute/{end}Value") for end in ("min", "max")]
        try:
            # The driver takes any attribute of 0 or 1 for a boolean.
            least, most = (float({"false": 0, "true": 1}.get(end, end)) for end in ends)
            position = (position - least) / (most - least)
        except (TypeError, ValueError, ZeroDivisionError):
            raise cannot("The slider does not tell its range. Give a share, such as 40%.") from None
        if not 0 <= position <= 1:
            raise not_accepted(f"The slider goes from {least:g} to {most:g}, not to {value}.")
    driver.wire.post(f"{slider.path}/value", {"text": f"{position:.6f}"})


def _turn(driver: Driver, wheel: Live, wanted: str) -> None:
    driver.wire.post(f"{wheel.path}/value", {"text": wanted})
    if not any(shows(_showing(driver, wheel), wanted) for _ in tries(1)):
        raise not_accepted(f'The wheel has no "{wanted}".')


def _showing(driver: Driver, wheel: Live) -> str:
    return _PLACE_ON_WHEEL.sub("", driver.text(wheel))


def answer_alert(driver: Driver, accept: bool) -> None:
    """By label. The driver goes by position, and the last of three buttons is "Don't Allow"."""
    buttons: list[str] = driver.mobile("alert", action="getButtons")
    refusals = [label for label in buttons if _REFUSES.match(label)]
    others = [label for label in buttons if label not in refusals]
    fitting = ([one for one in _AGREES if one in others][:1] or others) if accept else refusals
    if len(buttons) == 1:
        fitting = buttons
    if len(fitting) != 1:
        message = f"It isn't clear which button is meant: {', '.join(buttons)}. Tap it by name."
        raise Failed.of(FailureType.AMBIGUOUS_TARGET, message)
    driver.mobile("alert", action="accept" if accept else "dismiss", buttonLabel=fitting[0])


def hide_keyboard(driver: Driver) -> None:
    """Return, Go and Search would submit the form, so only a key that means "done" is pressed."""
    if not (keyboards := driver.find("class name", _KEYBOARD)):
        return
    top = keyboards[0].rect.top
    for closer in _CLOSERS:
        # A toolbar that isn't on the keyboard is the app's own, and its Done means more.
        for button in driver.find("xpath", closer):
            if top - 3 * button.rect.height <= button.rect.top:
                driver.click(button)
                return
    message = "The keyboard has no Done key to put it away. Tap or scroll as a person would."
    raise Failed.of(FailureType.BLOCKER_ENCOUNTERED, message)
