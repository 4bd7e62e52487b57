"""Several names in one slot: `"A", "B" and "C"`, or `A > B`."""

from itertools import pairwise

from msgspec.structs import replace

from vibetest.language.names import is_capitalised, is_prose, is_third_person
from vibetest.language.refusals import Unclear
from vibetest.language.targets import Named, narrowed
from vibetest.language.tokens import Token
from vibetest.language.words import guards, one_word, verb_forms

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
    roles = one_word("ROLE")
    if not all(pieces):
        return False
    last, closers = pieces[-1][-1].text, guards().shown_as
    return (last in roles and last.endswith("s")) or all(
        any(word.inset for word in piece)
        or piece[-1].text in roles
        or (len(piece) > 1 and piece[-1].text in closers)
        for piece in pieces
    )


def sharing(named: Named, last: Named) -> Named:
    """In a check, what closes a list holds for all of it: Save and Cancel buttons below Total."""
    target, closing = named.target, last.target
    if not named.noun and last.noun.endswith("s") and closing.role:
        target = replace(target, role=closing.role)
    if closing.relation and closing.anchor and not target.anchor:
        target = narrowed(target, closing.relation, closing.anchor)
    return replace(named, target=replace(target, sides=target.sides or closing.sides))


def check_path(pieces: list[list[Token]]) -> None:
    """An arrow leads as often to a result, or to another kind of step, as to the next name."""
    guard = guards()
    for before, piece in pairwise(pieces if all(pieces) else ()):
        tells_after_quotes = before[0].inset and is_third_person(piece[0])
        if piece[0].inset or (len(piece) == 1 and not tells_after_quotes):
            continue
        first, last = piece[0], piece[-1]
        orders = first.key in guard.verbs and (is_prose(first) or piece[1].text in guard.loose)
        tells = last.text in guard.outcomes or (is_prose(last) and last.text.endswith("ed"))
        changes_style = before[0].inset or is_prose(first) > is_prose(pieces[0][0])
        if orders or tells or changes_style:
            advice = 'Quote each name to tap: Tap "Menu" > "Help". Give a result its own line.'
            raise Unclear("This may not be a name to tap.", piece[0].start, advice)


def opens_with_verb(piece: list[Token]) -> bool:
    named_by_role = len(piece) == 2 and piece[1].text in one_word("ROLE")
    return piece[0].text in verb_forms() and not named_by_role
