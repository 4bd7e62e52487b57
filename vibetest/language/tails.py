"""What follows a step: a repeat, a time, a condition, a platform, a place or an aside."""

from contextlib import suppress

from msgspec.structs import replace

from vibetest.language import asides, grammar, places, values
from vibetest.language.clause import Clause
from vibetest.language.names import Use, is_capitalised, is_prose
from vibetest.language.parts import Reading
from vibetest.language.refusals import Ambiguous, Misfit, Unclear
from vibetest.language.rules.verbs import asks_for_absence
from vibetest.language.tokens import Token, written
from vibetest.language.words import guards, one_word
from vibetest.model import checks as c
from vibetest.model import steps as s
from vibetest.model.platforms import Platform
from vibetest.model.targets import Target

MOST_REPEATS = 100
_ASIDES = frozenset({"place", "setting", "of_dialog", "purpose", "remark", "manner"})
_TYPING = (s.Type, s.Paste, s.Clear, s.PressKey, s.SetValue)
_INSEPARABLE = {("try", "again"), ("show", "again"), ("next", "to"), ("adjacent", "to")}


def apply_tail(clause: Clause, extra: Reading, steps: list[s.Step], checks: bool) -> list[s.Step]:
    tail = Clause(clause.text, clause.words, extra, previous=last_target(steps))
    words = clause.words[extra.sequence[0].start : extra.sequence[-1].end]
    if extra.rule != "setting":
        _check_parted(clause, extra, words, checks)
    if extra.rule in _ASIDES:
        kept = _with_aside(clause, tail, steps, checks)
        clause.mark(words, "noise" if kept == steps else "target")
        return kept
    match extra.rule:
        case "times":
            steps = _repeated(clause, tail, steps)
        case "within":
            if not all(isinstance(step, c.Check | s.WaitFor) for step in steps):
                raise Misfit
            seconds = tail.seconds()
            steps = [replace(step, seconds=seconds) for step in steps]
        case "on_screen":
            steps = [replace(step, on_screen=True) for step in steps] if checks else steps
        case "provided":
            steps = [conditional(tail, steps)]
        case "platform":
            steps = [s.OnPlatform((Platform(tail.meaning("PLATFORM")),), tuple(steps))]
    tail.mark_keywords()
    clause.spans += tail.spans
    return steps


def _with_aside(clause: Clause, tail: Clause, steps: list[s.Step], checks: bool) -> list[s.Step]:
    """The steps, narrowed by a place. Any other aside is left out, if that changes nothing."""
    rule, text = tail.reading.rule, clause.text
    words = tail.run("ASIDE" if "ASIDE" in tail else tail.reading.sequence[0].terminal)
    if rule == "manner":
        _check_manner(tail.meaning("MANNER"), text, words, steps[0])
    elif rule == "purpose":
        answers = "_TAP" in clause and clause.said("TARGET").strip('"') in guards().answers
        asides.check_purpose(words, after_to=tail.said("_SO_AS_TO") != "for", any_case=answers)
        if checks and not all(map(is_prose, words)):
            raise asides.cannot_be_dropped(words[0])
    elif place := _place(tail, words, checks):
        return [places.put_in(place, step, text, words) for step in steps]
    elif checks:
        advice = "Make it a check of its own. A note goes on a line that starts with #."
        raise Unclear("A check can't leave out what is in brackets.", words[0].start, advice)
    else:
        asides.check_remark(words)
    return steps


def _place(tail: Clause, words: list[Token], checks: bool) -> places.Place | None:
    """None for a remark that names no place."""
    match tail.reading.rule:
        case "of_dialog":
            return places.IN_A_DIALOG
        case "remark":
            opened = len(words) > 1 and words[0].key in one_word("AT")
            with suppress(Misfit):
                return places.read_place(tail.text, words[opened:], checks=checks)
            return None
        case "place" if not (places.is_place(words) or words[0].text == "the"):
            raise Misfit
    return places.read_place(tail.text, words, checks=checks)


def _check_manner(suits: str, text: str, words: list[Token], step: s.Step) -> None:
    if suits == "typing" and not isinstance(step, _TYPING):
        advice = "No step sees the keyboard's keys. Write `Type 5`, or `Press enter`."
    elif suits == "action" and isinstance(step, c.Check):
        advice = "Leave it out. For a time, end the check with: within 1 second."
    else:
        return
    raise Ambiguous(f"“{written(text, words)}” can't be followed here.", words[0].start, advice)


def _check_parted(clause: Clause, extra: Reading, words: list[Token], checks: bool) -> None:
    """A tail that touches unquoted words is cut from them only where that loses nothing."""
    start = extra.sequence[0].start
    slot = next((part for part in clause.reading.sequence if part.end == start), None)
    last = clause.words[start - 1]
    if slot is None or slot.terminal not in grammar.SLOTS or last.inset:
        return
    if is_capitalised(words[0]) or (last.key, words[0].key) in _INSEPARABLE:
        raise Misfit
    closed = last.text in one_word("ROLE")
    if extra.rule == "purpose" and not closed and _ends_a_label(last, words):
        raise Misfit
    if words[0].key == "once" and not (closed or checks):
        raise Misfit
    names_a_text = slot.terminal == "TARGET" and not closed
    timed = extra.rule == "within" and words[0].key == "in"
    if (timed and not closed and not values.is_literal([last])) or (
        checks and names_a_text and extra.rule == "times"
    ):
        advice = "Put the text in quotes, with or without these words."
        raise Ambiguous("These words could be part of the text.", words[0].start, advice)
    if slot.terminal in ("VALUE", "UPPER", "TOLERANCE"):
        literal = values.is_amount(clause.text, clause.words[slot.start : slot.end])
        if extra.rule == "remark" or (extra.rule in _ASIDES and not literal):
            raise Misfit
    elif checks and extra.rule in ("purpose", "remark", "manner") and not closed:
        if is_capitalised(clause.words[slot.start]) or extra.rule != "manner":
            raise Misfit
    elif extra.rule == "platform" and not closed and "only" not in [word.key for word in words]:
        advice = "Put the name in quotes, or start the line with On Android, On iOS or On the web."
        raise Ambiguous("This could be a platform or part of the name.", words[0].start, advice)


def _ends_a_label(last: Token, purpose: list[Token]) -> bool:
    """`Tap Back to search`, or `Tap Go to sign in button`, where the role closes the whole name."""
    guard, keys = guards(), [word.key for word in purpose]
    leads_there = last.key in guard.leads and keys[1] in guard.destinations
    return "the" not in keys and (leads_there or keys[-1] in ("button", "link", "option"))


def _repeated(clause: Clause, tail: Clause, steps: list[s.Step]) -> list[s.Step]:
    words = tail.run("REPEATS" if "REPEATS" in tail else "OFTEN")
    times = tail.meaning("OFTEN") or values.number(words[0])
    step = steps[0]
    if isinstance(step, c.See) and len(steps) == 1:
        clause.unmark_expected()
        if "REPEATS" in tail:
            clause.mark(words, "expected")
        expected = c.Expected(times)
        return [c.Count(step.target, c.Comparison.EQUALS, expected, negated=step.negated)]
    if isinstance(step, c.Check | s.IfAppears | s.OnPlatform):
        raise Misfit
    if len(steps) > 1:
        raise Ambiguous("This doesn't say what is repeated.", words[0].start, "Use two lines.")
    if not times.isdecimal() or not 0 < int(times) <= MOST_REPEATS:
        advice = f"Give a whole number from 1 to {MOST_REPEATS}, written in the line itself."
        raise Ambiguous(f"A step can't be repeated {times} times.", words[0].start, advice)
    return steps * int(times)


def conditional(clause: Clause, steps: list[s.Step]) -> s.Step:
    """Put steps under the condition of an `If`."""
    position = clause.run("_IF")[0].start
    if _holds_check(steps):
        advice = "Put the check on its own line. For one platform, start it with On Android."
        raise Ambiguous("An If can't hold a check: it might be skipped.", position, advice)
    if asks_for_absence(clause):
        advice = 'Write what to do when something shows: If "Rate us" appears, tap Later.'
        raise Ambiguous("An If can only ask whether something appears.", position, advice)
    target = clause.target(Use.TOUCH) if "TARGET" in clause else clause.previous
    if target is None:
        raise Misfit
    return s.IfAppears(target, tuple(steps))


def _holds_check(steps: list[s.Step]) -> bool:
    return any(
        isinstance(step, c.Check) or _holds_check(list(getattr(step, "steps", ())))
        for step in steps
    )


def last_target(steps: list[s.Step]) -> Target | None:
    target: Target | None = getattr(steps[-1], "target", None)
    return target
