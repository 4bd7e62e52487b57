"""Chrome or Chromium, emulating a phone."""

from contextlib import ExitStack

from vibetest.device.protocol import Device
from vibetest.model.failures import Failed, FailureType
from vibetest.model.settings import AppSettings, DeviceSettings


def open_browser(device: DeviceSettings, app: AppSettings) -> Device:
    """Start a browser with a profile of its own, or raise `Failed`. The app isn't opened yet."""
    from vibetest.device.web.browser import Browser
    from vibetest.device.web.driver import BROWSER_ADVICE, own_driver
    from vibetest.device.web.emulation import phone
    from vibetest.device.web.options import capabilities, emulates_its_own
    from vibetest.device.web.tabs import Tabs
    from vibetest.device.wire import Refused, Wire

    with ExitStack() as undo:
        url, program = (device.server, None) if device.server else undo.enter_context(own_driver())
        wire = Wire(url)
        undo.callback(wire.end, 5.0)
        try:
            granted = wire.start(capabilities(device, program))
        except Refused as error:
            if device.server:
                raise
            message = f"The browser did not start: {error.detail.rstrip('.')}. {BROWSER_ADVICE}"
            raise Failed.of(FailureType.DEVICE_UNREACHABLE, message) from None
        debugger = "" if device.server else granted["goog:chromeOptions"]["debuggerAddress"]
        version = str(granted.get("browserVersion", ""))
        tabs = Tabs(wire, debugger, {} if emulates_its_own(device) else phone(version))
        return Browser(tabs, device.name, app.id, version, undo.pop_all())
