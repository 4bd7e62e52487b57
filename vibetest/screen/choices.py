"""Reading back an option that was tapped in a drop-down's menu."""

from msgspec import Struct, structs

from vibetest.model.screen import Element, Screen
from vibetest.model.steps import Pick
from vibetest.model.targets import Role
from vibetest.screen.fields import same_element
from vibetest.screen.locating import locate
from vibetest.screen.results import Found, Purpose
from vibetest.screen.tree import tree_of
from vibetest.screen.words import bare, has_words, name_form


class Choice(Struct, frozen=True):
    step: Pick
    control: Element
    closed: Screen
    option: Element
    menu: Screen

    def read(self, screen: Screen) -> tuple[bool | None, str]:
        """Whether the option was taken, or None if that can't be told; and what shows."""
        named = locate(self.step.target, screen, Purpose.CHOOSE)
        now = named.element if isinstance(named, Found) else same_element(self.control, screen)
        shown = self._words_on(now, screen) if now else {}
        said = " ".join(shown.values())
        option = self._still_offered(screen)
        if now and not (option and tree_of(screen).within(option, now)):
            wanted = self.step.option
            rivals = set() if bare(name_form(wanted)) in shown else shown.keys() & self._offered()
            if not rivals and has_words(f"{said} {now.label}", wanted):
                return True, said
            if option is None:
                return (False if rivals or self._is_as_it_was(now, screen) else None), said
        return (None, said) if option is None else (self._is_marked(option, screen), "an open menu")

    def _still_offered(self, screen: Screen) -> Element | None:
        """The option, if its menu has stayed open. Alone, it may be the control's new value."""
        offered = {_place(one) for one in self._came_up() if self._is_option(one)}
        left = [one for one in screen.elements if one.visible and _place(one) in offered]
        if len({one.rect.top for one in left}) < 2:
            return None
        return next((one for one in left if _place(one) == _place(self.option)), None)

    def _is_marked(self, option: Element, screen: Screen) -> bool | None:
        marks = _marks(option, screen)
        if marks or True in _marks(self.option, self.menu):
            return True in marks
        # A menu that waits for its Done may mark the option in a way that no tree shows.
        waits = any(one.role is Role.BUTTON and not self._is_option(one) for one in self._came_up())
        return False if _looks(screen) == _looks(self.menu) and not waits else None

    def _is_as_it_was(self, now: Element, screen: Screen) -> bool:
        """A picker shows its old value, and no chip with the option is drawn beside it."""
        shown = self._words_on(now, screen)
        echoed = any(has_words(one.text or one.label, self.step.option) for one in screen.elements)
        unchanged = bool(shown) and shown == self._words_on(self.control, self.closed)
        return now.role is Role.PICKER and unchanged and not echoed

    def _came_up(self) -> list[Element]:
        earlier = {one.rect for one in self.closed.elements}
        return [one for one in self.menu.elements if one.rect not in earlier]

    def _is_option(self, one: Element) -> bool:
        """It is drawn as the option is."""
        like = (self.option.kind, self.option.rect.left, self.option.rect.height)
        return (one.kind, one.rect.left, one.rect.height) == like

    def _offered(self) -> set[str]:
        options = filter(self._is_option, self._came_up())
        return {words for one in options for words in self._words_on(one, self.menu)}

    def _words_on(self, element: Element, screen: Screen) -> dict[str, str]:
        """Its texts by their plain form, less the control's name."""
        name = bare(name_form(self.step.target.name)) if self.step.target else ""
        parts = (element, *tree_of(screen).inside(element))
        texts = (one.text or one.label for one in parts if one.visible)
        return {form: text for text in texts if (form := bare(name_form(text))) not in ("", name)}


def _place(one: Element) -> tuple[object, ...]:
    return one.kind, one.role, one.rect.left, one.rect.top, one.text, one.label


def _marks(option: Element, screen: Screen) -> set[bool]:
    """What the option's row and its parts say of being chosen. Empty where they say nothing."""
    tree = tree_of(screen)
    row = tree.control_of(option) or option
    parts = [row, *tree.inside(row)]
    ticks = {one.checked for one in parts if one.checked is not None}
    return ticks or {True for one in parts if one.selected}


def _looks(screen: Screen) -> list[Element]:
    """All that a tap may change, less the focus, which any tap moves."""
    return [structs.replace(one, focused=False, handle="") for one in screen.elements]
