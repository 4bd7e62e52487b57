"""Letting an Android app reach its holder's bundler, for as long as the lease lasts."""

import re
from contextlib import suppress

import msgspec

from vibetest.device.leases import lease_file
from vibetest.device.programs import adb
from vibetest.model.failures import Failed
from vibetest.model.files import write_whole


def forward(serial: str, phone_port: int, port: int) -> None:
    """Make the phone's `localhost:phone_port` lead to this computer's `port`."""
    source = f"tcp:{phone_port}"
    earlier = re.search(rf" {source} (\S+)", adb("-s", serial, "reverse", "--list"))
    noted = {source: earlier[1] if earlier else ""} | _noted(serial)
    write_whole(lease_file(serial, ".forwards"), msgspec.json.encode(noted), durable=False)
    adb("-s", serial, "reverse", source, f"tcp:{port}")


def restore_forwards(serial: str) -> None:
    """Also for each new holder, whose app would otherwise load a killed holder's bundle."""
    for source, earlier in _noted(serial).items():
        with suppress(Failed):
            adb("-s", serial, "reverse", *((source, earlier) if earlier else ("--remove", source)))
    lease_file(serial, ".forwards").unlink(missing_ok=True)


def _noted(serial: str) -> dict[str, str]:
    try:
        return msgspec.json.decode(
            lease_file(serial, ".forwards").read_bytes(), type=dict[str, str]
        )
    except (OSError, msgspec.DecodeError):
        return {}
