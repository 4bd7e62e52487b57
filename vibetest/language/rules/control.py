"""Waiting, remembering, hooks and people."""

from itertools import pairwise

from vibetest.language.asides import check_aside
from vibetest.language.clause import Clause, rule
from vibetest.language.names import Use
from vibetest.language.refusals import Misfit
from vibetest.language.rules.verbs import check_sought, negations
from vibetest.language.words import guards
from vibetest.model import steps as s


@rule
def pause(clause: Clause) -> s.Step:
    if "ASIDE" in clause:
        reason = clause.run("ASIDE")
        if any(word.inset for word in reason) or "to" not in [word.key for word in reason]:
            raise Misfit
        check_aside(reason, purpose=True)
        clause.mark(reason, "noise")
    return s.Pause(clause.seconds() or "")


@rule
def wait_for(clause: Clause) -> s.Step:
    if "NEVER" in clause or len(clause.parts.get("AMOUNT", ())) > 1 or negations(clause) > 1:
        raise Misfit
    if clause.run("TARGET")[-1].text in ("seconds", "second", "minutes", "minute", "ms"):
        raise Misfit
    said = pairwise(word.key for word in clause.run("TARGET"))
    goes_on = clause.has_tail("purpose")
    if any(word == "to" and (verb == "be" or verb in guards().verbs) for word, verb in said) or (
        goes_on and "VISIBLE" not in clause
    ):
        advice = (
            'Wait for something to show or to go: Wait for "Done", Wait for "Loading" to go away.'
        )
        raise clause.unclear("Only a name can be waited for.", "TARGET", advice)
    gone = bool(negations(clause)) != (clause.meaning("VISIBLE") == "no")
    seconds = clause.seconds("AMOUNT")
    named = clause.named(Use.ABSENT if gone else Use.SEEN)
    if "VISIBLE" not in clause:
        check_sought(clause, named)
    clause.unmark_expected()
    return s.WaitFor(named.target, gone, seconds)


@rule
def remember(clause: Clause) -> s.Step:
    return s.Remember(clause.target(Use.SUBJECT), clause.placeholder() or "")


@rule
def call_hook(clause: Clause) -> s.Step:
    words = clause.run("NAME")
    if len(words) > 1:
        raise Misfit
    clause.mark(words, "value")
    return s.CallHook(words[0].text, clause.placeholder())


@rule
def ask_person(clause: Clause) -> s.Step:
    instructions = tuple(clause.quoted(index) for index in range(len(clause.parts["QUOTE"])))
    return s.AskPerson(instructions, clause.placeholder())


@rule
def waive(clause: Clause) -> s.Step:
    return s.Waive(clause.quoted())
