"""Reading back an option that was tapped in a drop-down's menu."""

from msgspec import Struct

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
        """Whether the control shows the option, or None if it shows no value; and what it shows."""
        named = locate(self.step.target, screen, Purpose.CHOOSE)
        now = named.element if isinstance(named, Found) else same_element(self.control, screen)
        if now is None:
            return None, ""
        shown, wanted = self._words_on(now, screen), self.step.option
        rivals = set() if bare(name_form(wanted)) in shown else shown.keys() & self._offered()
        said = " ".join(shown.values())
        if not rivals and has_words(f"{said} {now.label}", wanted):
            return True, said
        # A menu that stays open may wait for a Done, and chips may be drawn beside the control.
        echoes = [one for one in screen.elements if has_words(one.text or one.label, wanted)]
        if any(one.visible and one.rect.clip(self.option.rect).area for one in echoes) and not any(
            tree_of(screen).within(one, now) for one in echoes
        ):
            return None, said
        is_as_it_was = shown and shown == self._words_on(self.control, self.closed)
        ignored = rivals or (now.role is Role.PICKER and is_as_it_was and not echoes)
        return (False if ignored else None), said

    def _offered(self) -> set[str]:
        """The words of all that came up with the option and is drawn as it is."""
        earlier = {one.rect for one in self.closed.elements}
        like = (self.option.kind, self.option.rect.left, self.option.rect.height)
        return {
            words
            for one in self.menu.elements
            if (one.kind, one.rect.left, one.rect.height) == like and one.rect not in earlier
            for words in self._words_on(one, self.menu)
        }

    def _words_on(self, element: Element, screen: Screen) -> dict[str, str]:
        """Its texts by their plain form, less the control's name."""
        name = bare(name_form(self.step.target.name)) if self.step.target else ""
        parts = (element, *tree_of(screen).inside(element))
        texts = (one.text or one.label for one in parts if one.visible)
        return {form: text for text in texts if (form := bare(name_form(text))) not in ("", name)}
