"""Sweeps and dialogs, through the engine on a phone in memory."""

import pytest

from tests.run.fakes import App, Phone
from tests.trees import button, group, item, scroller, text
from vibetest.device.protocol import Slide


def shelf(names, height):
    """A slide on it is 420 long."""

    class Shelf(App):
        def draw(self):
            tops = (100 + n * height - self.offset for n in range(len(names)))
            rows = (
                item(text(name, box=(0, top + 10, 400, top + 40)), box=(0, top, 400, top + height))
                for name, top in zip(names, tops, strict=True)
            )
            return [text("Shelf"), scroller(*rows, box=(0, 100, 400, 800))]

    return Shelf()


@pytest.mark.parametrize("height", [60, 64, 140, 300, 400, 420])
def test_identical_rows_pass_for_no_other_number(bench, height):
    assert bench.play(shelf(["Jar"] * 30, height), 'I should see "Jar" at most 29 times') == [
        "AMBIGUOUS_TARGET"
    ]
    assert (
        bench.play(shelf([f"Jar {n}" for n in range(30)], 64), 'I should see "Jar" 30 times') == []
    )


def test_identical_rows_that_all_show_are_counted(bench):
    assert bench.play(shelf(["Jar"] * 5, 60), 'I should see "Jar" 5 times') == []


@pytest.mark.parametrize(("last", "failures"), [("Jar", []), ("Crack", ["UNEXPECTED_ELEMENT"])])
@pytest.mark.parametrize(("first", "jars"), [("Jar", 30), ("Top", 30), ("Top", 10)])
def test_a_slide_of_whole_identical_rows_is_not_the_end(bench, first, jars, last, failures):
    app = shelf([first, *["Jar"] * jars, last], 70)
    assert bench.play(app, 'I should not see "Crack"') == failures


def test_identical_rows_that_snap_into_place_are_not_counted(bench, monkeypatch):
    slide = Phone._slide
    monkeypatch.setattr(Phone, "_slide", lambda phone, far: slide(phone, round(far / 70) * 70))
    assert bench.play(shelf(["Jar"] * 30, 70), 'I should see "Jar" 10 times') == [
        "AMBIGUOUS_TARGET"
    ]


def test_rows_that_differ_cost_no_second_slide(bench):
    app = shelf(["Jam", "Tea", "Oil"], 60)
    assert bench.play(app, 'I should not see "Crack"') == []
    assert sum(isinstance(action, Slide) for action in app.phone.done) == 2


class Basket(App):
    asking, goods = False, ("Milk", "Eggs")

    def draw(self):
        page = [*map(text, self.goods), button("Delete")]
        scrim = group(clickable=True, box=(0, 0, 400, 800))
        card = group(text("Are you sure?"), button("No"), button("Yes"), box=(40, 300, 360, 450))
        return [*page, scrim, card] if self.asking else page

    def tapped(self, name):
        self.asking = name == "Delete"
        self.goods = ("Eggs",) if name == "Yes" else self.goods


@pytest.mark.parametrize(
    ("answer", "failures"),
    [("", ["BLOCKER_ENCOUNTERED"]), ("Tap No", ["UNEXPECTED_ELEMENT"]), ("Tap Yes", [])],
)
def test_a_row_is_not_gone_until_the_question_is_answered(bench, answer, failures):
    assert bench.play(Basket(), f'Tap Delete\n{answer}\nI should not see "Milk"') == failures
