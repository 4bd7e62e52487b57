"""Every `mobile:` call, capability and setting in the source, against the drivers' own lists.

The `hardware` fixture does the same for each request that a test causes.
"""

import ast
import re
from pathlib import Path

import pytest

from tests.phones.contract import call_faults, capability_faults, settings_known_to
from vibetest.device import phone
from vibetest.device.phone.session import capabilities
from vibetest.model.platforms import Platform
from vibetest.model.settings import DeviceSettings

pytestmark = pytest.mark.appium
CALLERS = ("mobile", "ask", "secretly", "_app_call", "_open")


def calls_in(file):
    """Each method that is named, with the parameters that are given beside it."""
    for call in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if not (isinstance(call, ast.Call) and call.args):
            continue
        caller, *arguments = (
            call.args if ast.unparse(call.func) == "partial" else [call.func, *call.args]
        )
        if getattr(caller, "attr", "") in CALLERS and arguments:
            names = [one.arg for one in call.keywords if one.arg not in (None, "within")]
            for method in ast.walk(arguments[0]):
                if isinstance(method, ast.Constant):
                    yield f"mobile: {method.value}", names


def test_every_call_is_one_that_the_driver_has(platform):
    other = "ios" if platform == "android" else "android"
    files = [
        one for one in Path(phone.__file__).parent.glob("*.py") if not one.name.startswith(other)
    ]
    calls = [call for file in files for call in calls_in(file)]
    assert len(calls) > 25
    assert [fault for call in calls for fault in call_faults(platform, *call, complete=False)] == []


def test_every_capability_and_setting_is_one_that_the_driver_has(platform):
    wanted = capabilities(DeviceSettings("p", Platform(platform), "A1"), phone.Endpoint(""))
    assert capability_faults(platform, wanted) == []
    known = settings_known_to(platform)
    settings = re.findall(r"settings\[(\w+)\]", " ".join(wanted))
    assert len(settings) > 4
    assert [name for name in settings if name.encode() not in known] == []


def test_a_slip_would_be_caught(platform):
    assert call_faults(platform, "mobile: tapp", [])
    assert call_faults(platform, "mobile: terminateApp", [])
    assert call_faults(platform, "mobile: isLocked", ["really"])
    assert len(capability_faults(platform, {"appium:noRest": True, "appium:noReset": "yes"})) == 2
