"""What a platform can't do, so that `check` can say so before any run."""

import re

from vibetest.model import steps
from vibetest.model.platforms import Platform
from vibetest.model.steps import Key, Step

PERMISSIONS: dict[Platform, dict[str, tuple[str, ...]]] = {
    Platform.ANDROID: {
        "bluetooth": ("BLUETOOTH_CONNECT", "BLUETOOTH_SCAN", "BLUETOOTH_ADVERTISE"),
        "calendar": ("READ_CALENDAR", "WRITE_CALENDAR"),
        "camera": ("CAMERA",),
        "contacts": ("READ_CONTACTS", "WRITE_CONTACTS"),
        "location": ("ACCESS_COARSE_LOCATION", "ACCESS_FINE_LOCATION"),
        "microphone": ("RECORD_AUDIO",),
        "motion": ("ACTIVITY_RECOGNITION",),
        "notifications": ("POST_NOTIFICATIONS",),
        "phone": ("CALL_PHONE", "READ_PHONE_STATE"),
        "photos": ("READ_MEDIA_IMAGES", "READ_MEDIA_VIDEO", "READ_EXTERNAL_STORAGE"),
        "sms": ("READ_SMS", "RECEIVE_SMS", "SEND_SMS"),
        "storage": ("READ_EXTERNAL_STORAGE", "WRITE_EXTERNAL_STORAGE"),
    },
    Platform.IOS: {
        "calendar": ("calendar",),
        "camera": ("camera",),
        "contacts": ("contacts",),
        "health": ("health",),
        "location": ("location",),
        "microphone": ("microphone",),
        "motion": ("motion",),
        "photos": ("photos",),
        "reminders": ("reminders",),
        "speech": ("speech",),
        "tracking": ("userTracking",),
    },
    Platform.WEB: {
        "camera": ("camera",),
        "clipboard": ("clipboard-read",),
        "location": ("geolocation",),
        "microphone": ("microphone",),
        "notifications": ("notifications",),
    },
}
"""The names that steps use, each with the platform's own names for it."""

_ANDROID_PERMISSION = re.compile(r"\w+(\.\w+)+", re.ASCII)
_OTHER_SCHEME = re.compile(r"(?!https?:)[a-z][a-z0-9+.-]*:", re.IGNORECASE)


def permissions(name: str, platform: Platform) -> tuple[str, ...] | None:
    """The platform's own names for a permission, or None if it has no such thing."""
    if platform is Platform.ANDROID and _ANDROID_PERMISSION.fullmatch(name):
        return (name,)
    known, word = PERMISSIONS[platform], name.strip().casefold()
    names = known.get(word, known.get(f"{word}s"))
    if names and platform is Platform.ANDROID:
        return tuple(f"android.permission.{one}" for one in names)
    return names


def unsupported(step: Step, platform: Platform) -> str | None:
    """Why the platform can't do the step, or None if it can."""
    match platform, step:
        case _, steps.Permission(name) if "<" not in name and permissions(name, platform) is None:
            known = ", ".join(PERMISSIONS[platform])
            return f'"{name}" is not a permission that a test can set on {platform}: use {known}'
        case Platform.IOS, steps.Network():
            return "iOS gives tests no way to turn the network on or off"
        case Platform.WEB, steps.SwitchApp():
            return "a browser has no other app to switch to: open the link instead"
        case Platform.WEB, steps.PressKey(key=Key.VOLUME_UP | Key.VOLUME_DOWN):
            return "a browser has no volume keys"
        case Platform.WEB, steps.OpenLink(url) if _OTHER_SCHEME.match(url):
            return "a browser opens only http and https links, and paths"
    return None
