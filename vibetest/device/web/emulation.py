"""The phone around the page: its orientation, network, place, theme and permissions."""

from vibetest.device.phone.values import degrees
from vibetest.device.web.tabs import METRICS, OFFLINE, Commands, Tabs
from vibetest.model import steps
from vibetest.model.platforms import Platform
from vibetest.model.steps import Orientation
from vibetest.model.support import permissions


def phone(version: str) -> Commands:
    """What the driver's `mobileEmulation` would send.

    It does so again at each navigation, and hangs if the page has opened a dialog meanwhile.
    """
    chrome = f"Chrome/{version.partition('.')[0]}.0.0.0 Mobile Safari/537.36"
    agent = f"Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) {chrome}"
    untold = dict.fromkeys(("architecture", "bitness", "model", "platformVersion"), "")
    hints = {"platform": "Android", "mobile": True, **untold}
    return {
        METRICS: {"width": 390, "height": 844, "deviceScaleFactor": 2, "mobile": True},
        "Emulation.setTouchEmulationEnabled": {"enabled": True},
        "Emulation.setUserAgentOverride": {"userAgent": agent, "userAgentMetadata": hints},
    }


def rotate(tabs: Tabs, step: steps.Rotate) -> None:
    width, height, scale = tabs.wire.script(
        "return [screen.width, screen.height, devicePixelRatio]"
    )
    sideways = step.orientation is Orientation.LANDSCAPE if step.orientation else height > width
    width, height = sorted((width, height), reverse=sideways)
    kind, angle = ("landscapePrimary", 90) if sideways else ("portraitPrimary", 0)
    tabs.set(
        METRICS,
        width=width,
        height=height,
        deviceScaleFactor=scale,
        mobile=True,
        screenOrientation={"type": kind, "angle": angle},
    )


def network(tabs: Tabs, step: steps.Network) -> None:
    tabs.set(OFFLINE, offline=not step.on, latency=0, downloadThroughput=-1, uploadThroughput=-1)


def location(tabs: Tabs, step: steps.Location) -> None:
    latitude, longitude = degrees(step.latitude, 90), degrees(step.longitude, 180)
    tabs.set("Emulation.setGeolocationOverride", latitude=latitude, longitude=longitude, accuracy=1)


def dark_mode(tabs: Tabs, step: steps.DarkMode) -> None:
    scheme = {"name": "prefers-color-scheme", "value": "dark" if step.on else "light"}
    tabs.set("Emulation.setEmulatedMedia", features=[scheme])


def permission(tabs: Tabs, step: steps.Permission) -> None:
    setting = "granted" if step.allow else "denied"
    for name in permissions(step.name, Platform.WEB) or ():
        tabs.cdp("Browser.setPermission", permission={"name": name}, setting=setting)
    tabs.changed = True
