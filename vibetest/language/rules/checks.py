"""Checks of values, states, counts and the log."""

from msgspec.structs import replace

from vibetest.language import values
from vibetest.language.clause import Clause, rule
from vibetest.language.names import Use, is_capitalised
from vibetest.language.refusals import Ambiguous, Misfit
from vibetest.language.rules.verbs import check_field, check_not_text, check_subject, negated
from vibetest.language.targets import narrowed
from vibetest.language.words import guards, verb_forms
from vibetest.model import checks as c
from vibetest.model.steps import Step
from vibetest.model.targets import Relation, Role, Target

_STATEFUL = (Role.BUTTON, Role.SWITCH, Role.CHECKBOX, Role.RADIO, Role.TAB)
_TEXTUAL = (
    c.Comparison.EQUALS,
    c.Comparison.CONTAINS,
    c.Comparison.STARTS_WITH,
    c.Comparison.ENDS_WITH,
)


@rule
def state(clause: Clause) -> list[Step]:
    check_subject(clause, "STATE")
    meaning = clause.meaning("STATE")
    word = meaning.removeprefix("not ")
    denied = negated(clause)
    if "VISIBLE" in clause and (denied or clause.meaning("VISIBLE") == "no"):
        raise Misfit
    found = clause.listed(Use.SUBJECT, plural=clause.said("BE") == "are")
    for one in found:
        said = clause.run("STATE")[0]
        if said.inset and not (one.target.role in _STATEFUL and said.text.islower()):
            raise Misfit
        arranged = clause.keyword == "given" and not {"MODAL", "VERIFY", "_SEE"} & set(clause.parts)
        if arranged and not (one.target.role or one.target.quoted):
            advice = "To arrange it, write the steps. To check it, write should."
            raise clause.unclear("This could arrange a state or check it.", "TARGET", advice)
        if word != "on":
            check_not_text(clause, "STATE", one.target)
        if word == "empty":
            check_field(clause, one.target, 'Check what it shows: I should see "No items".')
        if word == "enabled" and one.target.role in (Role.SWITCH, Role.CHECKBOX):
            advice = "Write on or off for its position, or tappable for whether it can be changed."
            raise Ambiguous(f"Of a switch, “{said.text}” has two meanings.", said.start, advice)
    wanted = c.State.ENABLED if word == "tappable" else c.State(word)
    return [c.HasState(one.target, wanted, negated=denied != (word != meaning)) for one in found]


@rule
def see_state(clause: Clause) -> list[Step]:
    """`I see a disabled "Save" button`."""
    if not clause.run("TARGET")[0].inset or clause.meaning("STATE") in ("on", "not on"):
        raise Misfit
    if negated(clause):
        raise Misfit
    return state(clause)


@rule
def see_it_as(clause: Clause) -> Step | list[Step]:
    """`I see Total as "3"` and `I see Pay as disabled`, but not `I see Signed in as "Ann"`."""
    guard, last = guards(), clause.run("TARGET")[-1].key
    if last in guard.unlabelled or last in guard.prepositions or last in verb_forms():
        raise Misfit
    if "STATE" in clause:
        return state(clause)
    if not clause.run("VALUE")[0].inset:
        raise Misfit
    target = clause.target(Use.SUBJECT)
    return c.HasValue(target, c.Comparison.EQUALS, clause.expected(), negated=negated(clause))


def _amount(clause: Clause, terminal: str) -> c.Expected | None:
    if terminal not in clause:
        return None
    if not values.is_amount(clause.text, clause.run(terminal)):
        raise Misfit
    return c.Expected(clause.expected(terminal).text)


def _comparison(clause: Clause, *, ranged: bool) -> tuple[c.Comparison, bool]:
    """What is asked of a value, and whether the words for it hold a "not" of their own."""
    meaning = clause.meaning("COMPARISON") or clause.meaning("BOUND") or "be"
    if ranged:
        return c.Comparison.BETWEEN, False
    return c.Comparison(meaning.removeprefix("not ")), meaning.startswith("not ")


@rule
def compare(clause: Clause) -> Step:
    claimed = "MODAL" in clause or "VERIFY" in clause or "_SEE" in clause
    if clause.keyword in ("given", "when") and not claimed:
        advice = 'To arrange it, write Set X to "…". To check it, write should.'
        raise clause.unclear("This could arrange a value or check it.", "TARGET", advice)
    if "COMPARISON" in clause:
        check_subject(clause, "COMPARISON")
        if is_capitalised(clause.run("COMPARISON")[0]) and not clause.run("VALUE")[0].inset:
            raise Misfit
    elif "BE" in clause or clause.said("NOT") in ("isn't", "aren't"):
        check_subject(clause, "BE")
    else:
        raise Misfit
    comparison, unequal = _comparison(clause, ranged="UPPER" in clause)
    places = clause.said("COMPARISON") in ("above", "below", "under") and "_SEE" in clause
    if places and clause.run("VALUE")[0].inset:
        raise Misfit
    numeric = comparison not in _TEXTUAL or "TOLERANCE" in clause
    expected = (_amount(clause, "VALUE") if numeric else None) or clause.expected()
    if "TOLERANCE" in clause and comparison is not c.Comparison.EQUALS:
        raise Misfit
    upper, tolerance = _amount(clause, "UPPER"), _tolerance(clause)
    denied = negated(clause) != unequal
    target = clause.target(Use.SUBJECT)
    if target.role in _STATEFUL and "COMPARISON" not in clause and values.is_state(expected.text):
        advice = f"For the state, write {expected.text.lower()} unquoted. For the text, should say."
        raise Ambiguous("This could be a state or a text.", clause.run("VALUE")[0].start, advice)
    return c.HasValue(target, comparison, expected, upper, tolerance, negated=denied)


def _tolerance(clause: Clause) -> c.Expected | None:
    if "TOLERANCE" in clause and clause.run("TOLERANCE")[-1].key.isalpha():
        raise Misfit
    return _amount(clause, "TOLERANCE")


@rule
def see_compare(clause: Clause) -> Step:
    """`I see the text of "Total" containing "3"`; `I see text containing "3"` names nothing."""
    named = clause.named(Use.SUBJECT)
    if not (named.target.quoted or ("_TEXT_OF" in clause and named.name)):
        raise Misfit
    clause.spans.clear()
    return compare(clause)


def _count(clause: Clause, target: Target) -> Step:
    amounts = [clause.words[part.start] for part in clause.parts["AMOUNT"]]
    for amount in amounts:
        clause.mark([amount], "expected")
    numbers = [values.number(amount) for amount in amounts]
    if not all(one.isdecimal() or one == "?" or one.startswith("<") for one in numbers):
        raise Misfit
    comparison, unequal = _comparison(clause, ranged=len(numbers) > 1)
    if comparison in _TEXTUAL[1:] or clause.meaning("VISIBLE") == "no":
        raise Misfit
    expected, *upper = map(c.Expected, numbers)
    return c.Count(target, comparison, expected, *upper, negated=negated(clause) != unequal)


@rule
def count(clause: Clause) -> Step:
    named = clause.named(Use.SUBJECT)
    target, words = named.target, clause.run("TARGET")
    if "_TIMES" not in clause and not target.quoted:
        might_be_text = (
            named.noun in ("item", "items") and "OTHER" not in clause and len(words) == 1
        )
        if not target.role or might_be_text:
            raise Misfit
    if "OTHER" in clause:
        holder = clause.target(Use.ANCHOR, "OTHER")
        if named.noun.startswith("item") and holder.role is not Role.LIST:
            raise Misfit
        target = narrowed(target, Relation.IN, holder)
    return _count(clause, replace(target, longer=()))


@rule
def count_of(clause: Clause) -> Step:
    """`Number of guests should be 3` reads a label, so only what is quoted or a role is counted."""
    named = clause.named(Use.SUBJECT)
    if not (named.target.quoted or named.target.role) or named.noun == "items":
        raise Misfit
    return _count(clause, replace(named.target, longer=()))


@rule
def logged(clause: Clause) -> Step:
    if not values.is_literal(clause.run("VALUE")):
        raise Misfit
    return c.Logged(clause.expected(), negated=negated(clause))
