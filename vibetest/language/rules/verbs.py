"""The verb of a check: whether it claims something, and whether it says "not"."""

from itertools import pairwise

from vibetest.language.clause import Clause
from vibetest.language.names import is_capitalised, is_prose, needs_quotes
from vibetest.language.refusals import Ambiguous, Misfit
from vibetest.language.targets import Named
from vibetest.language.tokens import quote, written
from vibetest.language.words import guards
from vibetest.model.targets import Target

_HELPING = frozenset({"MODAL", "BE", "NOT", "NEVER"})
_NEVER_A_SUBJECT = frozenset({"tap", "click", "press", "swipe", "scroll", "i", "we", "they"})
_SELDOM_A_SUBJECT = frozenset({"type", "enter", "select", "touch", "wait", "verify", "ensure"})
_WAITS = ("wait for ", "wait until ")
_VERIFIES = ("make sure ", "check ", "assert ", "validate ", "observe ")
_FINITE = frozenset({"should", "must", "shall", "will", "can", "does", "is", "are", "isn't"})
_POSSIBLE = frozenset({"can", "can't", "cannot"})
_AMBIGUOUS_OPENERS = ("check", "confirm")


def negations(clause: Clause) -> int:
    return len(clause.parts.get("NOT", ())) + ("NO" in clause)


def asks_for_absence(clause: Clause) -> bool:
    return bool(negations(clause)) or "NEVER" in clause or clause.meaning("VISIBLE") == "no"


def negated(clause: Clause, *, never: bool = False) -> bool:
    """Whether a check says "not". Only a check that can watch a whole run may say `never`."""
    _check_helpers(clause)
    if negations(clause) + ("NEVER" in clause) > 1 or ("NEVER" in clause and not never):
        advice = 'Write "should not" once. To watch for a text: "Error" should never appear.'
        terminal = "NEVER" if "NEVER" in clause else "NOT"
        raise clause.unclear("This negation can't be followed.", terminal, advice)
    for part, following in pairwise(clause.reading.sequence):
        if part.terminal in ("NOT", "NO") and following.terminal in ("VALUE", "TARGET"):
            opens_a_text = is_capitalised(clause.words[part.start])  # Not Started, No results
            if opens_a_text and not clause.words[following.start].inset:
                raise Misfit
    return negations(clause) == 1


def _check_helpers(clause: Clause) -> None:
    """The helping verbs must make a sentence. Otherwise they are part of a name, or a typo."""
    parts = [part for part in clause.reading.sequence if part.terminal in _HELPING]
    said = [clause.words[part.start].key for part in parts]
    if not _FINITE.isdisjoint(said[1:]) and "_SEE" not in clause:
        raise Misfit
    possible = "be" in said and not _POSSIBLE.isdisjoint(said)  # Sync can be turned on
    if possible and "_SEE" not in clause and clause.meaning("VISIBLE") != "yes":
        raise Misfit
    if "to" in said:
        if "VERIFY" not in clause:
            raise Misfit
    elif "be" in said and set(said) <= {"be", "not"}:
        raise Misfit
    elif "MODAL" in clause and clause.said("VERIFY") in _AMBIGUOUS_OPENERS:
        following = clause.words[clause.parts["VERIFY"][0].end]  # Confirm password should…
        if is_prose(following) and following.key != "the":
            raise Misfit


def check_subject(clause: Clause, predicate: str) -> None:
    """`X is on` claims something; `Leave X on` and `Tap Show all` give orders."""
    if "_SEE" in clause:
        return
    first = clause.run("TARGET")[0]
    modal = "MODAL" in clause
    orders = _WAITS if modal or "VERIFY" in clause else _WAITS + _VERIFIES
    if clause.said("TARGET").startswith(orders):
        raise Misfit
    if first.key in _NEVER_A_SUBJECT or (
        first.key in _SELDOM_A_SUBJECT and not (modal and len(clause.run("TARGET")) <= 4)
    ):
        raise Misfit
    if not (modal or "BE" in clause or "NOT" in clause or "NEVER" in clause or "VERIFY" in clause):
        verb = clause.said(predicate).split()[0]
        if verb.isalpha() and (not verb.endswith("s") or is_capitalised(clause.run(predicate)[0])):
            raise Misfit


def check_sought(clause: Clause, named: Named) -> None:
    """`I see results`, `Wait for navigation`: words in lower case, with no role, only describe."""
    if named.name and is_prose(named.name[0]) and not named.noun:
        raise needs_quotes(clause.text, named.name, "This doesn't say what text to look for.")


def check_field(clause: Clause, target: Target, advice: str) -> None:
    """Only a field can be emptied, or found empty: a cart or a history can't."""
    last = target.name.rpartition(" ")[2]
    several = target.name.islower() and last.endswith("s") and not last.endswith(("ss", "us"))
    if (last in guards().not_fields or several) and not (target.quoted or target.role):
        raise clause.unclear(f"“{target.name}” doesn't sound like a field.", "TARGET", advice)


def check_not_text(clause: Clause, predicate: str, target: Target) -> None:
    """In `Status should be Enabled`, the capital suggests that the word is the value."""
    words = clause.run(predicate)
    stands_out = "BE" in clause and words[0].text.istitle() and is_prose(clause.run("BE")[0])
    if stands_out and not (target.role or target.by_id):
        word = written(clause.text, words)
        advice = f"Write {quote(word)} for the text, or {word.lower()} for the state."
        raise Ambiguous(f"“{word}” could be a state or a text.", words[0].start, advice)
