"""The words around a name that say what kind of thing it is, and which of several."""

import re

from vibetest.language.names import Use, is_capitalised, is_prose, vague
from vibetest.language.parts import Part, Reading
from vibetest.language.refusals import Ambiguous, Misfit, Unclear
from vibetest.language.tokens import NUMBER, Token, quote, written
from vibetest.language.words import NUMBER_WORDS, guards, one_word
from vibetest.model.targets import Role, Side

LOOSE_ROLES = {Role.ITEM, Role.DIALOG, Role.GROUP, Role.IMAGE, Role.HEADING, Role.LIST}
"""People say these of things that a tree calls otherwise, so they seldom narrow a name."""
_ONE_OF_A_KIND = {Role.FIELD, Role.SWITCH, Role.CHECKBOX, Role.SLIDER, Role.PICKER, Role.SPINNER}
_FIGURE = re.compile(r"\W*\d[\d.,]*\W*")


def sides(meaning: str) -> tuple[Side, ...]:
    return tuple(map(Side, meaning.split()))


class Phrase:
    """One reading of a phrase by grammar/target.lark."""

    def __init__(self, text: str, words: list[Token], reading: Reading, use: Use) -> None:
        self.text, self.words, self.use = text, words, use
        self.rule, self.parts = reading.rule, reading.parts
        self.name = self.run("QUOTE") or self.run("NAME")
        self.quoted = "QUOTE" in self.parts
        self.article = self.parts["ARTICLE"][0].meaning if "ARTICLE" in self.parts else ""
        self.kinds: list[Part] = [*self.parts.get("NOUN", ()), *self.parts.get("ROLE", ())]

    def run(self, terminal: str) -> list[Token]:
        parts = self.parts.get(terminal)
        return self.words[parts[0].start : parts[0].end] if parts else []

    def role(self) -> tuple[Role | None, str]:
        if not self.kinds:
            return None, ""
        _, start, end, meaning = self.kinds[-1]
        words = self.words[start:end]
        if not self.quoted and self.rule in ("named", "role_first") and not self.is_role(words):
            raise Misfit
        if words[-1].key in ("box", "bar") and "ROLE" not in self.parts and not self.is_box():
            meaning = "any"
        return (None if meaning == "any" else Role(meaning)), written(self.text, words).lower()

    def is_box(self) -> bool:
        return self.use is Use.FIELD or bool(
            self.name and self.name[-1].key.strip('"') in guards().bars
        )

    def is_role(self, words: list[Token]) -> bool:
        """Whether words beside an unquoted name tell its kind, or are more of the name."""
        capital = is_capitalised(words[0])
        if "_CONTENT" in self.parts:
            return self.use is Use.SUBJECT and words[-1].text in guards().controls
        if self.rule == "role_first":
            if self.name[0].text == "I" and "ROLE" not in self.parts:
                return False
            if self.name[0].kind == NUMBER:
                return words[0].text == "button"
            if is_prose(self.name[0]):
                if words[0].text == "option":
                    return bool(self.article) and self.name[0].text in guards().verbs
                return words[0].text in guards().controls and (
                    words[0].text == "button" or not self.article
                )
            openers = ("screen", "page") if self.use.expected else ("text",)
            introduced = self.article or words[0].text in openers or "ROLE" in self.parts
            return not capital and bool(introduced)
        if self.tells_sort(words):
            return True
        if "ROLE" in self.parts:
            if self.article or words[-1].key in guards().controls:
                return True
            verb = len(self.name) == 1 and self.name[0].key in guards().verbs
            object_of_verb = verb and words[-1].key in ("row", "cell", "label")
            return not (capital or object_of_verb or words[-1].key == "options")
        if words[0].key in ("box", "boxes", "bar"):
            return self.is_box()
        if words[-1].key in ("screen", "page") and self.use is not Use.TOUCH:
            return not is_prose(self.name[0])
        if self.use is Use.SUBJECT and words[0].text in ("text", "value"):
            return bool(self.article)
        a_text = words[0].text == "text" and self.name[0].key not in guards().verbs
        introduced = self.article or self.use is Use.ANCHOR or (a_text and self.use is Use.TOUCH)
        notice = words[0].text == "message" and len(self.name) > 1 and is_capitalised(self.name[-1])
        shown = self.use.expected and (notice or words[-1].key in guards().shown_as)
        if not (introduced or shown):
            return False
        return not (capital or is_prose(self.name[0]) or self.name[0].kind == NUMBER)

    def tells_sort(self, words: list[Token]) -> bool:
        """`Books category` and `the weather card`, but not `Add category` or `the gift Card`."""
        guard, opener, noun = guards(), self.name[0], words[-1]
        if opener.key in guard.verbs or opener.key in guard.modifiers or opener.kind == NUMBER:
            return False
        return noun.key in guard.sorts or (self.article == "the" and noun.text in guard.holders)

    def ordinal(self) -> int | None:
        if "ORDINAL" in self.parts:
            if self.name and self.name[0].key == "name":
                raise Misfit
            if "NUMBER" in self.parts or (is_capitalised(self.run("ORDINAL")[0]) and self.name):
                raise Misfit
            return int(self.parts["ORDINAL"][0].meaning)
        if "NUMBER" not in self.parts:
            return None
        number = self.run("NUMBER")[0].text
        number = NUMBER_WORDS.get(number, number)
        if not (self.kinds or self.quoted) or not number.isdecimal() or not 0 < int(number) < 1e6:
            raise Misfit
        return int(number)

    def sides(self) -> tuple[Side, ...]:
        if "SIDE" not in self.parts:
            return ()
        if is_capitalised(self.run("_AT")[0]):
            raise Misfit
        return sides(self.parts["SIDE"][0].meaning)

    def check_descriptors(self) -> None:
        """`the error message "…"`: words before a quoted name may only say what sort it is."""
        guard, words = guards(), self.run("WORDS")
        for word in words:
            opens_line = word is self.words[0] and self.use.expected
            plain = word.text.islower() or opens_line or word.key in guard.overlays
            if word.inset or not plain or word.key in ("a", "an"):
                raise Misfit
            if word.key in guard.prepositions or word.key in guard.vague or word.key == "the":
                raise Misfit
            if word.key in guard.verbs and not self.kinds:
                raise Misfit
            if self.matters(word):
                advice = "Leave it out, or make it a step of its own."
                raise Unclear(f"“{word.text}” can't be followed here.", word.start, advice)
            if not word.key.replace("-", "").replace("'", "").isalpha():
                raise Misfit
        if self.use is Use.SEEN and self.is_labelled_by(words):
            label, text = written(self.text, words), quote(self.name[0].text)
            advice = f"Write `{label.capitalize()} should be {text}`, or `I should see {text}`."
            raise Ambiguous(f"“{label}” may be a label with this value.", words[0].start, advice)

    def is_labelled_by(self, words: list[Token]) -> bool:
        """`the sender "Ann"` and `the total "5"` ask for more than the text, anywhere."""
        if _FIGURE.fullmatch(self.name[0].text):
            return True
        last = [words[-1], *(self.words[kind.end - 1] for kind in self.kinds)]
        if last[-1].start > self.name[0].start:
            return False
        sorts = guards().notices | one_word("THING")
        return all(word.key not in sorts for word in last)

    def matters(self, word: Token) -> bool:
        """Whether a word says which thing is meant, or what state it is in."""
        guard, key = guards(), word.key
        done = key.endswith(("ed", "ly")) and key not in guard.idle_participles
        if (done or key in guard.looks or key in guard.states) and self.use is not Use.TOUCH:
            return True
        lists = (guard.changers, guard.qualifiers, guard.claims, guard.joints, NUMBER_WORDS)
        return any(key in one for one in lists)

    def check_nameless(self, role: Role | None, ordinal: int | None) -> None:
        first = self.words[self.kinds[0].start]
        if is_capitalised(first):
            raise Misfit
        if self.article == "a" and self.use is Use.TOUCH:
            raise vague(self.text, self.words)
        counted = self.words[self.kinds[0].end - 1].key.endswith("s") and self.use is Use.SUBJECT
        narrowed = ordinal or "ANCHOR" in self.parts or counted or self.use is Use.ANCHOR
        sole = role in _ONE_OF_A_KIND or (role is Role.LIST and not self.use.expected)
        if role is None or role is Role.TOAST or not (narrowed or sole):
            if role is None and not (self.article or ordinal) and not self.use.expected:
                raise Misfit
            raise vague(self.text, self.words)
        if not (self.article or narrowed or role is Role.FIELD) or first.key in ("box", "bar"):
            raise Misfit
