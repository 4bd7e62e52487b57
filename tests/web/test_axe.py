"""Our accessibility findings on the web, against axe-core's on the same page."""

import os
from pathlib import Path

import pytest

from vibetest.demo import serve
from vibetest.device.protocol import EnterText
from vibetest.model import steps
from vibetest.screen.audit import Rule, audit

pytestmark = pytest.mark.browser
RULES = {
    "color-contrast": Rule.CONTRAST,
    "target-size": Rule.TARGET_SIZE,
    **dict.fromkeys(["label", "button-name", "link-name", "select-name"], Rule.NAME),
}
# axe asks 24 px of a target by default, where the phones' guidelines ask 48.
RUN = """
const options = { runOnly: arguments[0], checks: { "target-size": { options: { minSize: 48 } },
                                                   "target-offset": { enabled: false } } };
const { violations } = await axe.run(document, options);
return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => [id, target[0]]));
"""
PAGE = """<style>
  input, select, button, a { display: block; box-sizing: border-box; margin: 6px 0; font: inherit;
                             width: 200px; height: 48px } p { margin: 0 }</style>
<p id=black>Black on white</p>
<p id=passes style="color:#767676">The faintest grey that passes</p>
<p id=fails style="color:#787878">A grey that just fails</p>
<p id=large style="color:#909090;font-size:30px">Large text may be fainter</p>
<p id=pale style="color:#b0b0b0;font-size:30px">But not this faint</p>
<p id=blue style="color:#36c;background:#123">Blue on navy</p>
<label>Named <input id=named></label> <input id=aria aria-label=Search> <input id=unnamed>
<select id=select><option>One</select>
<button id=worded>Save</button>
<button id=icon><svg width=20 height=20><circle r=9 cx=10 cy=10 /></svg></button>
<button id=labelled aria-label=Close><svg width=20 height=20></svg></button>
<button id=small style="height:30px">Undo</button>
<button id=off disabled style="color:#ccc">Disabled text is exempt</button>
<a id=link href=#><svg width=20 height=20></svg></a>
"""


def by_axe(tab):
    axe = Path(os.environ["VIBETEST_APPIUM"], "node_modules", "axe-core", "axe.min.js")
    tab.device._tabs.cdp("Runtime.evaluate", expression=axe.read_text("utf-8"))
    found = tab.device._wire.script(f"return (async () => {{ {RUN} }})()", list(RULES))
    return {(RULES[rule], selector.removeprefix("#")) for rule, selector in found}


def by_us(tab):
    screen = tab.look()

    def id_at(point):
        return [one.id for one in screen.elements if one.id and one.rect.holds(point)][-1]

    return {(one.rule, id_at(one.rect.centre)) for one in audit(screen, tab.device.screenshot())}


def test_we_and_axe_find_the_planted_faults_and_no_others(tab):
    tab.show(PAGE)
    planted = {
        *((Rule.CONTRAST, name) for name in ("fails", "pale", "blue")),
        *((Rule.NAME, name) for name in ("unnamed", "select", "icon", "link")),
        (Rule.TARGET_SIZE, "small"),
    }
    assert by_axe(tab) == planted
    assert by_us(tab) == planted


@pytest.mark.parametrize(("fault", "rules"), [(None, set()), ("inaccessible", set(Rule))])
def test_we_and_axe_agree_on_the_demo(tab, fault, rules):
    with serve(fault) as url:
        tab.do(steps.OpenLink(f"{url}#short"))
        tab.sees("Analyze")
        tab.do(EnterText(tab.find("value"), "110000"))
        tab.do(steps.PressKey(steps.Key.TAB))
        ours, theirs = by_us(tab), by_axe(tab)
    assert {rule for rule, _ in ours} == rules
    # axe also faults the colour of an empty field, which shows no text.
    assert ours == {one for one in theirs if one[0] is not Rule.CONTRAST or one[1] == "value"}
