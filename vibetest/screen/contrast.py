"""The colours and size of a text, measured from a screenshot."""

from itertools import groupby
from typing import TYPE_CHECKING, cast

from msgspec import Struct

if TYPE_CHECKING:
    from PIL.Image import Image

Colour = tuple[int, int, int]
_PLAIN_SHARE = 0.3
"""Less of one colour than this is a picture or a gradient, on which no one ratio holds."""
_FAINTEST = 1.1
_CORE_SHARE = 0.02
"""Smoothing blends most of a letter with its ground; this share of it has the true colour."""


class Ink(Struct, frozen=True):
    colour: Colour
    ground: Colour
    height: int
    """Of its tallest line, in pixels."""

    @property
    def ratio(self) -> float:
        return ratio(self.colour, self.ground)


def ratio(a: Colour, b: Colour) -> float:
    """WCAG 2's contrast ratio, from 1 to 21."""
    darker, lighter = sorted((_luminance(a), _luminance(b)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Colour) -> float:
    red, green, blue = (
        level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4
        for level in (channel / 255 for channel in colour)
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def measure(patch: "Image") -> Ink | None:
    """None where there is no plain ground, or nothing on it."""
    area = patch.width * patch.height
    counted = cast("list[tuple[int, Colour]]", patch.getcolors(8192) or [])
    most, ground = max(counted, default=(0, (0, 0, 0)))
    if not area or most < _PLAIN_SHARE * area:
        return None
    inks = [(ratio(colour, ground), count, colour) for count, colour in counted]
    inks = sorted((ink for ink in inks if ink[0] > _FAINTEST), reverse=True)
    remaining = max(_CORE_SHARE * sum(count for _, count, _ in inks), 4)
    for _, count, colour in inks:
        remaining -= count
        if remaining <= 0:
            return Ink(colour, ground, _tallest_line(patch, ground))
    return None


def _tallest_line(patch: "Image", ground: Colour) -> int:
    from PIL import Image, ImageChops

    difference = ImageChops.difference(patch, Image.new("RGB", patch.size, ground)).convert("L")
    rows = difference.point(lambda level: 255 * (level > 8)).getprojection()[1]
    return max((len(list(run)) for inked, run in groupby(rows) if inked), default=0)
