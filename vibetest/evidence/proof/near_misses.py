"""An absence that is misspelt can never fail."""

from collections.abc import Iterable

from vibetest.screen.words import fold, has_words, name_form

_OPPOSITES = ("un", "in", "im", "dis", "non", "de")
_SHORTEST_WORD = 4


def near_miss(absent: str, shown: Iterable[str]) -> str | None:
    """Words that the app showed, and that the absent ones are a slip of the keys away from.

    None if it ever showed the absent words themselves, which proves their spelling.
    """
    from rapidfuzz.distance import OSA

    texts, wanted = list(shown), name_form(absent)
    if any(has_words(text, wanted) for text in texts):
        return None
    letters = _letters(wanted)
    allowed = 0 if len(letters) < _SHORTEST_WORD else 1 if len(letters) < 9 else 2
    for phrase in (phrase for text in texts for phrase in _phrases(text, len(wanted.split()))):
        is_close = letters and OSA.distance(letters, _letters(phrase), score_cutoff=2) <= allowed
        if is_close and not _means_otherwise(wanted, fold(phrase)):
            return phrase
    return None


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, fold(text)))


def _phrases(text: str, length: int) -> Iterable[str]:
    words = text.split()
    for count in (length, length + 1, length - 1):
        yield from (
            " ".join(words[at : at + count]) for at in range(len(words) - count + 1) if count
        )


def _means_otherwise(wanted: str, shown: str) -> bool:
    """ "Deal 3" is no slip for "Deal 2", nor "Plan A" for "Plan B", nor "unlocked" for "locked"."""
    if [*filter(str.isdecimal, wanted)] != [*filter(str.isdecimal, shown)]:
        return True
    if len(wanted.split()) != len(shown.split()):
        return abs(len(_letters(wanted)) - len(_letters(shown))) > 0
    pairs = zip(map(_letters, wanted.split()), map(_letters, shown.split()), strict=True)
    differing = [sorted(pair, key=len) for pair in pairs if pair[0] != pair[1]]
    return any(
        (
            len(longer) < _SHORTEST_WORD
            and (len(longer) < 3 or sorted(longer) != sorted(shorter))
            and len(longer) == len(shorter)
        )
        or longer in (prefix + shorter for prefix in _OPPOSITES)
        for shorter, longer in differing
    )
