"""Several names in one slot: `"A", "B" and "C"`, or `A > B`."""

from vibetest.language.names import is_capitalised, is_prose
from vibetest.language.refusals import Unclear
from vibetest.language.tokens import Token
from vibetest.language.words import guards, synonyms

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
    last = pieces[-1][-1].text
    return ((last,) in roles and last.endswith("s")) or all(
        any(word.inset for word in piece) or (piece[-1].text,) in roles for piece in pieces
    )


def check_path(pieces: list[list[Token]]) -> None:
    """An arrow leads as often to a result, or to another kind of step, as to the next name."""
    guard = guards()
    for piece in pieces[1:] if all(pieces) else ():
        if piece[0].inset:
            continue
        verb = piece[0].key in guard.verbs and len(piece) > 1
        orders = verb and (is_prose(piece[0]) or piece[1].text in guard.loose)
        tells = piece[-1].text in guard.outcomes or piece[0].key in ("nothing", "should")
        if (
            orders
            or tells
            or (len(piece) > 1 and is_prose(piece[0]) and not is_prose(pieces[0][0]))
        ):
            advice = 'Quote each name to tap: Tap "Menu" > "Help". Give a result its own line.'
            raise Unclear("This may not be a name to tap.", piece[0].start, advice)


def opens_with_verb(piece: list[Token]) -> bool:
    named_by_role = len(piece) == 2 and (piece[1].text,) in synonyms()["ROLE"]
    return piece[0].text in guards().verbs and not named_by_role
