"""Which app and version an APK holds, read from its binary manifest."""

import struct
import zlib
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from vibetest.device.phone.failures import cannot

_STRINGS, _RESOURCE_IDS, _ELEMENT = 0x0001, 0x0180, 0x0102
_VERSION_CODE = 0x0101021B
_LONGEST_MANIFEST = 16 << 20


class Apk(NamedTuple):
    package: str
    version_code: int


def read_apk(file: Path) -> Apk:
    try:
        with ZipFile(file) as archive, archive.open("AndroidManifest.xml") as manifest:
            return _root(manifest.read(_LONGEST_MANIFEST))
    except (BadZipFile, zlib.error, LookupError, ValueError, struct.error):
        raise cannot(f"{file} is not an APK. Build it again.") from None


def _root(xml: bytes) -> Apk:
    """The layout is that of ResourceTypes.h: chunks of strings, of ids, then of elements."""
    chunks: dict[int, bytes] = {}
    at = 8
    while _ELEMENT not in chunks:
        kind, _, size = struct.unpack_from("<HHI", xml, at)
        chunks[kind] = xml[at : at + size]
        at += max(size, 8)
    ids = [one for (one,) in struct.iter_unpack("<I", chunks.get(_RESOURCE_IDS, b"")[8:])]
    start, width, count = struct.unpack_from("<HHH", chunks[_ELEMENT], 24)
    package, version_code = None, 0
    for n in range(count):
        name, value = struct.unpack_from("<4xI8xI", chunks[_ELEMENT], 16 + start + n * width)
        if ids[name : name + 1] == [_VERSION_CODE]:
            version_code = value
        elif _string(chunks[_STRINGS], name) == "package":
            package = _string(chunks[_STRINGS], value)
    if package is None:
        raise ValueError("no package")
    return Apk(package, version_code)


def _string(pool: bytes, index: int) -> str:
    header, flags, start = struct.unpack_from("<2xH12xII", pool)
    at = start + struct.unpack_from("<I", pool, header + 4 * index)[0]
    if flags & 0x100:
        at += 4 if pool[at] & 0x80 else 2
        return pool[at : pool.index(0, at)].decode()
    (length,) = struct.unpack_from("<H", pool, at)
    return pool[at + 2 : at + 2 + 2 * length].decode("utf-16-le")
