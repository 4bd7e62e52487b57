"""Writing a new `vibetest.yaml`."""

from typing import Any

from msgspec import Struct, structs

from vibetest.model.faults import InvalidInput
from vibetest.model.folder import SETTINGS
from vibetest.model.settings import Settings
from vibetest.project.settings_file import APP_IDS, KEYS, read_settings
from vibetest.project.splice import splice


def settings_text(settings: Settings) -> bytes:
    """The apps, build, forbidden texts and devices. Raises unless that reads back cleanly."""
    given: dict[str, Any] = {
        "app": {
            str(platform): {APP_IDS[platform]: app.id} | _set(app)
            for platform, app in settings.apps.items()
        },
        "build": _set(settings.build),
        "never": settings.never,
        "devices": {
            name: {"platform": str(device.platform)} | _set(device)
            for name, device in settings.devices.items()
        },
    }
    text = splice(SETTINGS, b"", {key: value or None for key, value in given.items()}, KEYS)
    if faults := read_settings(text).faults:
        raise InvalidInput(*faults)
    return text


def _set(value: Struct) -> dict[str, Any]:
    """The optional fields that differ from their defaults."""
    fields = (field for field in structs.fields(value) if not field.required)
    found = ((field, getattr(value, field.name)) for field in fields)
    return {field.name: given for field, given in found if given and given != field.default}
