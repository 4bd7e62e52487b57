"""A project's devices and the attached phones, with who holds each."""

from collections.abc import Iterable, Sequence

from msgspec import Struct, structs

from vibetest.device import discover
from vibetest.device.addresses import lease_key, needs_discovery, place_of, serial_of
from vibetest.device.leases import Holder, holder
from vibetest.model.failures import Failed
from vibetest.model.platforms import Platform
from vibetest.model.settings import DeviceSettings


class Listed(Struct, frozen=True):
    name: str
    """Its name in vibetest.yaml; empty for an attached phone that no device there means."""
    platform: Platform
    serial: str = ""
    description: str = ""
    problem: str = ""
    holder: Holder | None = None

    @property
    def status(self) -> str:
        return f"held by {self.holder}" if self.holder else self.problem or "free"


def roster(devices: Iterable[DeviceSettings]) -> list[Listed]:
    """The project's devices, then the other attached phones. It asks no server or provider."""
    phones = discover.known_phones()
    listed = [_listed(device, phones) for device in devices]
    meant = {one.serial for one in listed}
    for phone in phones:
        if phone.running and phone.serial not in meant:
            problem = phone.problem and f"It is {phone.problem}"
            facts = (phone.serial, phone.description, problem, holder(phone.serial))
            listed.append(Listed("", phone.platform, *facts))
    return listed


def _listed(device: DeviceSettings, phones: list[discover.Phone]) -> Listed:
    serial, description, problem = serial_of(device), place_of(device), ""
    if needs_discovery(device):
        try:
            own = [phone for phone in phones if phone.platform is device.platform]
            phone = discover.choose(own, serial, device.platform)
            serial, description = phone.serial, phone.description
        except Failed as error:
            problem = "" if device.server else str(error)
    key = lease_key(structs.replace(device, serial=serial))
    held = holder(key) if key else None
    return Listed(device.name, device.platform, serial, description, problem, held)


def as_table(listed: Sequence[Listed]) -> str:
    if not listed:
        return "No device is named or attached. Plug in a phone, then try `vibetest doctor`."
    rows = [("name", "platform", "serial", "device", "status")]
    rows += [(d.name or "-", d.platform, d.serial or "-", d.description, d.status) for d in listed]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
