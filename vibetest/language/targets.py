"""A phrase such as `the second Delete button next to Milk` as a Target."""

from msgspec import Struct
from msgspec.structs import replace

from vibetest.language import grammar
from vibetest.language.names import Use, check_name, is_capitalised, is_prose, needs_quotes, vague
from vibetest.language.parts import Reading
from vibetest.language.phrase import LOOSE_ROLES, Phrase
from vibetest.language.refusals import Misfit, Unclear
from vibetest.language.tokens import NUMBER, Token, lead_in, written
from vibetest.language.words import guards, is_a_kind, one_word, sorts_of_thing
from vibetest.model.targets import Relation, Role, Target

MOST_ANCHORS = 4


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
            named = _named(Phrase(text, words, reading, use), depth)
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


def narrowed(target: Target, relation: Relation, anchor: Target) -> Target:
    """The target, in each of its readings, kept to what stands so to the anchor."""
    if target.anchor:
        raise Misfit
    longer = tuple(narrowed(one, relation, anchor) for one in target.longer)
    return replace(target, relation=relation, anchor=anchor, longer=longer)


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
            sides=target.sides if "SIDE" in reading.parts else (),
        )
        if "ANCHOR" not in reading.parts:
            more.append(reading_of)
        elif target.anchor:
            more.append(replace(reading_of, relation=target.relation, anchor=target.anchor))
    return replace(named, target=lengthened(target, more))


def _named(phrase: Phrase, depth: int) -> Named:
    _check_article(phrase)
    if len(phrase.parts) == 1 and phrase.rule == "named":
        return _plain(phrase)
    role, noun = phrase.role()
    ordinal = phrase.ordinal()
    if "WORDS" in phrase.parts:
        phrase.check_descriptors()
    if phrase.rule == "role_only":
        phrase.check_nameless(role, ordinal)
    elif not phrase.quoted:
        _check_unquoted(phrase, ordinal)
    relation, anchor = _near(phrase, depth) if "ANCHOR" in phrase.parts else (None, None)
    kind = role
    if phrase.name and phrase.use is Use.SEEN and (shown := shown_as(noun)):
        role = shown
    elif phrase.name and role in LOOSE_ROLES and phrase.use is not Use.ANCHOR and not ordinal:
        role = None
    name = _quoted_name(phrase.name[0]) if phrase.quoted else _bare_name(phrase)
    by_id = phrase.rule == "identified"
    quoted, sides = phrase.quoted or by_id, phrase.sides()
    target = Target(name, by_id, quoted, role, ordinal, relation, anchor, sides=sides)
    return Named(target, phrase.name, noun, phrase.article, kind)


def shown_as(noun: str) -> Role | None:
    """Seeing the Settings screen, or a Delete dialog, takes more than the button that opens it."""
    if noun in guards().titles:
        return Role.HEADING
    return Role.DIALOG if noun in guards().modals else None


def _plain(phrase: Phrase) -> Named:
    check_name(phrase.text, phrase.name, phrase.use)
    if len(phrase.name) == 1 and phrase.name[0].text in guards().controls:
        raise vague(phrase.text, phrase.name)
    return Named(Target(_bare_name(phrase)), phrase.name)


def _bare_name(phrase: Phrase) -> str:
    return written(phrase.text, phrase.name) if phrase.name else ""


def _check_article(phrase: Phrase) -> None:
    """`Tap The App`: in mid-sentence, a capital makes the article part of the name."""
    first = phrase.words[0]
    if first.text not in ("The", "A", "An") or phrase.quoted or len(phrase.words) == 1:
        return
    opens_line = lead_in(phrase.text)[0] == first.start or phrase.text[: first.start].endswith(". ")
    in_title_case = phrase.text[: first.start].endswith(" On ")
    if (opens_line or in_title_case) != bool(phrase.article):
        raise Misfit


def _check_unquoted(phrase: Phrase, ordinal: int | None) -> None:
    if phrase.rule == "identified":
        if (
            len(phrase.name) > 1
            or phrase.name[0].inset
            or is_capitalised(phrase.run("_WITH_ID")[0])
        ):
            raise Misfit
        return
    if phrase.rule == "labelled" and (not phrase.kinds or is_prose(phrase.name[0])):
        raise Misfit
    if phrase.rule == "labelled" and is_capitalised(phrase.words[0]):
        raise Misfit
    _check_not_generic(phrase)
    guard, first, use = guards(), phrase.name[0], phrase.use
    kind = phrase.kinds[-1] if phrase.kinds else None
    noun = phrase.words[kind.end - 1].key if kind else ""
    field = kind is not None and kind.meaning == Role.FIELD
    told = "ROLE" in phrase.parts or field or noun == "section"
    has_role = kind is not None and (told or not is_prose(first))
    plural = has_role and noun.endswith("s")
    if first.kind == NUMBER and (plural or (has_role and use.expected and noun != "button")):
        raise Misfit
    check_name(
        phrase.text, phrase.name, use, has_role=(has_role and not plural) or use is Use.FIELD
    )
    labelled = has_role and (field or noun in guard.controls or not is_prose(first))
    if phrase.article == "a" and not (use.expected and labelled):
        raise vague(phrase.text, phrase.words)
    if is_prose(first) and _describes(phrase, has_role=has_role, placed=bool(ordinal)):
        raise vague(phrase.text, phrase.words)


def _describes(phrase: Phrase, *, has_role: bool, placed: bool) -> bool:
    """Whether a name in lower case only points: `the same button`, `the case for the visit`."""
    guard, words = guards(), [word.text for word in phrase.name]
    if phrase.kinds and words[0] in guard.unnaming and words[1:] in ([], ["text"]):
        return True
    if words == ["no"] and phrase.use.expected:
        return True
    if has_role:
        kind = phrase.kinds[-1]
        return kind.meaning == "any" and phrase.words[kind.end - 1].key.endswith("s")
    runs_on = words[0] not in guard.verbs and not guard.prepositions.isdisjoint(words)
    earlier = words[0].endswith("ed") and words[-1] in sorts_of_thing()  # the searched person
    return (
        phrase.use.expected
        or bool(phrase.article and (runs_on or earlier))
        or (placed and phrase.use is Use.TOUCH)
    )


def _check_not_generic(phrase: Phrase) -> None:
    """`the message` and `the 2nd option` say only what sort of thing is meant."""
    *lead, last = (word.text for word in phrase.name)
    if phrase.use is Use.TOUCH and not phrase.kinds and last not in guards().landmarks:
        if is_a_kind(last) and one_word("ORDINAL").issuperset(lead):
            raise vague(phrase.text, phrase.words)
    elif not lead and last in one_word("ORDINAL"):
        raise Misfit


def _near(phrase: Phrase, depth: int) -> tuple[Relation, Target]:
    """`next to Milk`. After a bare name, `in`, `of` and the like are as often more of the name."""
    meaning, words = phrase.parts["RELATION"][0].meaning, phrase.run("ANCHOR")
    if is_capitalised(phrase.run("RELATION")[0]) or words[0].key in guards().prepositions:
        raise Misfit
    if depth >= MOST_ANCHORS:
        why = f"A target can be placed by at most {MOST_ANCHORS} others."
        raise needs_quotes(phrase.text, phrase.words, why)
    anchor = read_target(phrase.text, words, Use.ANCHOR, depth + 1)
    bare = not (anchor.article or anchor.noun or anchor.target.quoted)
    open_ended = not (phrase.quoted or phrase.kinds)
    if open_ended and meaning in ("in", "of") and phrase.name[-1].key in guards().particle_verbs:
        raise Misfit
    in_a_text = phrase.use.expected and phrase.run("RELATION")[0].key not in (
        "next",
        "below",
        "above",
    )
    if open_ended and bare and (meaning == "of" or is_prose(words[0]) or in_a_text):
        raise Misfit
    shares_role = anchor.noun and not (anchor.article or anchor.target.quoted)
    own_noun = anchor.kind in LOOSE_ROLES or (anchor.kind is None and meaning not in ("in", "of"))
    if open_ended and shares_role and (phrase.article or not own_noun):
        raise Misfit
    if words[-1].text in one_word("UNIT") and not words[-1].inset:
        raise Misfit
    if open_ended and meaning == "of" and phrase.name[-1].text in guards().places:
        raise vague(phrase.text, phrase.words)
    if meaning != "of":
        return Relation(meaning), anchor.target
    if (
        not anchor.name
        or (phrase.use.expected and not phrase.name)
        or is_prose(anchor.name[0])
        or (open_ended and anchor.article and not anchor.target.quoted)
    ):
        raise Misfit
    holds = anchor.target.role in LOOSE_ROLES
    return Relation.IN if holds else Relation.NEXT_TO, anchor.target
