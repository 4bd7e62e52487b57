import io

import pytest
from PIL import Image, ImageDraw, ImageFont

from tests.screen.asking import both, web
from tests.trees import APP, android, button, field, image, ios, item, scroller, switch, text
from vibetest.screen import read_screen
from vibetest.screen.audit import Rule, audit
from vibetest.screen.contrast import ratio


def findings(rule, source, png=None, density=1.0):
    return [one for one in audit(read_screen(source), png, density, APP) if one.rule is rule]


def picture(colour, size=14, border=None):
    """One line of text on white, at two pixels to the unit."""
    canvas = Image.new("RGB", (800, 1600), "white")
    pen = ImageDraw.Draw(canvas)
    pen.text((40, 24), "Opening hours", colour, ImageFont.load_default(2 * size))
    if border:
        pen.rounded_rectangle((0, 0, 799, 99), 16, outline=border, width=3)
    canvas.save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def test_the_ratio_is_wcags():
    assert ratio((0, 0, 0), (255, 255, 255)) == pytest.approx(21)
    assert ratio((255, 255, 255), (0, 0, 255)) == pytest.approx(8.59, abs=0.01)


@pytest.mark.parametrize(
    ("size", "passing", "failing"), [(14, "#767676", "#777777"), (26, "#949494", "#959595")]
)
def test_contrast_is_judged_at_the_limit_for_the_texts_size(size, passing, failing):
    source = android(text("Opening hours"))
    assert not findings(Rule.CONTRAST, source, picture(passing, size))
    (faint,) = findings(Rule.CONTRAST, source, picture(failing, size))
    assert faint.message.startswith(f"{failing} on #ffffff is")


@both
def test_a_border_doesnt_hide_faint_text_and_disabled_text_is_exempt(phone):
    png = picture("#bbbbbb", border="black")
    assert findings(Rule.CONTRAST, phone(field("Opening hours")), png)
    assert not findings(Rule.CONTRAST, phone(field("Opening hours", enabled=False)), png)


@pytest.mark.parametrize(("phone", "density", "least"), [(android, 2, 96), (ios, 1, 44)])
def test_a_target_is_small_under_the_platforms_size(phone, density, least):
    for height, count in ((least, 0), (least - density, 1)):
        source = phone(button("Go", box=(0, 0, 400, height)))
        assert len(findings(Rule.TARGET_SIZE, source, density=density)) == count


def test_a_row_cut_by_its_list_and_a_link_in_a_sentence_are_not_small():
    assert not findings(Rule.TARGET_SIZE, android(scroller(item(text("a")), offset=30)))
    link = ("link", (50, 0, 90, 20), {"text": "terms", "clickable": True, "parent": 2})
    assert not findings(
        Rule.TARGET_SIZE, web(("text", (0, 0, 400, 20), {"text": "See terms"}), link)
    )


@both
def test_unnamed_controls_are_grouped_by_component(phone):
    found = findings(Rule.NAME, phone(text("Town"), field(), text("Zip"), field(), button()))
    assert [one.name for one in found[:2]] == ["Town", "Zip"]
    assert found[0].component == found[1].component != found[2].component
    named = (field(hint="Town"), button("", image("Menu")), item(text("Alerts"), switch()))
    assert not findings(Rule.NAME, phone(*named))


@both
def test_another_apps_screen_is_not_audited(phone):
    assert not findings(Rule.NAME, phone(button(), app="com.example.other"))
