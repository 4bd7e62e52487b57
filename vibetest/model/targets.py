"""How a step names something on the screen."""

from enum import StrEnum

from msgspec import Struct


class Role(StrEnum):
    """What an element is to a person. Steps use the same words to narrow a target."""

    BUTTON = "button"
    LINK = "link"
    TAB = "tab"
    FIELD = "field"
    SWITCH = "switch"
    CHECKBOX = "checkbox"
    RADIO = "radio button"
    PICKER = "picker"
    SLIDER = "slider"
    TEXT = "text"
    HEADING = "heading"
    IMAGE = "image"
    ITEM = "item"
    LIST = "list"
    DIALOG = "dialog"
    TOAST = "toast"
    SPINNER = "spinner"
    GROUP = "group"


class Relation(StrEnum):
    NEXT_TO = "next to"
    BELOW = "below"
    ABOVE = "above"
    IN = "in"


class Side(StrEnum):
    TOP = "top"
    BOTTOM = "bottom"
    LEFT = "left"
    RIGHT = "right"


class Target(Struct, frozen=True):
    name: str = ""
    """Literal text. Empty when only a role was given: `the text field`."""
    by_id: bool = False
    quoted: bool = False
    role: Role | None = None
    ordinal: int | None = None
    """Counted from 1 in reading order; -1 is the last."""
    relation: Relation | None = None
    anchor: "Target | None" = None
    longer: "tuple[Target, ...]" = ()
    """Readings that keep more of an unquoted phrase as the name, longest first.

    `Sign in to continue` has the name `Sign in`, and the whole phrase here. The first of these
    that is on the screen wins.
    """
    sides: tuple[Side, ...] = ()
    """The halves of the screen that it must lie in: `at the top right`."""

    def __str__(self) -> str:
        name = f'{"id " if self.by_id else ""}"{self.name}"' if self.name else ""
        position = {None: "", -1: "the last"}.get(self.ordinal, f"number {self.ordinal} of")
        near = f"{self.relation} {self.anchor}" if self.anchor else ""
        side = f"at the {' '.join(self.sides)}" if self.sides else ""
        return " ".join(filter(None, (position, name, self.role, near, side)))
