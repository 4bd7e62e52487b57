"""One snapshot of what a device shows, the same for every platform.

Positions are in the units that gestures use: pixels on Android, points on iOS and CSS pixels of
the viewport on the web.
"""

from typing import NamedTuple

from msgspec import Struct

from vibetest.model.platforms import Platform
from vibetest.model.steps import Direction
from vibetest.model.targets import Role


class Point(NamedTuple):
    x: int
    y: int


class Rect(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        left, top, right, bottom = self
        return (right - left) * (bottom - top) if left < right and top < bottom else 0

    @property
    def centre(self) -> Point:
        return Point((self.left + self.right) // 2, (self.top + self.bottom) // 2)

    def holds(self, point: Point) -> bool:
        return self.left <= point.x < self.right and self.top <= point.y < self.bottom

    def clip(self, other: "Rect") -> "Rect":
        """The part shared with `other`; its area is 0 if there is none."""
        left, top, right, bottom = self
        return Rect(
            left if left > other.left else other.left,
            top if top > other.top else other.top,
            right if right < other.right else other.right,
            bottom if bottom < other.bottom else other.bottom,
        )


class Element(Struct, frozen=True, gc=False):
    index: int
    """Its place in `Screen.elements`, where parents come before their children."""
    parent: int | None
    role: Role
    rect: Rect
    text: str = ""
    """What is drawn. In a field or a picker this is its value, and never its hint."""
    label: str = ""
    """The accessible name."""
    hint: str = ""
    id: str = ""
    kind: str = ""
    """The platform's own class, type or tag."""
    handle: str = ""
    """How the device finds it again: an XPath on a phone, a node number on the web."""
    app: str = ""
    """The package or bundle that drew it, where the tree says."""
    layer: int = 0
    """Its window. Higher ones are drawn over lower ones."""
    visible: bool = True
    """False where the platform says that it isn't drawn. Geometry is judged apart from this."""
    enabled: bool = True
    clickable: bool = False
    checked: bool | None = None
    selected: bool = False
    focused: bool = False
    masked: bool = False
    scrolls: tuple[Direction, ...] = ()
    """The ways it may still scroll. Where the tree can't tell, all that it might."""
    options: tuple[str, ...] = ()
    """The choices of a native select."""
    covered_by: int | None = None
    """The element that takes a touch aimed at this one, where the platform can tell."""
    order: int = 0
    """Among its siblings, higher ones are drawn later. 0 where the tree doesn't say."""
    may_be_hint: bool = False
    """The tree doesn't tell hints from values, so this field's text could be either."""
    column: tuple[int, int] | None = None
    """The left and right edges of the table cell that it is in, where the platform can tell."""


class Screen(Struct, frozen=True, dict=True):
    """Its `__dict__` caches what has been worked out about it."""

    platform: Platform
    rect: Rect
    elements: tuple[Element, ...]
    app: str = ""
    """The package or bundle in front, where the tree says."""
    keyboard: Rect | None = None
    system_dialog: str | None = None
    """The words of a system dialog or a browser alert that is over the app."""
    busy: bool = False
    """The platform says that content is on its way, though no spinner need show."""
