import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.screen.asking import both, holds, verdict, web
from tests.trees import android, button, field, ios, item, scroller, text
from vibetest.model.checks import Comparison, Count, Expected, InOrder
from vibetest.model.targets import Role, Target
from vibetest.screen import Why, judge, read_screen

BOX = (0, 50, 400, 750)


def sweep(phone, rows, stride=420, extra=()):
    end = max(50 * len(rows) - 700, 0)
    lists = (scroller(*rows, *extra, box=BOX, offset=at) for at in [*range(0, end, stride), end])
    return [phone(text("Orders"), one) for one in lists]


def counted(target, sources):
    check = Count(target, Comparison.AT_LEAST, Expected("0"))
    judgement = judge(check, [read_screen(source) for source in sources])
    return judgement.refusal.why if judgement.refusal else int(judgement.observed)


def ordered(names, sources):
    return judge(InOrder(tuple(map(Target, names))), [read_screen(source) for source in sources])


@both
@settings(derandomize=True, max_examples=15, deadline=None)
@given(st.lists(st.booleans(), min_size=1, max_size=40), st.integers(200, 520))
def test_rows_are_counted_once_however_the_list_moves(phone, paid, stride):
    rows = [
        item(text(f"No. {n}"), text("Paid" if is_so else "Due")) for n, is_so in enumerate(paid)
    ]
    sources = sweep(phone, rows, stride)
    assert counted(Target("Paid"), sources) == sum(paid)
    assert counted(Target(role=Role.ITEM), sources) == len(paid)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(
    st.lists(st.sampled_from(["Paid", "Due", "Lost"]), min_size=15, max_size=35),
    st.integers(200, 520),
)
def test_rows_that_repeat_are_counted_right_or_refused(names, stride):
    sources = sweep(android, [item(text(name)) for name in names], stride)
    assert counted(Target("Paid"), sources) in (names.count("Paid"), Why.AMBIGUOUS)


def cards(phone, names, height, **more):
    """The snapshots of a run, whose slides are 420 long."""

    def at(offset):
        tops = (50 + n * height - offset for n in range(len(names)))
        rows = (
            item(text(name, box=(0, top + 10, 400, top + 40)), box=(0, top, 400, top + height))
            for name, top in zip(names, tops, strict=True)
            if not more or -height < top - 50 < 700
        )
        return phone(text("Orders"), scroller(*rows, box=BOX, **more))

    end = max(height * len(names) - 700, 0)
    return [at(offset) for offset in [*range(0, end, 420), end]]


@both
@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["Paid", "Paid", "Due"]), max_size=12), st.integers(50, 520))
def test_cards_of_any_height_are_counted_right_or_refused(phone, names, height):
    sources = cards(phone, names, height, ios_type="CollectionView")
    assert counted(Target("Paid"), sources) in (names.count("Paid"), Why.AMBIGUOUS)


def test_a_card_that_fills_most_of_the_screen_is_counted_once():
    assert counted(Target("Paid"), cards(android, ["Due", "Paid"], 502)) == 1
    assert counted(Target("Paid"), cards(android, ["Paid"] * 3, 499)) == 3


def test_identical_rows_on_ios_are_counted_where_the_tree_has_them_all():
    rows = ["Paid"] * 30
    assert counted(Target("Paid"), cards(ios, rows, 60)) == 30
    assert counted(Target("Paid"), cards(ios, rows, 60, ios_type="Table")) is Why.AMBIGUOUS


def test_identical_rows_are_refused_and_so_is_a_gap():
    assert counted(Target("Paid"), sweep(android, [item(text("Paid"))] * 30)) is Why.AMBIGUOUS
    rows = [item(text(f"No. {n}"), text("Paid")) for n in range(40)]
    assert counted(Target("Paid"), sweep(android, rows, stride=900)) is Why.AMBIGUOUS


def test_identical_rows_on_a_web_page_are_told_apart():
    def page(offset):
        boxes = [(0, 50 * n - offset, 400, 50 * n + 50 - offset) for n in range(30)]
        rows = [("item", box, {"text": "Paid", "handle": f"r{n}"}) for n, box in enumerate(boxes)]
        return web(*rows, scrolls=("up", "down"))

    assert counted(Target("Paid"), [page(0), page(480), page(700)]) == 30


def test_what_stays_put_is_counted_once():
    rows = [text(f"No. {n}", box=None) for n in range(40)]
    sources = sweep(android, rows, extra=[button("Add", box=(340, 690, 390, 740))])
    assert counted(Target("Add"), sources) == counted(Target("Orders"), sources) == 1


def test_a_sideways_list_is_stitched_too():
    def strip(offset):
        tiles = [
            text(words, box=(100 * n - offset, top, 100 * n + 90 - offset, top + 40))
            for n in range(9)
            for words, top in ((f"Day {n}", 0), ("Rain", 40))
        ]
        kind = "android.widget.HorizontalScrollView"
        return android(scroller(*tiles, box=(0, 0, 400, 100), android_class=kind))

    assert counted(Target("Rain"), [strip(0), strip(230), strip(420), strip(490)]) == 9


@both
def test_a_field_and_its_label_count_as_one(phone):
    assert counted(Target("Town"), [phone(text("Town"), field(hint="Town"))]) == 1


@both
def test_order_is_judged_over_the_whole_list(phone):
    sources = sweep(phone, [text(f"No. {n}") for n in range(40)])
    assert ordered(["Orders", "No. 1", "No. 20", "No. 39"], sources).holds
    assert ordered(["No. 30", "No. 2"], sources).observed == "No. 2, No. 30"
    assert not ordered(["No. 30", "No. 2"], sources).holds
    assert ordered(["No. 2", "No. 40"], sources).refusal.why is Why.MISSING
    assert ordered(["No.", "Orders"], sources).refusal.why is Why.AMBIGUOUS


@both
@pytest.mark.parametrize("place", [0, 20, 39])
def test_an_absence_looks_at_every_snapshot(phone, place):
    sources = sweep(phone, [text("Lost" if n == place else f"No. {n}") for n in range(40)])
    assert verdict('I should not see "Lost"', *sources).observed == "Lost"
    assert not holds('I should not see "Lost"', *sources)
    assert holds('I should not see "Found"', *sources)


def test_a_list_that_changes_in_place_has_not_moved_unless_its_rows_are_alike():
    def at(clock, name):
        rows = [item(text(name(n)), text("Paid")) for n in range(1, 14)]
        return android(scroller(item(text("Today"), text(clock)), *rows, box=BOX))

    for name, count in (("No. {}".format, 13), (lambda _: "Fee", Why.AMBIGUOUS)):
        assert counted(Target("Paid"), [at("7:15", name), at("7:16", name)]) == count
