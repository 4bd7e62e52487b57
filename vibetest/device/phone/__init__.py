"""Android phones and iPhones, through Appium's UiAutomator2 and XCUITest drivers."""

from vibetest.device.phone.endpoint import SERIAL_KEYS, Endpoint, Script, Upload
from vibetest.device.protocol import Device
from vibetest.model.settings import AppSettings, DeviceSettings

__all__ = ["SERIAL_KEYS", "Endpoint", "Script", "Upload", "open_phone"]


def open_phone(device: DeviceSettings, app: AppSettings, endpoint: Endpoint) -> Device:
    """Open a session, leaving the app and its data as they are."""
    from vibetest.device.phone.session import start

    return start(device, app, endpoint)
