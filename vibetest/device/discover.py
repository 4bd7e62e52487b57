"""The phones, emulators and simulators attached to this computer."""

import json
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import Struct

from vibetest.device.programs import adb, output_of
from vibetest.model.devices import Hardware
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform

IOS_ADVICE = "iPhones and simulators need a Mac with Xcode, or a `server:` or `provider:` line."
_ADB_LINE = re.compile(
    r"^(?P<serial>\S.*?)\s+(?P<state>device|offline|unauthorized|authorizing|connecting|"
    r"no permissions|recovery|rescue|sideload|bootloader|detached)\b(?!:)(?P<rest>.*)",
    re.MULTILINE,
)
_ADB_PROBLEMS = {
    "device": "",
    "unauthorized": "not authorised. Unlock it and accept “Allow USB debugging?”.",
    "offline": "offline. Plug it in again, or turn USB debugging off and on.",
    "no permissions": "closed to this user. Add a udev rule for it and join the plugdev group.",
    "authorizing": "still connecting. Try again in a moment.",
    "connecting": "still connecting. Try again in a moment.",
}


class Phone(Struct, frozen=True, omit_defaults=True):
    serial: str
    platform: Platform
    hardware: Hardware = Hardware.UNKNOWN
    model: str = ""
    os_version: str = ""
    problem: str = ""
    """Why it can't be used and what to do, worded to follow "it is"."""
    running: bool = True
    """False for a simulator that is shut down. Appium boots one that is named."""

    @property
    def description(self) -> str:
        kind = {Platform.ANDROID: "emulator", Platform.IOS: "simulator"}[self.platform]
        parts = (self.model, self.os_version, "" if self.hardware is Hardware.REAL else kind)
        return " ".join(filter(None, parts))

    def __str__(self) -> str:
        return f"{self.serial} ({self.model})" if self.model else self.serial


def attached() -> list[Phone]:
    return [phone for phone in known_phones() if phone.running]


def known_phones() -> list[Phone]:
    """Every phone that this computer's tools can see. `doctor` says which tools fail."""
    phones: list[Phone] = []
    for find in (android_phones, ios_phones):
        with suppress(Failed):
            phones += find()
    return phones


def choose(phones: Sequence[Phone], serial: str, platform: Platform) -> Phone:
    """The named phone and no other; with none named, the only one."""
    running = [phone for phone in phones if phone.running]
    matches = [phone for phone in phones if phone.serial == serial] if serial else running
    listed = ", ".join(map(str, running))
    if len(matches) == 1:
        if matches[0].problem:
            raise Failed.of(FailureType.DEVICE_UNREACHABLE, f"{matches[0]} is {matches[0].problem}")
        return matches[0]
    if matches:
        way_out = "Name one with `serial:` under `devices:` in vibetest.yaml."
        raise Failed.of(
            FailureType.WRONG_DEVICE, f"Several phones are attached: {listed}. {way_out}"
        )
    if running:
        message = f"{serial} is not attached; found {listed}. Plug it in, or change `serial:`."
        raise Failed.of(FailureType.WRONG_DEVICE, message)
    way_out = {
        Platform.ANDROID: "Plug it in with USB debugging on, or start an emulator.",
        Platform.IOS: "Plug it in and unlock it, or boot a simulator.",
    }[platform]
    missing = f"{serial} is not attached." if serial else f"No {platform} phone is attached."
    raise Failed.of(FailureType.DEVICE_UNREACHABLE, f"{missing} {way_out}")


def android_phones(port: object = None) -> list[Phone]:
    return read_adb(adb(*(("-P", str(port)) if port else ()), "devices", "-l"))


def read_adb(listing: str) -> list[Phone]:
    phones = []
    for line in _ADB_LINE.finditer(listing):
        serial, state = line["serial"], line["state"]
        model = re.search(r"\bmodel:(\S+)", line["rest"])
        hardware = Hardware.EMULATOR if serial.startswith("emulator-") else Hardware.REAL
        problem = _ADB_PROBLEMS.get(state, f"in {state} mode. Restart it.")
        name = model[1].replace("_", " ") if model else ""
        phones.append(Phone(serial, Platform.ANDROID, hardware, name, problem=problem))
    return phones


def ios_phones() -> list[Phone]:
    if not shutil.which("xcrun"):
        raise Failed.of(FailureType.DEVICE_UNREACHABLE, IOS_ADVICE)
    phones = read_simctl(json.loads(output_of("xcrun", "simctl", "list", "devices", "--json")))
    with suppress(Failed):  # devicectl came with Xcode 15.
        phones = read_devicectl(devicectl("list", "devices")) + phones
    return phones


def devicectl(*arguments: str) -> Any:
    with TemporaryDirectory() as folder:
        answer = Path(folder, "answer.json")
        output_of("xcrun", "devicectl", *arguments, "--json-output", str(answer))
        return json.loads(answer.read_bytes())


def read_simctl(listing: dict[str, Any]) -> list[Phone]:
    return [
        Phone(
            device["udid"],
            Platform.IOS,
            Hardware.EMULATOR,
            device["name"],
            runtime.partition(".iOS-")[2].replace("-", "."),
            running=device["state"] == "Booted",
        )
        for runtime, devices in listing["devices"].items()
        for device in devices
        if ".iOS-" in runtime and device.get("isAvailable", True)
    ]


def read_devicectl(listing: dict[str, Any]) -> list[Phone]:
    """devicectl also lists the phones that it merely remembers, as `unavailable`."""
    phones = []
    for device in listing["result"]["devices"]:
        hardware, link, state = (
            device.get(f"{part}Properties", {}) for part in ("hardware", "connection", "device")
        )
        real = hardware.get("reality") != "simulated" and hardware.get("platform") == "iOS"
        if not real or "udid" not in hardware or link.get("tunnelState") == "unavailable":
            continue
        problem = ""
        if link.get("pairingState", "paired") != "paired":
            problem = "not paired. Unlock it and tap Trust."
        elif state.get("developerModeStatus") == "disabled":
            problem = "not in Developer Mode. Turn that on in Settings > Privacy & Security."
        model, version = hardware.get("marketingName", ""), state.get("osVersionNumber", "")
        phones.append(Phone(hardware["udid"], Platform.IOS, Hardware.REAL, model, version, problem))
    return phones
