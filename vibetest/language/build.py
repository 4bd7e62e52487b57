"""A clause's steps: the cheapest reading that passes the guards, with its tails applied."""

from msgspec import Struct
from msgspec.structs import replace

from vibetest.language import grammar
from vibetest.language.clause import Clause
from vibetest.language.line import Span
from vibetest.language.names import is_capitalised
from vibetest.language.parts import Reading
from vibetest.language.refusals import Ambiguous, Misfit, Unclear
from vibetest.language.rules import BUILDERS
from vibetest.language.tails import apply_tail, last_target
from vibetest.language.tokens import Token
from vibetest.language.words import guards, is_a_kind, one_word
from vibetest.model import checks as c
from vibetest.model import steps as s
from vibetest.model.targets import Target

MOST_CLAUSE_TOKENS = 48
_PASSIVES = frozenset({"_TAPPED", "_RESTARTED", "_ROTATED", "_SENT"})


class Built(Struct):
    steps: list[s.Step]
    spans: list[Span]
    topic: Target | None = None
    """What a later "it" stands for. Nothing, after a purpose, which may name something else."""
    set_in: bool = False
    """Whether it opens with a place that narrows its target: `In the dialog, tap OK`."""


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
            if best and built.steps != best[1].steps and _only_slots_differ(reading, best[0]):
                advice = "Put the names and the values in quotes."
                raise Ambiguous("This can be read in two ways.", words[0].start, advice)
            best = best or (reading, built)
    if best is None:
        raise refusal
    return best[1]


def _only_slots_differ(one: Reading, other: Reading) -> bool:
    """Readings that differ only in where a slot ends have nothing to choose between them."""
    slots = [
        [part for part in reading.sequence if part.terminal in grammar.SLOTS]
        for reading in (one, other)
    ]
    return len(slots[0]) > 1 and slots[0] != slots[1] and one.extras == other.extras


def _build(clause: Clause) -> Built:
    if "PERSONA" in clause:
        _check_persona(clause)
    made = BUILDERS[clause.reading.rule](clause)
    steps = [made] if isinstance(made, s.Step) else list(made)
    checks = isinstance(steps[0], c.Check)
    if not checks and ("VERIFY" in clause or "able" in clause.said("SUBJECT")):
        raise Misfit
    if not _PASSIVES.isdisjoint(clause.parts):
        _check_passive(clause)
    for extra in clause.reading.extras:
        steps = apply_tail(clause, extra, steps, checks)
    clause.mark_keywords()
    if checks:
        steps = [_unscrolled(step) for step in steps]
    purpose = clause.has_tail("purpose")
    target = last_target(steps)
    set_in = clause.has_tail("setting") and bool(target and (target.anchor or target.sides))
    return Built(steps, clause.spans, None if purpose else target or clause.previous, set_in)


def _unscrolled(check: s.Step) -> s.Step:
    """Scrolling would bring anything to the top of the screen."""
    target = check.targets[0] if isinstance(check, c.InOrder) else last_target([check])
    return replace(check, on_screen=True) if target and target.sides else check


def _check_passive(clause: Clause) -> None:
    """`When "Save" is tapped` tells of an action. After any other keyword it could be a check."""
    hedged = {"MODAL", "NOT", "NEVER", "_STILL"} & clause.parts.keys()
    if clause.keyword != "when" or hedged or clause.said("BE") != "is":
        raise Misfit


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
    if len(words) == 3 and words[0].key == "the" and words[2].key in one_word("SUBJECT"):
        words = [words[0], words[2]] if words[1].key not in guard.changers else words
    introduced = len(words) > 1 and words[0].key in ("the", "user")
    names = words[1:] if introduced else words
    for word in names:
        if any(
            word.key in one
            for one in (guard.machines, guard.changers, guard.qualifiers, guard.verbs)
        ):
            raise Misfit
        if is_a_kind(word.key):
            raise Misfit
        person = word.key in one_word("SUBJECT") or (word.inset and words[0].key == "user")
        if not (person or (is_capitalised(word) and word.text.isalpha())):
            raise Misfit
    if not names:
        raise Misfit
