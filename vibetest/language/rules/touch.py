"""Taps, drags, swipes and scrolls."""

import re

from vibetest.language.asides import check_aside
from vibetest.language.clause import Clause, rule
from vibetest.language.names import Use, is_capitalised, is_prose
from vibetest.language.places import check_place
from vibetest.language.refusals import Ambiguous, Misfit
from vibetest.language.rules.verbs import asks_for_absence
from vibetest.language.targets import Named, narrowed
from vibetest.language.tokens import NUMBER, quote
from vibetest.language.words import guards, one_word, sorts_of_thing
from vibetest.model import checks
from vibetest.model import steps as s
from vibetest.model.targets import Relation, Role, Target

_CHORD = re.compile(r"(?:cmd|command|ctrl|control|alt|option|shift|win|⌘)\s*\+", re.IGNORECASE)
_BARE_TAPS = ("tap", "taps", "click", "clicks")


@rule
def tap(clause: Clause) -> list[s.Step]:
    found = clause.listed(Use.TOUCH, joins="and then >")
    name = found[0].target.name
    verb = clause.said("_TAP")
    if verb.startswith(("press", "hit")):
        _check_not_a_key(clause, found[0].target)
    if verb.endswith(" to") and not _follows_to(found[0], verb):
        raise Misfit
    unnamed = name in sorts_of_thing() and not (found[0].noun or found[0].target.quoted)
    if unnamed and clause.words[-1].text == "list":
        advice = "Write its words as the screen shows them, or count rows: Tap the first row."
        raise Ambiguous(f"This doesn't say which {name}.", clause.run("TARGET")[0].start, advice)
    if verb.startswith(("select", "choose", "pick")) and found[0].name:
        _check_choice(clause, found[0])
    return [s.Tap(one.target) for one in found]


def _follows_to(named: Named, verb: str) -> bool:
    """`Click to Offers` names a control, where `Tap to Continue` and `Click to wake` do not."""
    if named.noun or named.article or named.target.quoted or not named.name:
        return True
    first = named.name[0]
    return verb.startswith("click") and is_capitalised(first) and first.key not in guards().verbs


def _check_not_a_key(clause: Clause, target: Target) -> None:
    name = target.name
    if name in guards().hardware or name == "menu key" or _CHORD.match(name):
        advice = 'Write: Ask a person to "…". For a button on the screen, write Tap.'
        raise Ambiguous(f"No step can press “{name}”.", clause.run("TARGET")[0].start, advice)
    if name.lower() in one_word("KEY") and target.anchor and not target.role:
        advice = f"A key goes to the focused field: `Press {name.lower()}`."
        raise Ambiguous("A key can't be aimed.", clause.run("TARGET")[0].start, advice)


@rule
def tap_it(clause: Clause) -> s.Step:
    """`Scroll to Save and tap`."""
    if clause.previous is None or clause.said("_TAP") not in _BARE_TAPS:
        raise Misfit
    return s.Tap(clause.previous)


@rule
def tap_switch(clause: Clause) -> s.Step:
    """`Tap the Sync switch to off`."""
    target = clause.target(Use.TOUCH)
    if target.role is not Role.SWITCH:
        raise Misfit
    return s.Toggle(target, clause.meaning("ON_OFF") == "on")


def _check_choice(clause: Clause, named: Named) -> None:
    """`Select Pay` is a tap, but a line that speaks of a picker must say which is which."""
    guard, name, first = guards(), named.target.name, named.name[0]
    choice, _, picker = name.partition(" for ")
    if named.target.quoted:
        before = clause.words[clause.words.index(first) - 1]
        choice, picker = name, before.text if before.key in guard.attributes else ""
    elif first.key in guard.verbs - guard.data:
        return
    elif _is_a_sort(named):
        advice = 'Name the choice: Select "Norway" from Country.'
        raise clause.unclear(f"This doesn't say which {name}.", "TARGET", advice)
    if picker:
        advice = f"If so: `Select {quote(choice)} from {picker}`. If not: `Tap {quote(name)}`."
        raise Ambiguous(f"“{picker}” may be a picker to open first.", first.start, advice)


def _is_a_sort(named: Named) -> bool:
    """`the country`, `the team members`, `the day from the day picker`."""
    words = named.target.name.split()
    if not is_prose(named.name[0]):
        return (
            bool(named.article and not named.noun) and " ".join(words).lower() in sorts_of_thing()
        )
    several = named.article and len(words) > 1 and re.search("[^su]s$", words[-1])
    sort = several or not sorts_of_thing().isdisjoint(words)
    return "from" in words or bool(sort and not named.noun)


@rule
def tapped(clause: Clause) -> s.Step:
    named = clause.named(Use.TOUCH)
    if not (named.target.quoted or named.target.role):
        raise Misfit
    return s.Tap(named.target)


@rule
def tap_for(clause: Clause) -> list[s.Step]:
    """`Close the sheet by tapping Done`: the purpose comes first."""
    purpose = clause.run("OTHER")
    if purpose[0].key not in guards().verbs or any(word.inset for word in purpose):
        raise Misfit
    check_aside(purpose)
    clause.mark(purpose, "noise")
    return [s.Tap(clause.target(Use.TOUCH))]


@rule
def path(clause: Clause) -> list[s.Step]:
    """`Go to Settings > About`, or `Open the Orders tab`. Other places need their taps."""
    found = clause.listed(Use.TOUCH, joins=">")
    if len(found) == 1 and found[0].target.role is not Role.TAB:
        raise Misfit
    return [s.Tap(one.target) for one in found]


@rule
def bare_path(clause: Clause) -> list[s.Step]:
    words = clause.run("TARGET")
    if re.search("verif|assert|validat", clause.said("VERIFY")):
        target = clause.target(Use.SEEN) if any(word.inset for word in words) else None
        if target and not target.role and not target.anchor:
            return [checks.See(target)]
    heads = [words[index + 1] for index, word in enumerate(words[:-1]) if word.key == ">"]
    if not heads or any(is_prose(word) or word.kind == NUMBER for word in (words[0], *heads)):
        raise Misfit
    if words[0].key in guards().verbs and words[1].key != ">":
        raise Misfit
    return [s.Tap(one.target) for one in clause.listed(Use.TOUCH, joins=">")]


@rule
def double_tap(clause: Clause) -> s.Step:
    return s.DoubleTap(clause.target(Use.TOUCH))


@rule
def long_press(clause: Clause) -> s.Step:
    return s.LongPress(clause.target(Use.TOUCH), clause.seconds())


@rule
def tap_at(clause: Clause) -> s.Step:
    return s.TapAt(*clause.numbers())


@rule
def drag(clause: Clause) -> s.Step:
    if clause.said("OTHER").removeprefix("the ") in ("left", "right", "top", "bottom"):
        raise Misfit
    return s.Drag(clause.target(Use.TOUCH), clause.target(Use.TOUCH, "OTHER"))


@rule
def pull_to_refresh(clause: Clause) -> s.Step:
    return s.PullToRefresh()


@rule
def pinch(clause: Clause) -> s.Step:
    return s.Pinch(clause.meaning("ZOOM") == "in", clause.optional(Use.TOUCH))


@rule
def swipe(clause: Clause) -> s.Step:
    _check_not_place(clause, "TARGET")
    return s.Swipe(s.Direction(clause.meaning("DIRECTION")), clause.optional(Use.TOUCH))


@rule
def swipe_to(clause: Clause) -> s.Step:
    return s.ScrollTo(_sought(clause), s.Direction(clause.meaning("DIRECTION")).opposite)


@rule
def scroll(clause: Clause) -> s.Step:
    way, end = clause.meaning("DIRECTION"), clause.meaning("END")
    if way and end and way != end and not clause.said("END").endswith(("end", "beginning")):
        advice = "Write Scroll to the top, or Scroll to the bottom."
        raise Ambiguous("This scrolls two ways at once.", clause.run("END")[0].start, advice)
    of_a_page = end and clause.said("OTHER").endswith((" screen", " page"))
    if of_a_page:
        check_place(clause.run("OTHER"))
        clause.mark(clause.run("OTHER"), "noise")
    container = None if of_a_page else _container(clause)
    return s.Scroll(s.Direction(way or end), container, to_end=bool(end))


@rule
def scroll_to(clause: Clause) -> s.Step:
    target, container = _sought(clause), _container(clause)
    if container and container.name:
        target = narrowed(target, Relation.IN, container)
    way = clause.meaning("DIRECTION")
    return s.ScrollTo(target, s.Direction(way) if way else None)


def _container(clause: Clause) -> Target | None:
    if "OTHER" not in clause:
        return None
    _check_not_place(clause, "OTHER")
    named = clause.named(Use.ANCHOR, "OTHER")
    if len(named.name) > 1 and is_prose(named.name[0]) and not (named.article or named.noun):
        raise Misfit
    return named.target


def _check_not_place(clause: Clause, terminal: str) -> None:
    """`Scroll down on the Cart screen` moves whatever is there."""
    if "_ON" in clause and clause.said(terminal).endswith((" screen", " page")):
        raise Misfit


def _sought(clause: Clause) -> Target:
    if asks_for_absence(clause):
        raise Misfit
    if clause.said("TARGET").removeprefix("the ") in ("top", "bottom", "end", "left", "right"):
        raise Misfit
    return clause.target(Use.TOUCH)
