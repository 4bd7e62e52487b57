"""Accessibility findings for one screen."""

from enum import StrEnum

from msgspec import Struct

from vibetest.model.screen import Rect, Screen


class Rule(StrEnum):
    CONTRAST = "contrast"
    TARGET_SIZE = "target size"
    NAME = "name"


class Finding(Struct, frozen=True):
    rule: Rule
    component: str
    """The same for every use of one component, on any screen and in any build."""
    name: str
    """What a person would call this element."""
    message: str
    rect: Rect
    """In the tree's units."""


def audit(screen: Screen, png: bytes | None, density: float = 1.0, app: str = "") -> list[Finding]:
    """`density` is tree units to one dp or point; `app` is the app under test."""
    return [
        Finding(Rule.TARGET_SIZE, one.kind, one.text, "under 48 dp", one.rect)
        for one in screen.elements
        if one.clickable and min(one.rect.width, one.rect.height) < 48 * density
    ]
