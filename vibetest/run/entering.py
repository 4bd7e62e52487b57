"""Steps that put a value into a control. Each leaves something to be read back."""

import re
from collections.abc import Callable

from msgspec import structs

from vibetest.device.protocol import Action, Choose, EnterText, PasteText, StaleElement, Touch
from vibetest.language import other_meaning
from vibetest.model import steps
from vibetest.model.failures import Failed, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Screen
from vibetest.model.targets import Relation, Role, Target
from vibetest.run.context import Context, Done
from vibetest.run.reach import reach
from vibetest.run.readback import Entry
from vibetest.run.snapshot import Snapshot
from vibetest.run.touching import touch
from vibetest.screen import (
    Choice,
    Found,
    Purpose,
    Why,
    code_boxes,
    locate,
    reads_back,
    same_element,
)

_MOST_LOOKS_AGAIN = 3
_ANY_LIST = re.compile(r"(search )?(suggestions?|results|options|autocomplete)( list)?", re.I)


def type_text(run: Context, step: steps.Type) -> Done:
    secret = _is_secret(run, step.text)
    view, found = _set(run, step.target, Purpose.TYPE, lambda *at: _keys(step.text, secret, *at))
    boxes = _boxes(step.text, found.element, view.screen)
    for field, text in zip(
        boxes or [found.element], step.text if boxes else [step.text], strict=True
    ):
        _expect_text(run, None if boxes else step.target, field, text, hidden=secret)
    if view.screen.platform is not Platform.WEB:
        run.typed_on = view
    return Done((view,), found.rect)


def clear(run: Context, step: steps.Clear) -> Done:
    return type_text(run, steps.Type("", step.target))


def paste(run: Context, step: steps.Paste) -> Done:
    secret = _is_secret(run, step.text or "")
    view, found = _set(
        run, step.target, Purpose.TYPE, lambda field, _: [PasteText(field, step.text, secret)]
    )
    if step.text is not None and not found.element.text:
        _expect_text(run, step.target, found.element, step.text, hidden=secret)
    return Done((view,), found.rect)


def pick(run: Context, step: steps.Pick) -> Done:
    option = Target(step.option, quoted=True)
    if step.target is None:
        only = locate(None, run.watcher.settled().screen, Purpose.CHOOSE)
        if not (isinstance(only, Found) and _takes_a_value(only.element)):
            return touch(run, option)
    elif _is_a_nameless_list(run, step.target):
        return touch(run, option)
    within = Target(step.option, quoted=True, relation=Relation.IN, anchor=step.target)
    if step.target and _heads_its_choices(run.watcher.settled().screen, step.target, within):
        return touch(run, within)
    view, found = reach(run, step.target, Purpose.CHOOSE)
    if _takes_a_value(found.element):
        return _choose(run, step.target, step.option)
    if found.element.role is Role.LIST:
        return touch(run, within)
    run.act(Touch(found.point), view)
    opened = locate(None, run.watcher.settled().screen, Purpose.CHOOSE)
    if isinstance(opened, Found) and _takes_a_value(opened.element) and _is_new(opened, view):
        return _choose(run, None, step.option)
    menu, chosen = reach(run, option, Purpose.TOUCH, since=view)
    run.act(Touch(chosen.point), menu)
    choice = Choice(step, found.element, view.screen, chosen.element, menu.screen)
    name = str(step.target or "The picker")
    run.readback.entries.append(Entry(name, found.element, step.option, choice.read, run.step))
    return Done((menu,), chosen.rect)


def _is_a_nameless_list(run: Context, target: Target) -> bool:
    """`From the suggestions` says what the list is, and nothing on the screen is called that."""
    if target.quoted or target.anchor or not _ANY_LIST.fullmatch(target.name):
        return False
    found = locate(target, run.watcher.settled().screen, Purpose.CHOOSE)
    return not isinstance(found, Found) and found.why is Why.MISSING


def _heads_its_choices(screen: Screen, name: Target, choice: Target) -> bool:
    """It is the title of radio buttons or chips, and there is no picker to open."""
    picker = locate(name, screen, Purpose.CHOOSE)
    if isinstance(picker, Found) or picker.why is not Why.UNSUITABLE:
        return False
    found = locate(choice, screen, Purpose.TOUCH)
    return isinstance(found, Found) or found.why is not Why.MISSING


def set_value(run: Context, step: steps.SetValue) -> Done:
    _, found = reach(run, step.target, Purpose.CHOOSE)
    if found.element.role is Role.FIELD:
        return type_text(run, steps.Type(step.value, step.target))
    return pick(run, steps.Pick(step.value, step.target))


def toggle(run: Context, step: steps.Toggle) -> Done:
    view, found = _reach_switch(run, step)
    was = found.element.checked
    if was is None and step.on is not None:
        message = (
            f"The screen doesn't say whether {step.target} is on or off, so a tap could turn it "
            "the wrong way. Write Tap instead, or have the app expose its state."
        )
        raise Failed.of(FailureType.UNREADABLE_SCREEN, message)
    if was is not None and was == step.on:
        return Done((view,), found.rect, note=f"It was {_on_or_off(was)} already.")

    def read(screen: Screen) -> tuple[bool | None, str]:
        now = locate(step.target, screen, Purpose.TOGGLE)
        state = now.element.checked if isinstance(now, Found) else None
        return (None, "") if None in (state, was) else (state != was, _on_or_off(state))

    run.act(Touch(found.point), view)
    run.readback.entries.append(
        Entry(str(step.target), found.element, _on_or_off(not was), read, run.step)
    )
    return Done((view,), found.rect)


def _reach_switch(run: Context, step: steps.Toggle) -> tuple[Snapshot, Found]:
    try:
        return reach(run, step.target, Purpose.TOGGLE)
    except Failed as error:
        failure, advice = error.failure, other_meaning(step)
        if not advice or failure.type is not FailureType.ELEMENT_NOT_FOUND:
            raise
        raise Failed(structs.replace(failure, message=f"{failure.message} {advice}")) from None


def _set(
    run: Context,
    target: Target | None,
    purpose: Purpose,
    actions: Callable[[Element, Screen], list[Action]],
) -> tuple[Snapshot, Found]:
    """Act on a control by its handle. Only one that vanished untouched is looked for again."""
    for _ in range(_MOST_LOOKS_AGAIN):
        view, found = _shared(run, target, purpose) or reach(run, target, purpose)
        stale = view is run.typed_on
        first, *rest = actions(found.element, view.screen)
        try:
            run.act(first, view, expects_effect=False)
        except StaleElement:
            continue
        try:
            for action in rest:
                run.act(action, view, expects_effect=False)
        except StaleElement:
            break
        run.readback.drop(found.element, view.screen)
        run.watcher.before_is_exact = not stale
        return view, found
    message = f"{target or 'The field'} was replaced on the screen as it was being filled in."
    raise Failed.of(FailureType.INPUT_NOT_ACCEPTED, message)


def _shared(run: Context, target: Target | None, purpose: Purpose) -> tuple[Snapshot, Found] | None:
    """The field on the tree that the last typing step used, which saves two trees on a phone."""
    if run.typed_on is None or target is None or run.watcher.latest is not None:
        return None
    found = locate(target, run.typed_on.screen, purpose)
    return (run.typed_on, found) if isinstance(found, Found) else None


def _keys(text: str, secret: bool, field: Element, screen: Screen) -> list[Action]:
    if field.role is Role.PICKER:
        return [Choose(field, text)]
    if boxes := _boxes(text, field, screen):
        return [EnterText(box, key, secret) for box, key in zip(boxes, text, strict=True)]
    return [EnterText(field, text, secret)]


def _boxes(text: str, field: Element, screen: Screen) -> tuple[Element, ...]:
    boxes = code_boxes(field, screen)
    return boxes if 1 < len(text) == len(boxes) else ()


def _choose(run: Context, target: Target | None, value: str) -> Done:
    view, found = _set(run, target, Purpose.CHOOSE, lambda control, _: [Choose(control, value)])
    if found.element.options:
        _expect_text(run, None, found.element, value, hidden=False)
    return Done((view,), found.rect)


def _expect_text(
    run: Context, target: Target | None, field: Element, text: str, *, hidden: bool
) -> None:
    def read(screen: Screen) -> tuple[bool | None, str]:
        # By name where that works, so that text which reached another field is caught.
        named = target and locate(target, screen, Purpose.TYPE)
        now = named.element if isinstance(named, Found) else same_element(field, screen)
        if now is None:
            return None, ""
        return reads_back(text, now, run.settings.locale), "other text" if hidden else now.text

    name = str(target or "The field")
    if field.role is Role.FIELD:
        run.typed.add(text)
    run.readback.entries.append(
        Entry(name, field, "the secret" if hidden else text, read, run.step)
    )


def _takes_a_value(control: Element) -> bool:
    """Whether the device can set it outright, as against a menu that opens on a tap."""
    kind = control.kind.casefold()
    wheel = any(word in kind for word in ("picker", "input"))
    return (
        bool(control.options)
        or control.role is Role.SLIDER
        or (control.role is Role.PICKER and wheel)
    )


def _is_new(found: Found, earlier: Snapshot) -> bool:
    return same_element(found.element, earlier.screen) is None


def _is_secret(run: Context, text: str) -> bool:
    return run.reporter.secrets.mask(text) != text


def _on_or_off(state: bool | None) -> str:
    return "on" if state else "off"
