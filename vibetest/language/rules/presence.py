"""Checks that something is or isn't there, and where."""

from msgspec.structs import replace

from vibetest.language import values
from vibetest.language.clause import Clause, rule
from vibetest.language.names import Use, is_capitalised, is_prose, needs_quotes
from vibetest.language.places import is_place
from vibetest.language.refusals import Misfit
from vibetest.language.rules.verbs import check_not_text, check_sought, check_subject, negated
from vibetest.language.targets import Named, narrowed, shown_as
from vibetest.language.tokens import NUMBER
from vibetest.model import checks as c
from vibetest.model.steps import Step
from vibetest.model.targets import Relation, Role, Target


def _has_plural(named: Named) -> bool:
    return any(word.key.endswith("s") for word in named.name[1:3])


def _sighting(clause: Clause, named: Named, absent: bool) -> Step:
    target = named.target
    if not target.quoted and len(named.name) > 1:
        first, second = named.name[:2]
        if first.kind == NUMBER and is_prose(second) and _has_plural(named):
            raise needs_quotes(clause.text, named.name, "This could be a text or a count.")
        if first.key == "no" and "_SEE" not in clause:
            raise needs_quotes(clause.text, named.name, "This could be a text or its absence.")
    text = c.Expected(target.name, target.quoted)
    whole_text = target.name and not (
        target.anchor or target.ordinal or target.by_id or target.sides
    )
    if "NEVER" in clause:
        if not whole_text or absent:
            raise Misfit
        return c.Never(text)
    if target.role is Role.TOAST and whole_text:
        return c.Toast(text, negated=absent)
    if not absent and (shown := shown_as(clause.said("_A_NOTICE").rpartition(" ")[2])):
        target = replace(target, role=shown)
    return c.See(target, negated=absent, on_screen=clause.meaning("VISIBLE") == "now")


@rule
def see(clause: Clause) -> list[Step]:
    absent = negated(clause, never=True) != (clause.meaning("VISIBLE") == "no")
    denies = absent or "NEVER" in clause
    found = clause.listed(
        Use.ABSENT if denies else Use.SEEN,
        plural=clause.said("BE") == "are" and "_SEE" not in clause,
        joins="and or" if denies else "and",
    )
    loosely_said = clause.meaning("VISIBLE") == "offered" or clause.said("_SEE")[:3] in (
        "get",
        "rec",
    )
    for named in found:
        if loosely_said and not (named.noun and (named.target.quoted or "_SEE" not in clause)):
            raise Misfit
        if "_SEE" in clause or "_SHOWS" in clause:
            check_sought(clause, named)
    return [_sighting(clause, named, absent) for named in found]


@rule
def see_text(clause: Clause) -> list[Step]:
    """`I should find "Paid"` and `I see the message as "Paid"`: only quotes make these clear."""
    if not any(word.inset for word in clause.run("TARGET")):
        raise Misfit
    return see(clause)


@rule
def visible(clause: Clause) -> list[Step]:
    check_subject(clause, "VISIBLE")
    steps = see(clause)
    if isinstance(steps[0], c.See):
        check_not_text(clause, "VISIBLE", steps[0].target)
    return steps


@rule
def toast(clause: Clause) -> Step:
    if clause.meaning("VISIBLE") == "no":
        raise Misfit
    return c.Toast(clause.expected(), negated=negated(clause))


@rule
def see_in(clause: Clause) -> Step:
    """`I see "3" in the Total label` reads that label's value."""
    if not values.is_literal(clause.run("VALUE")) or clause.said("_IN") == "inside":
        raise Misfit
    absent, holder = negated(clause), clause.named(Use.SUBJECT)
    valued = holder.target.role is Role.FIELD or holder.noun == "label"
    elsewhere = holder.kind or is_place(clause.run("TARGET")) or clause.said("_IN") != "in"
    if not valued and (absent or elsewhere):
        raise Misfit
    return c.HasValue(holder.target, c.Comparison.CONTAINS, clause.expected(), negated=absent)


@rule
def see_as(clause: Clause) -> Step:
    if not clause.run("VALUE")[0].inset or clause.run("TARGET")[0].text != "the":
        raise Misfit
    target = clause.target(Use.SUBJECT)
    return c.HasValue(target, c.Comparison.EQUALS, clause.expected(), negated=negated(clause))


@rule
def see_with(clause: Clause) -> Step:
    """`I see the Total field with text "3"`. With no name before it, the text is the name."""
    named = clause.named(Use.SUBJECT)
    own_name = named.target.quoted or (named.name and named.target.role and named.article != "a")
    if negated(clause) or not own_name or not values.is_literal(clause.run("VALUE")):
        raise Misfit
    return c.HasValue(named.target, c.Comparison.EQUALS, clause.expected())


@rule
def placed(clause: Clause) -> Step:
    """`"A" should be below "B"`."""
    check_subject(clause, "RELATION")
    meaning, where = clause.meaning("RELATION"), clause.run("OTHER")
    if not ("BE" in clause or "VISIBLE" in clause):
        raise Misfit
    if meaning == "of" or is_capitalised(clause.run("RELATION")[0]):
        raise Misfit
    if values.is_amount(clause.text, where) or clause.meaning("VISIBLE") == "no":
        raise Misfit
    absent = negated(clause)
    what = clause.target(Use.ABSENT if absent else Use.SEEN)
    if meaning == "in" and is_place(clause.run("OTHER")) and "VISIBLE" in clause:
        raise Misfit
    anchor = clause.named(Use.ANCHOR, "OTHER")
    described = anchor.name and is_prose(anchor.name[0]) and not anchor.noun
    if what.anchor or (described and not what.quoted) or (described and not anchor.article):
        raise Misfit
    if meaning == "in" and (anchor.target.role is Role.FIELD or anchor.noun == "label"):
        text = c.Expected(what.name, what.quoted)
        return c.HasValue(anchor.target, c.Comparison.CONTAINS, text, negated=absent)
    return c.See(narrowed(what, Relation(meaning), anchor.target), negated=absent)


def _in_order(clause: Clause, targets: list[Target]) -> Step:
    if negated(clause) or clause.meaning("VISIBLE") == "no" or len(targets) < 2:
        advice = 'Give the order that is right: I should see "A", "B" and "C" in that order.'
        raise clause.unclear("This doesn't give an order.", "TARGET", advice)
    return c.InOrder(tuple(targets))


@rule
def in_order(clause: Clause) -> Step:
    found = clause.listed(Use.SEEN, plural=True, joins="and then")
    return _in_order(clause, [one.target for one in found])


@rule
def sequence(clause: Clause) -> Step:
    helped = {"MODAL", "BE", "VISIBLE", "_SEE"} & clause.parts.keys()
    if not (helped or "come" in clause.said("SEQUENCE")):
        raise Misfit
    check_subject(clause, "SEQUENCE")
    found = [clause.named(Use.SEEN), clause.named(Use.SEEN, "OTHER")]
    if any(one.name and (is_prose(one.name[0]) or one.name[0].kind == NUMBER) for one in found):
        raise Misfit
    targets = [one.target for one in found]
    return _in_order(clause, targets if clause.meaning("SEQUENCE") == "before" else targets[::-1])
