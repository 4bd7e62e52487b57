"""Builds of the simulated apps, and the APK and IPA files that carry them."""

import json
import plistlib
import struct
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from tests.standin.toolkit import App


@dataclass(frozen=True)
class Build:
    """It logs `BUILD_MARKER=number` as it starts. `fault` names a defect that its app knows."""

    app: type[App]
    number: int = 48
    fault: str = ""
    debuggable: bool = True

    @property
    def info(self):
        return {
            "CFBundleIdentifier": self.app.id,
            "CFBundleExecutable": self.app.__name__,
            "CFBundleVersion": str(self.number),
            "CFBundleShortVersionString": f"1.{self.number}",
            "CFBundleSupportedPlatforms": ["iPhoneOS"],
        }

    def write(self, file: Path) -> Path:
        with ZipFile(file, "w") as archive:
            if file.suffix == ".apk":
                archive.writestr("AndroidManifest.xml", _manifest(self.app.id, self.number))
            else:
                folder = f"Payload/{self.app.__name__}.app"
                archive.writestr(f"{folder}/Info.plist", plistlib.dumps(self.info))
            facts = [self.app.id, self.number, self.fault, self.debuggable]
            archive.comment = json.dumps(facts).encode()
        return file

    @classmethod
    def read(cls, content: bytes) -> "Build":
        app_id, *rest = json.loads(ZipFile(BytesIO(content)).comment)
        return cls(next(app for app in App.__subclasses__() if app.id == app_id), *rest)


def _manifest(package: str, version_code: int) -> bytes:
    """`<manifest android:versionCode package>` in Android's binary XML."""

    def chunk(kind, header, body):
        return (
            struct.pack("<HHI", kind, 8 + len(header), 8 + len(header) + len(body)) + header + body
        )

    words = ["versionCode", "package", "manifest", package]
    encoded = [struct.pack("<H", len(word)) + word.encode("utf-16-le") + b"\0\0" for word in words]
    offsets = struct.pack("<4I", *(len(b"".join(encoded[:n])) for n in range(4)))
    pool = offsets + b"".join(encoded)
    pool += b"\0" * (-len(pool) % 4)
    attributes = struct.pack("<iIiHBBI", -1, 0, -1, 8, 0, 0x10, version_code)
    attributes += struct.pack("<iIiHBBI", -1, 1, 3, 8, 0, 0x03, 3)
    element = struct.pack("<iI6H", -1, 2, 20, 20, 2, 0, 0, 0) + attributes
    parts = (
        chunk(0x0001, struct.pack("<5I", 4, 0, 0, 28 + len(offsets), 0), pool),
        chunk(0x0180, b"", struct.pack("<I", 0x0101021B)),
        chunk(0x0102, struct.pack("<Ii", 1, -1), element),
    )
    return chunk(0x0003, b"", b"".join(parts))
