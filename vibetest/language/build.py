"""A clause's steps: the cheapest reading that passes the guards, with its tails applied."""

from msgspec import Struct
from msgspec.structs import replace

from vibetest.language import asides, grammar, rules, values
from vibetest.language.clause import BUILDERS, Clause
from vibetest.language.line import Span, SpanKind
from vibetest.language.names import Use, is_capitalised, is_prose
from vibetest.language.parts import Reading
from vibetest.language.refusals import Ambiguous, Misfit, Unclear
from vibetest.language.tokens import Token
from vibetest.language.words import guards, synonyms
from vibetest.model import checks as c
from vibetest.model import steps as s
from vibetest.model.platforms import Platform
from vibetest.model.targets import Target

MOST_REPEATS = 100
MOST_CLAUSE_TOKENS = 48
_DROPPED = frozenset({"place", "setting", "purpose", "remark", "manner"})
_INSEPARABLE = {("try", "again"), ("show", "again"), ("next", "to"), ("adjacent", "to")}
_NOISE = frozenset({"SUBJECT", "PERSONA", "_ADVERB", "_NEXT"})
_MARKED_BY_RULES = grammar.SLOTS - {"PERSONA"} | {"QUOTE", *grammar.NUMBERS}


class Built(Struct):
    steps: list[s.Step]
    spans: list[Span]


def build(text: str, words: list[Token], keyword: str, previous: Target | None) -> Built:
    if len(words) > MOST_CLAUSE_TOKENS:
        why = f"A step has at most {MOST_CLAUSE_TOKENS} words outside quotes."
        raise Unclear(why, words[MOST_CLAUSE_TOKENS].start, "Put long texts in quotes.")
    refusal: Misfit = Misfit()
    best: tuple[Reading, Built] | None = None
    for reading in grammar.clauses().read(words):
        if best and reading.cost > best[0].cost:
            break
        if reading.rule not in BUILDERS or (best and reading.rule != best[0].rule):
            continue
        try:
            built = _build(Clause(text, words, reading, keyword, previous))
        except Ambiguous:
            if best is None:
                raise
        except Misfit as misfit:
            refusal = refusal if isinstance(refusal, Unclear) else misfit
        else:
            if best and built.steps != best[1].steps and _same_terminals(reading, best[0]):
                advice = "Put the names and the values in quotes."
                raise Ambiguous("This can be read in two ways.", words[0].start, advice)
            best = best or (reading, built)
    if best is None:
        raise refusal
    return best[1]


def _same_terminals(one: Reading, other: Reading) -> bool:
    """Readings that differ only in where a slot ends have nothing to choose between them."""
    slots = [
        [part for part in reading.sequence if part.terminal in grammar.SLOTS]
        for reading in (one, other)
    ]
    return len(slots[0]) > 1 and slots[0] != slots[1] and not one.extras


def _build(clause: Clause) -> Built:
    if "PERSONA" in clause:
        _check_persona(clause)
    made = BUILDERS[clause.reading.rule](clause)
    steps = [made] if isinstance(made, s.Step) else list(made)
    checks = isinstance(steps[0], c.Check)
    if not checks and ("VERIFY" in clause or "able" in clause.said("SUBJECT")):
        raise Misfit
    for extra in clause.reading.extras:
        steps = _apply(clause, extra, steps, checks)
    mark_keywords(clause)
    return Built(steps, clause.spans)


def mark_keywords(clause: Clause) -> None:
    words = clause.words
    for terminal, start, end, _ in clause.reading.sequence:
        if terminal not in _MARKED_BY_RULES:
            kind: SpanKind = "noise" if terminal in _NOISE else "verb"
            clause.spans.append(Span(words[start].start, words[end - 1].end, kind))


def _check_persona(clause: Clause) -> None:
    """`Dana selects`, `the Buyer has opened`: a name, and a verb that agrees with it."""
    guard, words = guards(), clause.run("PERSONA")
    verb = clause.words[clause.parts["PERSONA"][0].end].key
    if words[-1].key == "has":
        words = words[:-1]
    elif not (verb.endswith("s") or "MODAL" in clause or "NOT" in clause or verb == "long"):
        raise Misfit
    if verb in ("press", "dismiss", "focus") and words == clause.run("PERSONA"):
        raise Misfit
    introduced = len(words) > 1 and words[0].key in ("the", "user")
    names = words[1:] if introduced else words
    for word in names:
        if (
            word.key in guard.machines
            or word.key in guard.changers | guard.qualifiers | guard.verbs
        ):
            raise Misfit
        if (word.key,) in synonyms()["ROLE"] or (word.key,) in synonyms()["NOUN"]:
            raise Misfit
        person = (word.key,) in synonyms()["SUBJECT"] or (word.inset and words[0].key == "user")
        if not (person or (is_capitalised(word) and word.text.isalpha())):
            raise Misfit
    if not names:
        raise Misfit


def _apply(clause: Clause, extra: Reading, steps: list[s.Step], checks: bool) -> list[s.Step]:
    tail = Clause(clause.text, clause.words, extra, previous=last_target(steps))
    words = clause.words[extra.sequence[0].start : extra.sequence[-1].end]
    if extra.rule != "setting":
        _check_parted(clause, extra, words, checks)
    if extra.rule in _DROPPED:
        _check_dropped(tail, checks)
        clause.mark(words, "noise")
        return steps
    match extra.rule:
        case "times":
            steps = _repeated(tail, steps)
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
    mark_keywords(tail)
    clause.spans += tail.spans
    return steps


def _check_parted(clause: Clause, extra: Reading, words: list[Token], checks: bool) -> None:
    """A tail that touches unquoted words is cut from them only where that loses nothing."""
    start = extra.sequence[0].start
    slot = next((part for part in clause.reading.sequence if part.end == start), None)
    last = clause.words[start - 1]
    if slot is None or slot.terminal not in grammar.SLOTS or last.inset:
        return
    if is_capitalised(words[0]) or (last.key, words[0].key) in _INSEPARABLE:
        raise Misfit
    closed = (last.text,) in synonyms()["ROLE"]
    if words[0].key == "once" and not (closed or checks):
        raise Misfit
    if slot.terminal in ("VALUE", "UPPER", "TOLERANCE"):
        literal = values.is_amount(clause.text, clause.words[slot.start : slot.end])
        if extra.rule == "remark" or (extra.rule in _DROPPED and not literal):
            raise Misfit
    elif checks and extra.rule in ("purpose", "remark", "manner") and not closed:
        if is_capitalised(clause.words[slot.start]) or extra.rule != "manner":
            raise Misfit
    elif extra.rule == "platform" and not closed and "only" not in [word.key for word in words]:
        advice = "Put the name in quotes, or start the line with On Android, On iOS or On the web."
        raise Ambiguous("This could be a platform or part of the name.", words[0].start, advice)


def _check_dropped(tail: Clause, checks: bool) -> None:
    match tail.reading.rule:
        case "place" | "setting":
            asides.check_place(tail.run("ASIDE"), narrows=tail.reading.rule == "place")
        case "purpose":
            asides.check_purpose(tail.run("ASIDE"))
        case "remark":
            asides.check_remark(tail.run("ASIDE"), on_a_check=checks)


def _repeated(tail: Clause, steps: list[s.Step]) -> list[s.Step]:
    words = tail.run("REPEATS" if "REPEATS" in tail else "OFTEN")
    times = tail.meaning("OFTEN") or values.number(words[0])
    step = steps[0]
    if isinstance(step, c.See) and len(steps) == 1:
        tail.spans.append(
            Span(words[0].start + words[0].inset, words[0].end - words[0].inset, "expected")
        )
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
    if holds_check(steps):
        advice = "Put the check on its own line. For one platform, start it with On Android."
        raise Ambiguous("An If can't hold a check: it might be skipped.", position, advice)
    if rules.presence.negations(clause) or "NEVER" in clause or clause.meaning("VISIBLE") == "no":
        advice = 'Write what to do when something shows: If "Rate us" appears, tap Later.'
        raise Ambiguous("An If can only ask whether something appears.", position, advice)
    target = clause.target(Use.TOUCH) if "TARGET" in clause else clause.previous
    if target is None:
        raise Misfit
    return s.IfAppears(target, tuple(steps))


def holds_check(steps: list[s.Step]) -> bool:
    return any(
        isinstance(step, c.Check) or holds_check(list(getattr(step, "steps", ()))) for step in steps
    )


def last_target(steps: list[s.Step]) -> Target | None:
    target: Target | None = getattr(steps[-1], "target", None)
    return target
