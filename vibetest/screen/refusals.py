"""Saying what was looked for, why it can't be used, and what is nearest."""

from vibetest.model.failures import Failure, FailureType
from vibetest.model.screen import Element
from vibetest.model.targets import Target
from vibetest.model.values import plain
from vibetest.screen.geometry import reading_order
from vibetest.screen.results import Refusal, Why
from vibetest.screen.sight import shows, sight
from vibetest.screen.tree import Tree
from vibetest.screen.words import bare, name_form, parts_of

_TYPES = {
    Why.MISSING: FailureType.ELEMENT_NOT_FOUND,
    Why.UNSUITABLE: FailureType.ELEMENT_NOT_FOUND,
    Why.OFF_SCREEN: FailureType.SCROLL_ELEMENT_NOT_FOUND,
    Why.AMBIGUOUS: FailureType.AMBIGUOUS_TARGET,
    Why.COVERED: FailureType.BLOCKER_ENCOUNTERED,
    Why.KEYBOARD: FailureType.BLOCKER_ENCOUNTERED,
    Why.DISABLED: FailureType.ELEMENT_DISABLED,
    Why.SYSTEM_DIALOG: FailureType.SYSTEM_DIALOG,
}
_MOST_SUGGESTIONS = 5
_MOST_CANDIDATES = 8


def refuse(why: Why, message: str, suggestions: tuple[str, ...] = ()) -> Refusal:
    return Refusal(why, Failure(_TYPES[why], sentence(message), "", why.value, suggestions))


def sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def called(target: Target) -> str:
    return str(target) if target.name or target.ordinal else f"the {target}"


def short(text: str, most: int = 60) -> str:
    text = plain(text)
    return text if len(text) <= most else f"{text[: most - 1]}…"


def describe(tree: Tree, element: Element) -> str:
    """An element as a message names it, by its own words or the first inside it."""
    if element.kind == "system bar":
        return "a system bar"
    for one in (element, *tree.inside(element)):
        if words := one.text or one.label or one.hint:
            return f'"{short(words)}"'
    return f'id "{short_id(element)}"' if element.id else f"an unnamed {element.role}"


def short_id(element: Element) -> str:
    return element.id.rpartition(":id/")[2]


def missing(tree: Tree, target: Target) -> Refusal:
    dialog = tree.screen.system_dialog
    if dialog is not None:
        message = f'{called(target)} can\'t be seen past a system dialog: "{short(dialog, 120)}".'
        return refuse(Why.SYSTEM_DIALOG, message, nearest_names(tree, target))
    message = f"{called(target)} is not on the screen."
    return refuse(Why.MISSING, message, nearest_names(tree, target))


def ambiguous(tree: Tree, target: Target, elements: list[Element]) -> Refusal:
    listed = reading_order(elements, lambda one: one.rect)[:_MOST_CANDIDATES]
    message = (
        f"{called(target)} could be any of {len(elements)} things. "
        'Narrow it with a role, "the first", "next to", "below", "above" or "in".'
    )
    return refuse(Why.AMBIGUOUS, message, tuple(_candidate(tree, one) for one in listed))


def _candidate(tree: Tree, element: Element) -> str:
    role, (x, y) = tree.role_of(tree.control_of(element) or element), element.rect.centre
    return f"{describe(tree, element)} ({role} at {x}, {y})"


def out_of_sight(tree: Tree, target: Target, element: Element) -> Refusal | None:
    seen = sight(tree, element)
    if seen.why is None:
        return None
    reason = seen.why.value
    if seen.why is Why.COVERED:
        reason = f"covered by {_cover(tree, seen.cover)}" if seen.cover else "hidden"
    elif seen.why is Why.SYSTEM_DIALOG:
        reason += f': "{short(tree.screen.system_dialog or "", 120)}"'
    failure = refuse(seen.why, f"{called(target)} is {reason}.").failure
    return Refusal(seen.why, failure, seen.direction, seen.container)


def _cover(tree: Tree, cover: Element) -> str:
    """A backdrop has no words of its own, so it goes by those of what it sets off."""
    wordless = not any(one.text or one.label for one in (cover, *tree.inside(cover)))
    later = (one for one in tree.worded if one.index > cover.index and shows(tree, one))
    fills = 2 * cover.rect.area > tree.screen.rect.area
    return describe(tree, next(later, cover) if wordless and fills else cover)


def nearest_names(tree: Tree, target: Target) -> tuple[str, ...]:
    """Names to suggest. They are never used in the target's place."""
    if not target.name:
        return ()
    from rapidfuzz import fuzz, process

    ids = {short_id(one) for one in tree.elements if one.id and one.visible}
    names = sorted(ids) if target.by_id else _names(tree)
    by_form = {name_form(name): name for name in reversed(names)}
    wanted = name_form(target.name)
    close = process.extract(wanted, list(by_form), scorer=fuzz.ratio, score_cutoff=60, limit=4)
    within = [form for form in by_form if wanted in form or (len(form) > 3 and form in wanted)]
    forms = dict.fromkeys([*(form for form, *_ in close), *sorted(within, key=len)])
    as_id = [f'id "{target.name}"'] if target.name in ids and not target.by_id else []
    return tuple([*as_id, *(by_form[form] for form in forms)][:_MOST_SUGGESTIONS])


def _names(tree: Tree) -> list[str]:
    names = []
    for words in dict.fromkeys(
        words
        for one in tree.worded
        if one.visible
        for words in ("" if one.masked else one.text, one.label, one.hint)
    ):
        if words.isascii() and words.replace(" ", "").isalnum():
            names.append(words.strip())
        elif words:
            parts = [part for part, _ in parts_of(words[:500], merged=True)]
            names += [plain(words), *parts, *map(bare, parts)]
    return [name for name in names if 0 < len(name) <= 100]
