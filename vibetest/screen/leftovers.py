"""Words that a step typed, and that a tap left in their field, don't show that it worked."""

from collections.abc import Collection, Sequence

from msgspec import structs

from vibetest.model.checks import Check, Count, InOrder, See
from vibetest.model.screen import Screen
from vibetest.model.targets import Role
from vibetest.screen.words import has_words


def sought(check: Check) -> list[str]:
    """The words that a check looks for anywhere, as against a named thing's value or state."""
    if isinstance(check, InOrder):
        return [target.name for target in check.targets if target.name]
    return [check.target.name] if isinstance(check, See | Count) and check.target.name else []


def without_leftovers(
    check: Check, screens: Sequence[Screen], tapped_on: Screen, typed: Collection[str]
) -> list[Screen]:
    """The screens without what the fields held at the tap. Empty unless the check seeks that."""
    if check.negated or not any(has_words(text, name) for text in typed for name in sought(check)):
        return []
    fields = [one for one in tapped_on.elements if one.role is Role.FIELD and one.visible]
    left = {one.text for one in fields if not one.masked}
    return [_emptied(screen, left) for screen in screens]


def _emptied(screen: Screen, texts: set[str]) -> Screen:
    elements = (
        structs.replace(one, text="") if one.role is Role.FIELD and one.text in texts else one
        for one in screen.elements
    )
    return structs.replace(screen, elements=tuple(elements))
