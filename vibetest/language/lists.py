"""Several names in one slot: `"A", "B" and "C"`, or `A > B`."""

from itertools import pairwise

from vibetest.language.names import is_capitalised, is_prose
from vibetest.language.refusals import Unclear
from vibetest.language.tokens import Token
from vibetest.language.words import guards, synonyms, verb_forms

SEPARATORS = frozenset({",", "and", "or", "then", ">"})


def split(
    words: list[Token], separators: frozenset[str] = SEPARATORS
) -> tuple[list[list[Token]], set[str]]:
    pieces: list[list[Token]] = [[]]
    used, after_separator = set(), False
    for word in words:
        if word.key in separators and not is_capitalised(word):
            used.add(word.key)
            if not after_separator:
                pieces.append([])
        else:
            pieces[-1].append(word)
        after_separator = not pieces[-1]
    return pieces, used


def each_is_closed(pieces: list[list[Token]]) -> bool:
    """Each ends in a quote or a role, or the last role is plural: Save and Cancel buttons."""
    roles = synonyms()["ROLE"]
    if not all(pieces):
        return False
    last, closers = pieces[-1][-1].text, guards().shown_as
    return ((last,) in roles and last.endswith("s")) or all(
        any(word.inset for word in piece)
        or (piece[-1].text,) in roles
        or (len(piece) > 1 and piece[-1].text in closers)
        for piece in pieces
    )


def check_path(pieces: list[list[Token]]) -> None:
    """An arrow leads as often to a result, or to another kind of step, as to the next name."""
    guard = guards()
    for before, piece in pairwise(pieces if all(pieces) else ()):
        if piece[0].inset or (len(piece) == 1 and not (before[0].inset and _tells(piece[0]))):
            continue
        first, last = piece[0], piece[-1]
        orders = first.key in guard.verbs and (is_prose(first) or piece[1].text in guard.loose)
        tells = last.text in guard.outcomes or (is_prose(last) and last.text.endswith("ed"))
        changes_style = before[0].inset or is_prose(first) > is_prose(pieces[0][0])
        if orders or tells or changes_style:
            advice = 'Quote each name to tap: Tap "Menu" > "Help". Give a result its own line.'
            raise Unclear("This may not be a name to tap.", piece[0].start, advice)


def _tells(word: Token) -> bool:
    """`Closes`, `Dismisses`."""
    verbs = guards().verbs
    return word.key.endswith("s") and (word.key[:-1] in verbs or word.key[:-2] in verbs)


def opens_with_verb(piece: list[Token]) -> bool:
    named_by_role = len(piece) == 2 and (piece[1].text,) in synonyms()["ROLE"]
    return piece[0].text in verb_forms() and not named_by_role
