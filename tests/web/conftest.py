import time

import pytest

from tests.web.site import serving
from vibetest.device.protocol import Touch
from vibetest.device.web import open_browser
from vibetest.model import steps
from vibetest.model.platforms import Platform
from vibetest.model.settings import AppSettings, DeviceSettings
from vibetest.screen.read_web import read_web


class Tab:
    """The browser device, with short ways to look and to touch."""

    def __init__(self, device, site):
        self.device, self.site, self.do = device, site, device.do

    def show(self, body):
        self.site.put(body)
        self.do(steps.OpenLink(self.site.url))
        return self.until(lambda screen: not screen.busy)

    def look(self):
        return read_web(self.device.source())

    def until(self, holds):
        deadline = time.monotonic() + 20
        while not holds(screen := self.look()):
            assert time.monotonic() < deadline, [one.text for one in screen.elements if one.text]
        return screen

    def sees(self, text):
        return self.until(lambda screen: any(one.text == text for one in screen.elements))

    def find(self, name):
        named = [one for one in self.look().elements if name in (one.text, one.label, one.id)]
        return max(named, key=lambda one: one.clickable)

    def tap(self, name):
        self.do(Touch(self.find(name).rect.centre))


@pytest.fixture(scope="module")
def site():
    with serving() as served:
        yield served


@pytest.fixture(scope="module")
def tab(site):
    device = open_browser(DeviceSettings("chrome", Platform.WEB), AppSettings(site.url))
    yield Tab(device, site)
    device.close()


@pytest.fixture(scope="module")
def tester(site, tmp_path_factory):
    from tests.web.english import testing

    with testing(site, tmp_path_factory.mktemp("project")) as opened:
        yield opened
