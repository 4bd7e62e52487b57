"""Words that may be left out of a step: a place, a purpose, a remark in brackets."""

from vibetest.language.names import is_capitalised, is_prose
from vibetest.language.refusals import Misfit, Unclear
from vibetest.language.tokens import Token
from vibetest.language.words import guards

_MOST_PLACE_WORDS = 8
_EDGES = ("the top of the", "the bottom of the")
_SHOWS_OR_ENTERS = frozenset(
    {"see", "show", "display", "type", "enter", "input", "write", "tap", "click", "press", "select"}
    | {"find", "reveal"}
)


def check_aside(words: list[Token], *, purpose: bool = False) -> None:
    """Refuse words that change the step, or that hide a check or a second action."""
    guard = guards()
    keys = [word.key for word in words]
    for index, word in enumerate(words):
        if word.key in guard.changers or (word.key in guard.qualifiers and not purpose):
            raise _refusal(word, "can't be left out, and can't be followed")
        if word.key in guard.claims:
            raise _refusal(word, "tells of a result")
        joined = index and keys[index - 1] in ("and", ",", ";", ".", ">", "/", "&")
        if joined and (word.key in guard.verbs or word.inset or keys[index - 1] in ";.>"):
            raise _refusal(word, "may start a second step")
        if word.key in _SHOWS_OR_ENTERS and any(not is_prose(one) for one in words[index + 1 :]):
            raise _refusal(word, "may start a second step")


def _refusal(word: Token, why: str) -> Unclear:
    advice = "Give each action and check its own line. A note goes on a line that starts with #."
    return Unclear(f"“{word.text}” {why} here.", word.start, advice)


def is_place(words: list[Token]) -> bool:
    """`the top of the screen`. A list, section or dialog with a name narrows a target instead."""
    guard, last = guards(), words[-1].key
    quoted = any(word.inset for word in words)
    named = quoted or any(
        is_capitalised(word) and word.key not in guard.places for word in words[:-1]
    )
    narrows = (named and last in guard.containers) or (quoted and last in guard.overlays)
    any_list = not named and [word.key for word in words[:3]] == ["the", "list", "of"]
    edge = not named and " ".join(word.key for word in words[:4]) in _EDGES
    return any_list or edge or (last in guard.places and not narrows)


def check_place(words: list[Token]) -> None:
    guard, last = guards(), words[-1].key
    if not is_place(words):
        raise Misfit
    alone = last in guard.lone_places or last in guard.overlays
    if len(words) > _MOST_PLACE_WORDS or (len(words) == 1 and not alone):
        raise Misfit
    for word in words:
        if word.text in guard.vague or (word.text in guard.prepositions and word.text != "of"):
            raise Misfit
    check_aside([word for word in words if not (word.inset or is_capitalised(word))])


def check_purpose(words: list[Token], *, after_to: bool, any_case: bool) -> None:
    """`to add a deal`, or `for adding a deal`. A capital could be more of a label."""
    verbs, first = guards().verbs, words[0].key if any_case else words[0].text
    stem = first.removesuffix("ing")
    gerund = stem != first and not verbs.isdisjoint((stem, f"{stem}e", stem[:-1]))
    if not (first in verbs if after_to else gerund):
        raise Misfit
    check_aside(words, purpose=True)


def check_remark(words: list[Token], *, on_a_check: bool) -> None:
    guard = guards()
    if any(word.key in "()" for word in words):
        raise Misfit
    check_aside(words)
    if words[0].key in guard.verbs and words[0].key not in ("see", "note") and len(words) > 1:
        raise _refusal(words[0], "may start a second step")
    for word in words:
        repeats = word.key.strip("x×").isdecimal() and not word.key.isdecimal()
        literal = word.inset or not word.key[0].isalpha() or word.key in guard.looks
        if repeats or (on_a_check and literal):
            raise _refusal(word, "can't be left out, and can't be followed")
