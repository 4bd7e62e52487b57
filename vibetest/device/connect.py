"""From a device's settings to an open session: the lease, the server or cloud, and the way back."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from msgspec import structs

from vibetest.device import discover
from vibetest.device.addresses import (
    capability,
    is_local,
    lease_key,
    needs_discovery,
    serial_of,
    with_values,
)
from vibetest.device.forwarding import restore_forwards
from vibetest.device.home import file_name, home
from vibetest.device.leases import lease, lease_file
from vibetest.device.phone import Endpoint, open_phone
from vibetest.device.ports import LOOPBACK, free_ports
from vibetest.device.protocol import Device
from vibetest.device.server import StartupLog, own_server
from vibetest.model.devices import Hardware
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.settings import DeviceSettings, Settings


@contextmanager
def connect(
    settings: Settings,
    device: DeviceSettings,
    state: Path,
    *,
    name: str = "vibetest",
    wait: float = 0.0,
    cancelled: Callable[[], bool] = lambda: False,
    notify: Callable[[str], None] = lambda text: None,
    app_file: Path | None = None,
) -> Iterator[Device]:
    """Open a session without launching the app, or raise `Failed`.

    `name` is shown to those who wait for the phone, and on a provider's dashboard. `app_file` is
    uploaded to a provider; anywhere else, installing it is left to the caller.
    """
    if not (app := settings.apps.get(device.platform)):
        message = f"vibetest.yaml names no {device.platform} app for {device.name}, under `app:`."
        raise Failed.of(FailureType.APP_NOT_INSTALLED, message)
    device = with_values(settings, device)
    with ExitStack() as undo:
        phone = attached_phone(device)
        device = structs.replace(device, serial=phone.serial if phone else serial_of(device))
        if key := lease_key(device):
            undo.enter_context(lease(key, name, wait=wait, cancelled=cancelled, notify=notify))
            restore_forwards(key)
            undo.callback(restore_forwards, key)
        if device.provider:
            from vibetest.device.clouds import open_on_cloud

            opened = open_on_cloud(device, app, state, name, app_file, cancelled, notify)
        elif device.platform is Platform.WEB:
            from vibetest.device.web import open_browser

            opened = open_browser(device, app)
        else:
            secrets = [os.environ.get(variable, "") for variable in settings.secrets.values()]
            log = StartupLog(state / "appium" / f"{file_name(device.name)}.log", secrets)
            if not (url := device.server):
                notify(f"Starting Appium for {phone or device.name}.")
                server = own_server(device.platform, log, lease_file(key, ".server"), cancelled)
                url = undo.enter_context(server)
            ports = _local_capabilities(device, phone, settings.video)
            opened = open_phone(device, app, Endpoint(url, ports, cancelled=cancelled))
            log.open = False
        undo.callback(opened.close)
        yield opened


def attached_phone(device: DeviceSettings) -> discover.Phone | None:
    """The phone on this computer that the settings mean, or None where a server must find it."""
    if not needs_discovery(device):
        return None
    serial = serial_of(device)
    try:
        if device.platform is Platform.ANDROID:
            phones = discover.android_phones(capability(device, "adbPort"))
        else:
            phones = discover.ios_phones()
    except Failed:
        if not device.server:
            raise
        phones = []
    # A named server on loopback may be a farm or a tunnel, with its phones elsewhere.
    if device.server and not any(phone.running for phone in phones):
        return None
    # devicectl lists no iPhone older than iOS 17, though the driver can reach one.
    if serial and device.platform is Platform.IOS and all(p.serial != serial for p in phones):
        return None
    return discover.choose(phones, serial, device.platform)


def _local_capabilities(
    device: DeviceSettings, phone: discover.Phone | None, video: bool
) -> dict[str, Any]:
    """Ports of the session's own, so that sessions on this computer never meet."""
    if not is_local(device) or capability(device, "webDriverAgentUrl"):
        return {}
    agent_port, video_port = free_ports(2)
    wanted: dict[str, Any]
    if device.platform is Platform.ANDROID:
        # The adb server is shared with every other session, so the driver must not restart it.
        wanted = {"systemPort": agent_port, "suppressKillServer": True}
        if (adb_port := os.environ.get("ANDROID_ADB_SERVER_PORT", "")).isdigit():
            wanted["adbPort"] = int(adb_port)
    else:
        wanted = {"wdaLocalPort": agent_port}
        simulator = phone and phone.hardware is Hardware.EMULATOR
        # Once this port is named, failing to forward it to a real iPhone fails the session.
        if video or simulator:
            wanted["mjpegServerPort"] = video_port
        if phone:
            wanted["derivedDataPath"] = str(home() / "wda" / file_name(phone.serial))
        if simulator:
            wanted["wdaBindingIP"] = LOOPBACK
    return {f"appium:{name}": value for name, value in wanted.items()}
