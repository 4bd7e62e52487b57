"""Seeded property and fuzz tests."""

from enum import Enum

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Struct, structs

from vibetest.language import complete, describe, grammar, parse_line, reading
from vibetest.model import checks as c
from vibetest.model import steps as s
from vibetest.model.platforms import Platform
from vibetest.model.targets import Relation, Role, Side, Target

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)

KEYWORDS = sorted(word for word in grammar.clauses().vocabulary | grammar.targets().vocabulary)
PIECES = [
    '"x"',
    "Save",
    "5",
    "$5",
    "<n>",
    "?",
    "(",
    ")",
    ",",
    "**",
    "'",
    '"',
    "\\",
    "保存",
    "²",
    ".",
]
COMMON = "I the Tap Type into should be not see and to in on If appears, times Wait for button of"
words = st.one_of(*map(st.sampled_from, (KEYWORDS, PIECES, COMMON.split())))
soup = st.lists(words, min_size=1, max_size=9).map(" ".join)

awkward = st.text(" aA5\"“”'\\<>(),.*_#?é保", min_size=1, max_size=8)
texts = st.one_of(soup, soup.map(str.title), awkward).filter(lambda text: text.strip(" ?"))
numbers = st.sampled_from(["5", "0.25", "<n>"])
roles = st.sampled_from([None, Role.BUTTON, Role.FIELD, Role.SWITCH, Role.TAB, Role.RADIO])
names = st.builds(
    Target,
    texts,
    by_id=st.booleans(),
    quoted=st.booleans(),
    role=roles,
    ordinal=st.none() | st.sampled_from([1, 3, 12, -1]),
)
targets = names | st.builds(
    structs.replace,
    names,
    relation=st.sampled_from(list(Relation)),
    anchor=names.filter(lambda one: one.role is not Role.TAB),
)
amounts = st.builds(c.Expected, st.sampled_from(["5", "-$1,200.50", "7.5%", "<n>", "?"]))
quoted = st.builds(c.Expected, texts, st.just(True))
check_options = {
    "negated": st.booleans(),
    "seconds": st.none() | numbers,
    "on_screen": st.booleans(),
}
actions = st.one_of(
    *(st.builds(kind, targets) for kind in (s.Tap, s.DoubleTap, s.Clear)),
    st.builds(s.LongPress, targets, st.none() | numbers),
    st.builds(s.Swipe, target=st.none() | targets),
    st.builds(s.Scroll, container=st.none() | names, to_end=st.booleans()),
    st.builds(s.ScrollTo, targets, st.none() | st.sampled_from(list(s.Direction))),
    st.builds(s.Drag, targets, targets),
    *(st.builds(kind, texts, st.none() | targets) for kind in (s.Type, s.Paste, s.Pick)),
    st.builds(s.SetValue, targets, texts),
    st.builds(s.Toggle, targets, st.none() | st.booleans()),
    st.builds(s.WaitFor, targets, st.booleans(), st.none() | numbers),
    st.builds(s.Remember, targets, st.just("kept value")),
    st.builds(s.AskPerson, st.tuples(texts, texts)),
    *(st.builds(kind, texts) for kind in (s.OpenLink, s.Screenshot, s.Waive, s.CallHook)),
    st.builds(s.PressKey),
)
sides = st.sampled_from([(Side.TOP,), (Side.LEFT,), (Side.BOTTOM, Side.RIGHT)])
at_a_side = st.builds(structs.replace, targets, sides=sides)
checks = st.one_of(
    st.builds(c.HasState, at_a_side, on_screen=st.just(True)),
    st.builds(c.See, targets, **check_options),
    st.builds(c.HasState, targets, **check_options),
    st.builds(
        c.HasValue, targets, st.sampled_from(list(c.Comparison)[:4]), quoted, **check_options
    ),
    st.builds(c.HasValue, targets, st.sampled_from(list(c.Comparison)[:-1]), amounts),
    st.builds(c.HasValue, targets, st.just(c.Comparison.BETWEEN), amounts, amounts),
    st.builds(c.HasValue, targets, st.just(c.Comparison.EQUALS), amounts, tolerance=amounts),
    st.builds(c.Count, targets, st.just(c.Comparison.AT_MOST), st.just(c.Expected("2"))),
    st.builds(c.InOrder, st.tuples(names, names, names)),
    *(st.builds(kind, quoted, negated=st.booleans()) for kind in (c.Toast, c.Logged)),
    st.builds(c.Never, quoted),
)
any_step = st.one_of(
    actions,
    st.builds(s.Tap, at_a_side),
    checks,
    st.builds(s.IfAppears, targets, st.tuples(actions, actions)),
    st.builds(s.OnPlatform, st.just((Platform.IOS, Platform.WEB)), st.tuples(actions | checks)),
)


def essence(value):
    """Without the quotes around names, or the longer readings that leaving them off brings."""
    if isinstance(value, Target):
        value = structs.replace(value, quoted=False, longer=())
    if isinstance(value, Struct):
        return type(value), essence(structs.astuple(value))
    return tuple(map(essence, value)) if isinstance(value, tuple) else value


@seeded
@given(any_step)
def test_a_described_step_reads_back(step):
    assert essence(parse_line(describe(step)).steps) == essence((step,)), describe(step)


@seeded
@given(soup | st.text(max_size=30))
def test_any_line_gives_steps_or_a_clear_error(text):
    line = parse_line(text, ("Log in as <user>", "<who> pays", '"'))
    complete(text, ["Log in as <user>"], ["Save"])
    if line.error:
        assert line.error.message
        assert line.error.advice
        assert 1 <= line.error.column <= len(text) + 1
        assert not line.steps
    for step in line.steps:
        assert reading(step)["action"]
        assert describe(step)
    ends = [
        edge for start, end, kind in line.spans if kind != "placeholder" for edge in (start, end)
    ]
    assert ends == sorted(ends)


SOUND = [
    'I tap the "Save" button on the Cart screen to keep the deal ( top right )',
    "Tap Save to open the list",
    'Type "x" into the Note field using the keyboard',
    'I should see an error message "Oops" at the top of the page',
    "Total should be $5 within 3 seconds",
    "In the dialog , verify that the Pay button is enabled",
    "Dana goes back to leave the form",
    "Wait 2 seconds for the list to load",
    "Open the Deals app",
    "Scroll down until I see Notes",
]
CHANGERS = ["not", "never", "unless", "only", "twice", "at least", "if", "or", "until", "except"]


def texts_in(value):
    if isinstance(value, Struct):
        return texts_in(
            tuple(getattr(value, name) for name in value.__struct_fields__ if name != "longer")
        )
    if isinstance(value, tuple):
        return " ".join(map(texts_in, value))
    return value if isinstance(value, str) and not isinstance(value, Enum) else ""


def test_no_word_that_changes_the_meaning_is_dropped():
    for line in SOUND:
        before, said = parse_line(line).steps, line.split()
        assert before, line
        for changer in CHANGERS:
            for at in range(len(said) + 1):
                changed = " ".join([*said[:at], changer, *said[at:]])
                after = parse_line(changed).steps
                obeyed = len(after) != len(before) or type(after[0]) is not type(before[0])
                obeyed = obeyed or essence(after) != essence(before)
                assert obeyed or "verify if" in changed or "Wait at least 2" in changed, changed
                if after and changer not in ("not", "never", "twice", "at least"):
                    assert changer in texts_in(after), changed
