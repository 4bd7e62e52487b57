"""The verb of a check: whether it claims something, and whether it says "not"."""

from vibetest.language.clause import Clause
from vibetest.language.names import is_capitalised, is_prose
from vibetest.language.refusals import Ambiguous, Misfit, Unclear
from vibetest.language.tokens import quote, written
from vibetest.model.targets import Target

_HELPING = frozenset({"MODAL", "BE", "NOT", "NEVER", "_STILL"})
_NEVER_A_SUBJECT = frozenset({"tap", "click", "press", "swipe", "scroll", "i", "we", "they"})
_SELDOM_A_SUBJECT = frozenset({"type", "enter", "select", "touch", "wait", "verify", "ensure"})
_FINITE = frozenset({"should", "must", "shall", "will", "can", "does", "is", "are", "isn't"})
_AMBIGUOUS_OPENERS = ("check", "confirm")


def negations(clause: Clause) -> int:
    return len(clause.parts.get("NOT", ())) + ("NO" in clause)


def asks_for_absence(clause: Clause) -> bool:
    return bool(negations(clause)) or "NEVER" in clause or clause.meaning("VISIBLE") == "no"


def negated(clause: Clause, *, never: bool = False) -> bool:
    """Whether a check says "not". Its helping verbs must make a sentence that claims something."""
    helpers = [part for part in clause.reading.sequence if part.terminal in _HELPING]
    said = [clause.words[part.start].key for part in helpers]
    finite = [word for word in said if word not in ("be", "not", "to")]
    verbs = [clause.words[part.start].key for part in helpers if part.terminal != "_STILL"]
    if not _FINITE.isdisjoint(verbs[1:]) and "_SEE" not in clause:
        raise Misfit
    if "be" in said and not finite and "to" not in said:
        raise Misfit
    if "to" in said and "VERIFY" not in clause:
        raise Misfit
    if "MODAL" in clause and "to" not in said and clause.said("VERIFY") in _AMBIGUOUS_OPENERS:
        following = clause.words[clause.parts["VERIFY"][0].end]
        if is_prose(following) and following.key != "the":
            raise Misfit
    if negations(clause) + ("NEVER" in clause) > 1 or ("NEVER" in clause and not never):
        advice = (
            'Say it once with "should not". Only text can be watched: "Error" should never appear.'
        )
        raise Unclear(
            "This negation can't be followed.", clause.words[helpers[0].start].start, advice
        )
    for part in (*clause.parts.get("NOT", ()), *clause.parts.get("NO", ())):
        word = clause.words[part.start]
        opens_a_name = part.end < len(clause.words) and not clause.words[part.end].inset
        by_slot = {"VALUE", "TARGET"} & {
            one.terminal for one in clause.reading.sequence if one.start == part.end
        }
        if is_capitalised(word) and opens_a_name and by_slot:
            raise Misfit
    return negations(clause) == 1


def check_subject(clause: Clause, predicate: str) -> None:
    """`X is on` claims something; `Leave X on` and `Tap Show all` give orders."""
    if "_SEE" in clause:
        return
    first = clause.run("TARGET")[0]
    modal = "MODAL" in clause
    if clause.said("TARGET").startswith(("wait for ", "wait until ")):
        raise Misfit
    if first.key in _NEVER_A_SUBJECT or (first.key in _SELDOM_A_SUBJECT and not modal):
        raise Misfit
    if not (modal or "BE" in clause or "NOT" in clause or "NEVER" in clause or "VERIFY" in clause):
        verb = clause.said(predicate).split()[0]
        if verb.isalpha() and (not verb.endswith("s") or is_capitalised(clause.run(predicate)[0])):
            raise Misfit


def check_not_text(clause: Clause, predicate: str, target: Target) -> None:
    """In `Status should be Enabled`, the capital suggests that the word is the value."""
    words = clause.run(predicate)
    if "BE" in clause and words[0].text.istitle() and not (target.role or target.by_id):
        word = written(clause.text, words)
        advice = f"Write {quote(word)} for the text, or {word.lower()} for the state."
        raise Ambiguous(f"“{word}” could be a state or a text.", words[0].start, advice)
