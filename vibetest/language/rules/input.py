"""Typing, choosing, switching and keys."""

from vibetest.language import values
from vibetest.language.clause import Clause, rule
from vibetest.language.names import Use, check_name, is_capitalised, is_prose
from vibetest.language.refusals import Ambiguous, Misfit
from vibetest.language.rules.verbs import check_field
from vibetest.language.tokens import Token, written
from vibetest.language.words import guards, one_word, sorts_of_thing
from vibetest.model import steps as s
from vibetest.model.targets import Role, Target

_SWITCHES = (" switch", " toggle", " checkbox")


def _field(clause: Clause, index: int = 0) -> Target | None:
    """The field that a step names. None leaves it to the focus, so no place may be dropped."""
    if "TARGET" not in clause:
        if clause.has_tail("place"):
            raise Misfit
        return None
    if clause.said("_IN") == "to" and clause.run("TARGET", index)[0].key in guards().verbs:
        raise Misfit
    if clause.run("TARGET", index)[-1].text in guards().forms:
        raise Misfit
    return clause.target(Use.FIELD, index=index)


@rule
def type_text(clause: Clause) -> list[s.Step]:
    fields = [_field(clause, index) for index in range(len(clause.parts["VALUE"]))]
    return [
        s.Type(clause.typed(field.name if field else None, index), field)
        for index, field in enumerate(fields)
    ]


@rule
def type_literal(clause: Clause) -> list[s.Step]:
    """`Enter the code as "1"`, `Enter "bob" as the user`: only a literal shows which is which."""
    steps: list[s.Step] = []
    for index in range(len(clause.parts["VALUE"])):
        value, field = clause.run("VALUE", index), clause.run("TARGET", index)
        before = clause.words[clause.parts["VALUE"][index].start - 1]
        if not (
            values.is_literal(value) or (before.key in (":", "as") and _is_entry(field, value))
        ):
            raise Misfit
        if field[-1] is before:
            labelled = value[0].inset or field[-1].key in guards().data
            if not labelled or field[-1].inset or field[-1].key in guards().prepositions:
                raise Misfit
        target = clause.target(Use.FIELD, index=index)
        steps.append(s.Type(clause.typed(target.name, index), target))
    return steps


def _is_entry(label: list[Token], value: list[Token]) -> bool:
    """In `city as New York`, the capitals show which is which."""
    plain = all(map(is_prose, label)) and label[0].key not in guards().verbs - guards().data
    return plain and all(map(is_capitalised, value))


@rule
def type_amount(clause: Clause) -> list[s.Step]:
    """`Enter a deposit of 500`, but not `Enter the last digits of 4242`."""
    field = clause.run("TARGET")
    if not all(map(is_prose, field)) or any(word.key in guards().parts for word in field):
        raise Misfit
    if not values.is_amount(clause.text, clause.run("VALUE")):
        raise Misfit
    return type_literal(clause)


@rule
def put(clause: Clause) -> list[s.Step]:
    """`Put "Milk" in the Note field` types, but `Put "Milk" in Cart` does not."""
    if clause.target(Use.SUBJECT).role is not Role.FIELD:
        raise Misfit
    clause.spans.clear()
    return type_literal(clause)


@rule
def paste(clause: Clause) -> s.Step:
    field = _field(clause)
    return s.Paste(
        clause.typed(field.name if field else None) if "VALUE" in clause else None, field
    )


@rule
def clear(clause: Clause) -> s.Step:
    field = _field(clause)
    if field:
        check_field(clause, field, "Clear empties a field. For anything else, write the taps.")
    return s.Clear(field)


@rule
def set_value(clause: Clause) -> s.Step:
    words = clause.run("VALUE")
    clause.mark(words, "value")
    return s.SetValue(clause.target(Use.FIELD), values.setting(clause.text, words))


@rule
def slide(clause: Clause) -> s.Step:
    words, target = clause.run("VALUE"), clause.target(Use.FIELD)
    slides = target.role is Role.SLIDER or words[0].text.endswith("%")
    if not values.is_amount(clause.text, words) or not (slides or "slid" in clause.said("_SLIDE")):
        raise Misfit
    return s.SetValue(target, clause.typed())


@rule
def toggle(clause: Clause) -> list[s.Step]:
    state = clause.meaning("ON_OFF") or clause.meaning("ENABLE")
    said = clause.said("TARGET")
    if said.partition(" ")[0] in ("to", "between", *(() if state else ("on", "off"))):
        raise Misfit
    if (
        clause.words[-1].key in ("device", "phone", "emulator", "simulator")
        and clause.reading.extras
    ):
        advice = 'For the phone, write `Ask a person to "…"`. For the app, drop this.'
        raise Ambiguous("No step can change this on the phone.", clause.words[-1].start, advice)
    if clause.said("ON_OFF").startswith('"'):
        is_last = clause.parts["ON_OFF"][0].start > clause.parts["TARGET"][0].start
        if not is_last or ("_SET" in clause and not clause.said("TARGET").endswith(_SWITCHES)):
            raise Misfit
    return [
        s.Toggle(one.target, state == "on" if state else None) for one in clause.listed(Use.TOUCH)
    ]


@rule
def tick(clause: Clause) -> s.Step:
    """`Check` also means verify, so it ticks only what is called a checkbox."""
    named = clause.named(Use.TOUCH)
    if named.target.role not in (Role.CHECKBOX, Role.SWITCH, Role.RADIO) and named.noun != "box":
        raise Misfit
    return s.Toggle(named.target, on=True)


@rule
def pick(clause: Clause) -> s.Step:
    if clause.said("TARGET").split()[-1:] in (["menu"], ["screen"], ["page"], ["bar"]):
        raise Misfit
    return s.Pick(_option(clause), clause.optional(Use.FIELD))


@rule
def pick_in(clause: Clause) -> s.Step:
    target = clause.optional(Use.FIELD)
    if target and target.role is not Role.PICKER:
        raise Misfit
    return s.Pick(_option(clause), target)


@rule
def pick_as(clause: Clause) -> s.Step:
    """`Select English as the language`, but not `Select Mark as read`."""
    if not (values.is_literal(clause.run("VALUE")) or clause.run("TARGET")[0].text == "the"):
        raise Misfit
    return s.Pick(_option(clause), clause.target(Use.FIELD))


@rule
def pick_named(clause: Clause) -> s.Step:
    """`Select size: "M"` and `Select size as Large`, but not `Select the option: "M"`."""
    picker = clause.run("TARGET")
    if picker[-1].key in one_word("AN_OPTION") or picker[0].inset:
        raise Misfit
    if "QUOTE" in clause:
        return s.Pick(clause.quoted(), clause.target(Use.FIELD))
    option = clause.run("NAME")
    if not _is_entry(picker, option):
        raise Misfit
    clause.mark(option, "value")
    return s.Pick(written(clause.text, option), clause.target(Use.FIELD))


def _option(clause: Clause) -> str:
    words = clause.entered()
    if words[0].text == "the" and len(words) > 1 and not is_prose(words[1]):
        words = words[1:]
    if len(words) == 2 and words[0].inset and words[1].text in sorts_of_thing():
        words = words[:1]
    clause.mark(words, "value")
    if values.is_literal(words):
        return words[0].text
    if is_prose(words[0]) and clause.said("TARGET").removeprefix("the ") in ("", "list"):
        raise Misfit
    if words[0].key in guards().verbs and "TARGET" in clause and is_prose(clause.run("TARGET")[0]):
        raise Misfit
    trailing = [one for one in clause.parts.get("_AN_OPTION", ()) if one.start > 1]
    if any(is_capitalised(clause.words[part.start]) for part in trailing):
        raise Misfit
    check_name(clause.text, words, Use.TOUCH)
    return (
        values.typed(clause.text, words, "") if is_prose(words[0]) else written(clause.text, words)
    )


@rule
def press_key(clause: Clause) -> s.Step:
    return s.PressKey(s.Key(clause.meaning("KEY") or clause.meaning("KEY_NAME")))


@rule
def hide_keyboard(clause: Clause) -> s.Step:
    return s.HideKeyboard()
