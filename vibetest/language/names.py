"""Whether unquoted words can be taken as a name, or only describe or run on."""

import re
from enum import Enum, auto

from vibetest.language.refusals import Unclear
from vibetest.language.tokens import NUMBER, Token, lead_in, quote, written
from vibetest.language.words import guards, verb_forms

_MOST_WORDS = 8
_MOST_PLAIN_WORDS = 5
_MOST_LOWER_CASE_WORDS = 4
_MARKS = frozenset(",;>.")
_ENDS_A_NAME = frozenset({"popup", "dialog", "tab", "option", "row", "screen", "header", "item"})
_PLACING = frozenset({"in", "on", "from", "inside"})
_PLACES = frozenset(
    {"menu", "header", "footer", "toolbar", "sidebar", "input", "field", "dropdown"}
)
_NEVER_INSIDE = frozenset({"button", "btn", "shows", "says", "associated"})
_DANGLING = frozenset({"in", "from", "of", "into", "at"})
_OVER_OR_UNDER = frozenset({"above", "below", "under", "beneath", "beside", "near", "behind"})
_INNER = str.maketrans("", "", "-'’")
REPEAT = re.compile(r"\d+[x×]|[x×]\d+")
_DASHES = frozenset("-–—")
_OBJECTS = frozenset({"a", "an", "all", "me", "my", "your"})
"""After a verb, these make a label: add a note, delete all."""
_POINTERS = frozenset({"that", "those", "there"})
_CHOICES = frozenset({"or", "/", "before", "after", "times"})


class Use(Enum):
    """What a step wants its target for."""

    TOUCH = auto()
    FIELD = auto()
    SUBJECT = auto()
    """Something whose value or state is read."""
    SEEN = auto()
    ABSENT = auto()
    ANCHOR = auto()

    @property
    def expected(self) -> bool:
        return self is Use.SEEN or self is Use.ABSENT


def is_prose(token: Token) -> bool:
    """A plain word in lower case, as opposed to `Save`, `save_button` or `保存`."""
    return not token.inset and token.text.islower() and token.text.translate(_INNER).isalpha()


def is_capitalised(token: Token) -> bool:
    return not token.inset and token.text[0].isupper()


def is_third_person(word: Token) -> bool:
    """`Closes`, `dismisses`."""
    verbs = guards().verbs
    return word.key.endswith("s") and (word.key[:-1] in verbs or word.key[:-2] in verbs)


def needs_quotes(text: str, words: list[Token], why: str, at: Token | None = None) -> Unclear:
    advice = f"If it is the text on the screen, put it in quotes: {quote(written(text, words))}."
    return Unclear(why, (at or words[0]).start, advice)


def vague(text: str, words: list[Token]) -> Unclear:
    return Unclear(
        f"“{written(text, words)}” describes something without naming it.",
        words[0].start,
        "Write its words as the screen shows them, in quotes; for an icon, its accessible name.",
    )


def check_name(text: str, words: list[Token], use: Use, *, has_role: bool = False) -> None:
    for index, word in enumerate(words):
        if word.inset or word.text == "And" or not (word.text.istitle() and word.text.isalpha()):
            _check_word(text, words, index, use, has_role)
    count = len(words)
    if count > _MOST_PLAIN_WORDS and (
        count > _MOST_WORDS or sum(map(is_prose, words)) > _MOST_PLAIN_WORDS
    ):
        raise needs_quotes(text, words, "This is too long for a name without quotes.")
    if not is_capitalised(words[0]):
        if is_prose(words[0]) or (count > 2 and written(text, words).islower()):
            _check_description(text, words, use, has_role)
        if _only_introduces(words):
            raise vague(text, words)
    if words[0].key == ":":
        raise vague(text, words)
    if use is Use.SUBJECT or use.expected:
        unlabelled = use.expected and not has_role and _is_no_label(text, words)
        if unlabelled or words[0].key in _POINTERS:
            raise vague(text, words)


def _check_word(text: str, words: list[Token], index: int, use: Use, has_role: bool) -> None:
    word, guard = words[index], guards()
    said = word.text
    if word.inset:
        advice = "Put the whole name in one pair of quotes, and each step on its own line."
        raise Unclear("There are more words here than a name.", words[0].start, advice)
    if said[0] == "{":
        advice = "Write the name that is on the screen. A placeholder is written <name>."
        raise Unclear(f"“{said}” isn't a name.", word.start, advice)
    if said.rstrip("?!") in guard.vague:
        if not (said == "successfully" and has_role and is_capitalised(words[0])):
            raise vague(text, words)
    elif said in guard.internals and not has_role and (use is Use.SUBJECT or use.expected):
        raise vague(text, words)
    if said in guard.joints or word.key in _MARKS or _runs_on(words, index, use):
        raise needs_quotes(text, words, f"“{said}” can't be left out or followed.", word)
    if said in "()" and (name := written(text, words)).count("(") != name.count(")"):
        raise needs_quotes(text, words, "A bracket in this name isn't closed.", word)


def _only_introduces(words: list[Token]) -> bool:
    """In `seller's Reviews`, the name starts at the capital. In `pay with Visa`, it doesn't."""
    first, guard = words[0].text, guards()
    if not (first.islower() and first[0].isalpha()) or first in guard.verbs:
        return False
    rest = [word.text for word in words[1:]]
    return any(map(str.istitle, rest)) and guard.prepositions.isdisjoint(rest)


def _is_no_label(text: str, words: list[Token]) -> bool:
    """`Correct total is shown`: the capital is the sentence's, and the words only describe."""
    first, guard = words[0], guards()
    if words[-1].text in guard.unlabelled:
        return True
    if len(words) == 1:
        opens = first.key == "keyboard" or lead_in(text)[0] == first.start
        return opens and first.key in guard.unlabelled
    describes = first.key == "all" or (first.key in guard.vague and is_prose(words[1]))
    return describes and lead_in(text)[0] == first.start


def _runs_on(words: list[Token], index: int, use: Use) -> bool:
    """Whether this word starts a choice, a place, a remark that matters, or a second action."""
    word, rest, guard = words[index].text, words[index + 1 :], guards()
    if word in _CHOICES:
        return index > 0 and use is not Use.FIELD and use is not Use.SUBJECT
    if not rest:
        dangles = word in _DANGLING and index > 0 and words[index - 1].key not in verb_forms()
        repeats = index > 0 and bool(REPEAT.fullmatch(word))
        trails = repeats if use is Use.TOUCH else word in ("still", "already")
        return trails or (dangles and is_prose(words[0]))
    if word == "And":
        return rest[0].text == "I"
    if word == "without":
        return rest[0].text.endswith("ing")
    if word in _OVER_OR_UNDER and index:
        return use is Use.ABSENT
    if index and word in _NEVER_INSIDE:
        return rest[0].kind != NUMBER
    if word in guard.controls or word in _ENDS_A_NAME:
        return rest[0].text in guard.prepositions
    if word in _PLACING and index:
        return _starts_a_place(words, index, use)
    if word == "of" and index:
        return rest[-1].text in ("screen", "page")
    if word == "with" and use.expected:
        return is_prose(rest[0]) or is_prose(rest[-1])
    if word in _DASHES:
        return is_prose(rest[0])
    if word == "(":
        return any(one.key in guard.changers or one.key in guard.claims for one in rest)
    return word in ("and", "&") and (use is Use.ABSENT or _is_clause(rest, word))


def _starts_a_place(words: list[Token], index: int, use: Use) -> bool:
    """`Share on a deal`, `OK on Terms` and `Help in menu`, but not `Cash on Delivery`."""
    before, word, after = words[index - 1 : index + 2]
    return (
        use is Use.ABSENT
        or after.text in _PLACES
        or (after.text in ("a", "an", "that") and word.text != "from")
        or (after.text == "the" and use is Use.SUBJECT)
        or (use is Use.SEEN and not before.text.isalpha())
        or (index == 1 and before.key in guards().answers)
    )


def _is_clause(rest: list[Token], joint: str) -> bool:
    """What follows "and": a second step, or more of a label such as `Save and continue`."""
    first, guard = rest[0], guards()
    if first.text in guard.claims:
        return True
    if len(rest) == 1:
        return first.text in guard.verbs - guard.closers
    if first.text in ("the", "a", "an"):
        return is_prose(rest[1])
    return first.text in verb_forms() or (joint == "and" and first.key in guard.verbs)


def _check_description(text: str, words: list[Token], use: Use, has_role: bool) -> None:
    """Words in lower case are a name only where they can't be a description."""
    guard, first = guards(), words[0].text
    keys = {word.text for word in words}
    if words[-1].text == "result" and use is Use.TOUCH and not has_role:
        raise vague(text, words)
    if len(words) > _MOST_LOWER_CASE_WORDS or keys & {"I", "we"} or first == "again":
        raise vague(text, words)
    if len(words) > 1 and is_third_person(words[0]) and not has_role:
        raise vague(text, words)  # Tap opens menu
    orders = first in guard.verbs and len(words) > 1 and (has_role or use is Use.TOUCH)
    if orders and keys.isdisjoint(guard.prepositions) and words[1].text in _OBJECTS:
        return
    if orders and words[1].text == "with" and len(words) > 2 and is_capitalised(words[2]):
        return  # login with Apple
    unnamed = not keys.isdisjoint(("a", "an", "the")) or (
        first in guard.prepositions and len(words) > 1
    )
    if not has_role and not unnamed:
        idiom = keys in ({"no"}, {"first", "name"}, {"last", "name"})
        unnamed = use is Use.ABSENT or not (idiom or keys.isdisjoint(guard.loose))
        if len(words) == 1:
            unnamed |= use is Use.SEEN or (use is not Use.ANCHOR and first in guard.surfaces)
        elif use is Use.SEEN:
            unnamed |= len(words) > 3 or not keys.isdisjoint(guard.prepositions)
    if unnamed:
        raise vague(text, words)
