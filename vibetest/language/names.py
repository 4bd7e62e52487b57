"""Whether unquoted words can be taken as a name, or only describe or run on."""

from enum import Enum, auto

from vibetest.language.refusals import Unclear
from vibetest.language.tokens import Token, lead_in, quote, written
from vibetest.language.words import guards

_MOST_WORDS = 8
_MOST_LOWER_CASE_WORDS = 4
_MARKS = frozenset(",;>.")
_ENDS_A_NAME = frozenset({"popup", "dialog", "tab", "option", "row", "screen", "header", "item"})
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

    @property
    def checked(self) -> bool:
        return self.expected or self is Use.SUBJECT


def is_prose(token: Token) -> bool:
    """A plain word in lower case, as opposed to `Save`, `save_button` or `保存`."""
    return not token.inset and token.text.islower() and token.text.replace("-", "").isalpha()


def is_capitalised(token: Token) -> bool:
    return not token.inset and token.text[0].isupper()


def needs_quotes(text: str, words: list[Token], why: str, at: Token | None = None) -> Unclear:
    advice = f"If it is the text on the screen, put it in quotes: {quote(written(text, words))}."
    return Unclear(why, (at or words[0]).start, advice)


def vague(text: str, words: list[Token]) -> Unclear:
    return Unclear(
        f"“{written(text, words)}” describes something without naming it.",
        words[0].start,
        'Write the words that are on the screen, in quotes: "Order placed".',
    )


def check_name(text: str, words: list[Token], use: Use, *, has_role: bool = False) -> None:
    guard = guards()
    for index, word in enumerate(words):
        if word.inset:
            advice = "Put the whole name in one pair of quotes, and each step on its own line."
            raise Unclear("There are more words here than a name.", words[0].start, advice)
        if word.text[0] == "{":
            advice = "Write the name that is on the screen. A placeholder is written <name>."
            raise Unclear(f"“{word.text}” isn't a name.", word.start, advice)
        if word.text in guard.vague:
            raise vague(text, words)
        if word.text in guard.joints or word.key in _MARKS or _joins(words, index, use):
            raise needs_quotes(text, words, f"“{word.text}” can't be left out or followed.", word)
    if len(words) > _MOST_WORDS:
        raise needs_quotes(text, words, "This is too long for a name without quotes.")
    if is_prose(words[0]) or (len(words) > 2 and all(word.text.islower() for word in words)):
        _check_description(text, words, use, has_role)
    if use.checked and not has_role and any(word.text in guard.internals for word in words):
        raise vague(text, words)
    if use.expected and not has_role:
        last = words[-1]
        if last.text in guard.unlabelled or _is_sentence_case(text, words):
            raise vague(text, words)


def _is_sentence_case(text: str, words: list[Token]) -> bool:
    """`Correct total is shown`: the capital is the sentence's, and the words only describe."""
    first, guard = words[0], guards()
    if len(words) == 1:
        opens = first.key == "keyboard" or lead_in(text)[0] == first.start
        return opens and first.key in guard.unlabelled
    describes = first.key == "all" or (first.key in guard.vague and is_prose(words[1]))
    return describes and lead_in(text)[0] == first.start


def _joins(words: list[Token], index: int, use: Use) -> bool:
    """Whether this word starts a choice, a remark that matters, or a second action."""
    word, guard = words[index].text, guards()
    if word in _CHOICES:
        return index > 0 and use is not Use.FIELD and use is not Use.SUBJECT
    if index + 1 < len(words) and (word in guard.controls or word in _ENDS_A_NAME):
        return words[index + 1].text in guard.prepositions
    if word in ("in", "on", "from", "inside") and use.expected and 0 < index < len(words) - 1:
        return use is Use.ABSENT or not words[index - 1].text.isalpha()
    if word == "with" and use.expected:
        return index + 1 < len(words) and is_prose(words[index + 1])
    if word == "(":
        return any(one.key in guard.changers or one.key in guard.claims for one in words[index:])
    if word not in ("and", "&") or index + 1 == len(words):
        return False
    following = words[index + 1]
    ends_label = following.text in guard.closers and index + 2 == len(words)
    verb = following.key if word == "and" and index + 2 < len(words) else following.text
    second_action = verb in guard.verbs and not ends_label
    return use is Use.ABSENT or second_action or following.text in guard.claims


def _check_description(text: str, words: list[Token], use: Use, has_role: bool) -> None:
    guard = guards()
    keys = {word.text for word in words}
    unnamed = (
        len(words) > _MOST_LOWER_CASE_WORDS
        or not (keys.isdisjoint(("a", "an", "the")) or (has_role and words[0].text in guard.verbs))
        or (words[0].text in guard.prepositions and len(words) > 1)
    )
    if not has_role and not unnamed:
        word_on_a_button = len(words) == 1 and words[0].text == "no"
        of_a_person = keys in ({"first", "name"}, {"last", "name"})
        unnamed = not (word_on_a_button or of_a_person or keys.isdisjoint(guard.loose))
        surface = len(words) == 1 and use is not Use.ANCHOR and words[0].text in guard.surfaces
        if surface or use is Use.ABSENT:
            unnamed = True
        elif use is Use.SEEN:
            unnamed |= len(words) > 3 or not keys.isdisjoint(guard.prepositions)
    if unnamed:
        raise vague(text, words)
