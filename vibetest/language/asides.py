"""Words that may be left out of a step: a purpose, or a remark in brackets."""

from vibetest.language.names import REPEAT, is_prose
from vibetest.language.refusals import Misfit, Unclear
from vibetest.language.tokens import Token
from vibetest.language.words import guards, one_word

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
            raise cannot_be_dropped(word)
        if word.key in guard.claims:
            raise _refusal(word, "tells of a result")
        joined = index and keys[index - 1] in ("and", ",", ";", ".", ">", "/", "&")
        if joined and (word.key in guard.verbs or word.inset or keys[index - 1] in ";.>"):
            raise _refusal(word, "may start a second step")
        if word.key in _SHOWS_OR_ENTERS and any(not is_prose(one) for one in words[index + 1 :]):
            raise _refusal(word, "may start a second step")


def cannot_be_dropped(word: Token) -> Unclear:
    return _refusal(word, "can't be left out, and can't be followed")


def _refusal(word: Token, why: str) -> Unclear:
    advice = "Give each action and check its own line. A note goes on a line that starts with #."
    return Unclear(f"“{word.text}” {why} here.", word.start, advice)


def check_purpose(words: list[Token], *, after_to: bool, any_case: bool) -> None:
    """`to add a deal`, or `for adding a deal`. A capital could be more of a label."""
    verbs, first = guards().verbs, words[0].key if any_case else words[0].text
    stem = first.removesuffix("ing")
    gerund = stem != first and not verbs.isdisjoint((stem, f"{stem}e", stem[:-1]))
    if not (first in verbs if after_to else gerund):
        raise Misfit
    check_aside(words, purpose=True)


def check_remark(words: list[Token]) -> None:
    """What stands in brackets after an action."""
    guard, first = guards(), words[0]
    if any(word.key in "()" for word in words):
        raise Misfit
    check_aside(words)
    if first.key in guard.verbs and first.key not in ("see", "note") and len(words) > 1:
        raise _refusal(first, "may start a second step")
    if first.key in one_word("RELATION") and not all(map(is_prose, words)):
        raise cannot_be_dropped(first)
    for word in words:
        if REPEAT.fullmatch(word.key):
            raise cannot_be_dropped(word)
