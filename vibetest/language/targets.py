"""A phrase such as `the second Delete button next to Milk` as a Target."""

from msgspec import Struct
from msgspec.structs import replace

from vibetest.language import grammar
from vibetest.language.names import Use, check_name, is_capitalised, is_prose, needs_quotes, vague
from vibetest.language.parts import Part, Reading
from vibetest.language.refusals import Misfit, Unclear
from vibetest.language.tokens import NUMBER, Token, lead_in, written
from vibetest.language.words import NUMBER_WORDS, guards, synonyms
from vibetest.model.targets import Relation, Role, Target

MOST_ANCHORS = 4
_ALWAYS_A_ROLE = {"button", "btn", "field", "textfield", "textbox", "checkbox", "icon", "dropdown"}
_LOOSE_ROLES = {Role.ITEM, Role.DIALOG, Role.GROUP, Role.IMAGE, Role.HEADING, Role.LIST}
"""People say these of things that a tree calls otherwise, so they seldom narrow a name."""
_ONE_OF_A_KIND = {Role.FIELD, Role.SWITCH, Role.CHECKBOX, Role.SLIDER, Role.PICKER, Role.SPINNER}
_PARTICLE_VERBS = {"sign", "log", "check", "opt", "zoom", "clock", "fill", "turn"}
_LANDMARKS = {"menu", "logo", "title", "header", "banner", "badge"}
_SHOWN_AS = {"text", "title", "heading", "header", "dialog", "popup", "modal", "alert", "section"}
_BARS = {"search", "url", "address", "comment", "message", "chat"}


class Named(Struct, frozen=True):
    target: Target
    name: list[Token]
    """The tokens of its name; none if it has only a role."""
    noun: str = ""
    """The role's word as written, in lower case."""
    article: str = ""
    kind: Role | None = None
    """The role that the word names, even where it doesn't narrow the target."""


def read_target(text: str, words: list[Token], use: Use, depth: int = 0) -> Named:
    if len(words) == 1 and words[0].inset:
        return Named(Target(_quoted_name(words[0]), quoted=True), words)
    readings = grammar.targets().read(words)
    refusal = None
    for reading in readings:
        try:
            named = _Phrase(text, words, reading, use, depth).named()
        except Misfit as misfit:
            refusal = refusal or (misfit if isinstance(misfit, Unclear) else None)
            continue
        if named.target.quoted or len(named.name) == len(words):
            return named
        return _with_longer(named, text, words, readings)
    raise refusal or vague(text, words)


def lengthened(target: Target, more: list[Target]) -> Target:
    """The target, with more readings that win if they are on the screen."""
    longer = sorted(dict.fromkeys((*target.longer, *more)), key=lambda one: -len(one.name))
    return replace(target, longer=tuple(longer))


def _quoted_name(token: Token) -> str:
    if not token.text.strip():
        raise Unclear("There is no name between these quotes.", token.start, "Write one.")
    return token.text


def _with_longer(named: Named, text: str, words: list[Token], readings: list[Reading]) -> Named:
    target, more = named.target, []
    for reading in readings:
        if reading.rule != "named":
            continue
        _, start, end, _ = reading.parts["NAME"][0]
        name = words[start:end]
        wider = not named.name or (name[0].start <= named.name[0].start and named.name[-1] in name)
        if not wider or len(name) <= len(named.name) or any(word.inset for word in name):
            continue
        reading_of = Target(
            written(text, name),
            role=target.role if "ROLE" in reading.parts or "NOUN" in reading.parts else None,
            ordinal=target.ordinal if reading.parts.keys() & {"ORDINAL", "NUMBER"} else None,
        )
        if "ANCHOR" not in reading.parts:
            more.append(reading_of)
        elif target.anchor:
            more.append(replace(reading_of, relation=target.relation, anchor=target.anchor))
    return replace(named, target=lengthened(target, more))


class _Phrase:
    """One reading of a phrase, on its way to being a target or a refusal."""

    def __init__(
        self, text: str, words: list[Token], reading: Reading, use: Use, depth: int
    ) -> None:
        self.text, self.words, self.use, self.depth = text, words, use, depth
        self.rule, self.parts = reading.rule, reading.parts
        self.name = self.run("QUOTE") or self.run("NAME")
        self.quoted = "QUOTE" in self.parts
        self.article = self.parts["ARTICLE"][0].meaning if "ARTICLE" in self.parts else ""
        self.kinds: list[Part] = [*self.parts.get("NOUN", ()), *self.parts.get("ROLE", ())]

    def run(self, terminal: str) -> list[Token]:
        parts = self.parts.get(terminal)
        return self.words[parts[0].start : parts[0].end] if parts else []

    def named(self) -> Named:
        self.check_article()
        if len(self.parts) == 1 and self.rule == "named":
            return self.plain()
        role, noun = self.role()
        ordinal = self.ordinal()
        if "WORDS" in self.parts:
            self.check_descriptors()
        if self.rule == "role_only":
            self.check_nameless(role, ordinal)
        elif not self.quoted:
            self.check_unquoted(ordinal)
        relation, anchor = self.near() if "ANCHOR" in self.parts else (None, None)
        kind = role
        if self.name and role in _LOOSE_ROLES and self.use is not Use.ANCHOR and not ordinal:
            role = None
        name = _quoted_name(self.name[0]) if self.quoted else self.bare_name()
        by_id = self.rule == "identified"
        target = Target(name, by_id, self.quoted or by_id, role, ordinal, relation, anchor)
        return Named(target, self.name, noun, self.article, kind)

    def plain(self) -> Named:
        check_name(self.text, self.name, self.use)
        if len(self.name) == 1 and self.name[0].text in _ALWAYS_A_ROLE:
            raise vague(self.text, self.name)
        return Named(Target(self.bare_name()), self.name)

    def bare_name(self) -> str:
        return written(self.text, self.name) if self.name else ""

    def check_article(self) -> None:
        """`Tap The App`: in mid-sentence, a capital makes the article part of the name."""
        first = self.words[0]
        if first.text not in ("The", "A", "An") or self.quoted or len(self.words) == 1:
            return
        opens_line = lead_in(self.text)[0] == first.start or self.text[: first.start].endswith(". ")
        if opens_line != bool(self.article):
            raise Misfit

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
        return self.use is Use.FIELD or bool(self.name and self.name[-1].key.strip('"') in _BARS)

    def is_role(self, words: list[Token]) -> bool:
        """Whether words beside an unquoted name tell its kind, or are more of the name."""
        capital = is_capitalised(words[0])
        if self.rule == "role_first":
            if self.name[0].kind == NUMBER:
                return words[0].text == "button"
            if is_prose(self.name[0]):
                return words[0].text in _ALWAYS_A_ROLE and not self.article
            return not capital and bool(self.article or "ROLE" in self.parts)
        if "ROLE" in self.parts:
            if self.article or words[-1].key in _ALWAYS_A_ROLE:
                return True
            verb = len(self.name) == 1 and self.name[0].key in guards().verbs
            object_of_verb = verb and words[-1].key in ("row", "cell", "label")
            return not (capital or object_of_verb or words[-1].key == "options")
        if words[0].key in ("box", "boxes", "bar"):
            return self.is_box()
        if words[-1].key in ("screen", "page") and self.use is not Use.TOUCH:
            return not is_prose(self.name[0])
        introduced = self.article or self.use is Use.ANCHOR
        if not introduced and not (self.use.expected and words[-1].key in _SHOWN_AS):
            return False
        return not (capital or is_prose(self.name[0]) or self.name[0].kind == NUMBER)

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

    def check_descriptors(self) -> None:
        """`the error message "…"`: words before a quoted name may only say what sort it is."""
        guard, words = guards(), self.run("WORDS")
        for word in words:
            opens_line = word is self.words[0] and self.use.expected
            if word.inset or not (word.text.islower() or opens_line) or word.key in ("a", "an"):
                raise Misfit
            if word.key in guard.prepositions or word.key in guard.vague or word.key == "the":
                raise Misfit
            if word.key in guard.verbs and not self.kinds:
                raise Misfit
            looks = word.key in guard.looks and self.use is not Use.TOUCH
            matters = looks or word.key in guard.changers | guard.qualifiers | guard.claims
            if matters or word.key in guard.joints or word.key in NUMBER_WORDS:
                advice = "Leave it out, or make it a step of its own."
                raise Unclear(f"“{word.text}” can't be followed here.", word.start, advice)
            if not word.key.replace("-", "").replace("'", "").isalpha():
                raise Misfit

    def check_nameless(self, role: Role | None, ordinal: int | None) -> None:
        first = self.words[self.kinds[0].start]
        if is_capitalised(first):
            raise Misfit
        counted = self.words[self.kinds[0].end - 1].key.endswith("s") and self.use is Use.SUBJECT
        narrowed = ordinal or "ANCHOR" in self.parts or counted or self.use is Use.ANCHOR
        sole = role in _ONE_OF_A_KIND or (role is Role.LIST and not self.use.expected)
        if role is None or role is Role.TOAST or not (narrowed or sole):
            if role is None and not (self.article or ordinal) and not self.use.expected:
                raise Misfit
            raise vague(self.text, self.words)
        if not (self.article or narrowed or role is Role.FIELD) or first.key in ("box", "bar"):
            raise Misfit

    def check_unquoted(self, ordinal: int | None) -> None:
        if self.rule == "identified":
            if len(self.name) > 1 or self.name[0].inset or is_capitalised(self.run("_WITH_ID")[0]):
                raise Misfit
            return
        if self.rule == "labelled" and (not self.kinds or is_prose(self.name[0])):
            raise Misfit
        if self.rule == "labelled" and is_capitalised(self.words[0]):
            raise Misfit
        has_role = "ROLE" in self.parts or bool(self.kinds and not is_prose(self.name[0]))
        self.check_not_generic()
        plural = has_role and self.words[self.kinds[-1].end - 1].key.endswith("s")
        sure = (has_role and not plural) or self.use is Use.FIELD
        check_name(self.text, self.name, self.use, has_role=sure)
        described = is_prose(self.name[0]) and not has_role
        if self.article == "a" and not (self.use.expected and has_role):
            raise vague(self.text, self.words)
        if described and (self.use.expected or (ordinal and self.use is Use.TOUCH)):
            raise vague(self.text, self.words)

    def check_not_generic(self) -> None:
        """`the message` and `the 2nd option` say only what sort of thing is meant."""
        known, words = synonyms(), [(word.text,) for word in self.name]
        if self.use is Use.TOUCH and not self.kinds and words[-1][0] not in _LANDMARKS:
            sort = words[-1] in known["NOUN"] or words[-1] in known["ROLE"]
            if sort and all(word in known["ORDINAL"] for word in words[:-1]):
                raise vague(self.text, self.words)
        elif len(words) == 1 and words[0] in known["ORDINAL"]:
            raise Misfit

    def near(self) -> tuple[Relation, Target]:
        meaning, words = self.parts["RELATION"][0].meaning, self.run("ANCHOR")
        if is_capitalised(self.run("RELATION")[0]) or words[0].key in guards().prepositions:
            raise Misfit
        if self.depth >= MOST_ANCHORS:
            why = f"A target can be placed by at most {MOST_ANCHORS} others."
            raise needs_quotes(self.text, self.words, why)
        anchor = read_target(self.text, words, Use.ANCHOR, self.depth + 1)
        bare = not (anchor.article or anchor.noun or anchor.target.quoted)
        open_ended = not (self.quoted or self.kinds)
        if open_ended and meaning in ("in", "of") and self.name[-1].key in _PARTICLE_VERBS:
            raise Misfit
        if open_ended and bare and (meaning == "of" or is_prose(words[0]) or self.use.expected):
            raise Misfit
        if open_ended and anchor.noun and not (anchor.article or anchor.target.quoted):
            if self.article or anchor.kind not in _LOOSE_ROLES:
                raise Misfit
        if words[0].kind == NUMBER and (words[-1].key,) in synonyms()["UNIT"]:
            raise Misfit
        if meaning != "of":
            return Relation(meaning), anchor.target
        if not anchor.name or is_prose(anchor.name[0]) or (open_ended and anchor.article):
            raise Misfit
        holds = anchor.target.role in _LOOSE_ROLES
        return Relation.IN if holds else Relation.NEXT_TO, anchor.target
