"""What real Chromium draws, against what the page source says of it."""

import pytest

from vibetest.model.steps import Direction
from vibetest.model.targets import Role

pytestmark = pytest.mark.browser
FILL = "position: fixed; inset: 0;"
SPIN = "<style>@keyframes a { to { transform: rotate(1turn) } }</style>"


def texts(screen):
    return [one.text for one in screen.elements if one.text]


def named(screen, text):
    (element,) = [one for one in screen.elements if text in (one.text, one.id)]
    return element


@pytest.mark.parametrize(
    ("body", "drawn"),
    [
        ("<p>Total: <b>$45</b>,<span>388</span></p>", ["Total: $45,388"]),
        ("<p>One\n   two <i> three </i>four<br>five</p>", ["One two three four\nfive"]),
        ("<div>One</div><div>Two</div>", ["One", "Two"]),
        ("<div style='display:flex'><b>$</b><b>45</b><b>.99</b></div>", ["$45.99"]),
        ("<div style='display:flex;gap:4px'><b>Due</b><b>45</b></div>", ["Due", "45"]),
        ("<b>Due</b><b style='margin-left:6px'>45</b>", ["Due 45"]),
        ("<b>Due</b><b style='margin-left:60px'>45</b>", ["Due", "45"]),
        ("<table cellspacing=0 cellpadding=0><td>1<td>2</table>", ["1", "2"]),
        ("<p>Read the <a href=#>terms</a> first</p>", ["Read the terms first", "terms"]),
        ("<p>Owed <span id=owed>$5</span></p>", ["Owed $5", "$5"]),
        ("<a href=#>Home</a> <a href=#>Help</a>", ["Home", "Help"]),
        ("<pre>a  b\nc</pre>", ["a b\nc"]),
        ("<p style='text-transform:uppercase'>all good</p>", ["ALL GOOD"]),
        ("<p style='text-transform:capitalize'>it's <b>o</b>n time</p>", ["It's On Time"]),
        ("<style>p::before{content:'−$'}p::after{content:attr(u)}</style><p u=k>5", ["−$5k"]),
        ("<style>p::before{content:'\\f101' / 'icon'}</style><p>Save", ["Save"]),
        ("<style>p::after{content:'Tip';opacity:0}</style><p>Save", ["Save"]),
        ("<details><summary>More</summary>Inside <p>deep</details>", ["More"]),
        ("<details open><summary>More</summary>Inside</details>", ["More", "Inside"]),
        ("<p style='visibility:hidden'>No <b style='visibility:visible'>Yes</b>", ["Yes"]),
        ("<div style='display:contents'>Yes</div><p aria-hidden=true>Too", ["Yes", "Too"]),
        ("<div style='height:0;overflow:hidden'><p style='position:fixed'>Yes</div>", ["Yes"]),
        ("<p style='background:red;background-clip:text;color:transparent'>Yes", ["Yes"]),
        ("<p style='margin-top:3000px'>Far below</p>", ["Far below"]),
        ("<svg width=90 height=30><title>Chart</title><text y=20>42%</text></svg>", ["42%"]),
        (
            "<p id=p>Yes</p><script>Object.defineProperty(p,'childNodes',{value:[]})</script>",
            ["Yes"],
        ),
        ("<p><s>$20</s> <b>$15</b> <s>each</s>", ["$20", "$15 each"]),
        ("<p>$19<sup>99</sup> or $1<b>9</b>", ["$19 99 or $19"]),
        (
            "<div style='color:#fff'>No<p style='background:#111'>Yes</p><p style='position:"
            "relative'>Too<i style='position:absolute;inset:0;z-index:-1;background:red'></i>",
            ["Yes", "Too"],
        ),
        (
            "<style>p{backface-visibility:hidden}.t{transform:rotateY(180deg)}</style>"
            "<div class=t style='transform-style:preserve-3d'><p>Front<p class=t>Back</div>",
            ["Back"],
        ),
        ("<select size=2><option selected>S<option>M</select>", ["S", "S", "M"]),
        ("<form aria-label=F>Yes<input name=matches><input name=labels></form>", ["Yes"]),
        ("<p style='width:60px;overflow:hidden'><nobr>A longer title 2", ["A longer title 2"]),
        ("<p>&lt;b&gt; 🙂 שלום</p>", ["<b> 🙂 שלום"]),
    ],
)
def test_text_is_read_as_it_is_drawn(tab, body, drawn):
    assert texts(tab.show(body)) == drawn


@pytest.mark.parametrize(
    "style",
    [
        "display: none",
        "visibility: hidden",
        "opacity: 0",
        "color: transparent",
        "font-size: 0",
        "transform: scale(0)",
        "content-visibility: hidden",
        "max-height: 0; overflow: hidden",
        "height: 0; overflow: auto",
        "position: absolute; left: -9999px",
        "text-indent: -9999px",
        "position: absolute; clip: rect(0 0 0 0)",
        "position: absolute; width: 1px; height: 1px; overflow: hidden; white-space: nowrap",
        "clip-path: inset(50%)",
        "filter: opacity(0)",
        "filter: blur(8px)",
        "position: fixed; top: 0; left: 0; transform: translateX(-100%)",
        "position: fixed; top: 100%",
    ],
)
def test_hidden_content_is_left_out(tab, style):
    body = "<div style='{}'>Bare <p>Nested</p></div><p>Plain</p>"
    assert texts(tab.show(body.format(style))) == ["Plain"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<label for=x>Name</label><input id=x>", {"role": Role.FIELD, "label": "Name"}),
        ("<input id=x placeholder=Search>", {"hint": "Search", "text": ""}),
        ("<b id=l>Age</b><input id=x aria-labelledby=l value=7>", {"label": "Age", "text": "7"}),
        ("<input id=x><script>x.placeholder = '\\ud83d'</script>", {"hint": "\ufffd"}),
        ("<input id=x type=password value=hunter2>", {"masked": True, "text": "•" * 8}),
        ("<textarea id=x>a\nb</textarea>", {"role": Role.FIELD, "text": "a\nb"}),
        (
            "<div id=x contenteditable><p>Dear <b>Al</b></div>",
            {"role": Role.FIELD, "text": "Dear Al"},
        ),
        (
            "<label>Size <select id=x><option>S<option selected>M<option disabled>L</select>",
            {"role": Role.PICKER, "label": "Size", "text": "M", "options": ("S", "M")},
        ),
        ("<input id=x type=date value=2024-02-29>", {"role": Role.PICKER, "text": "2024-02-29"}),
        ("<input id=x type=range value=30>", {"role": Role.SLIDER, "text": "30"}),
        ("<input id=x type=submit>", {"role": Role.BUTTON, "text": "Submit"}),
        ("<button id=x><img alt=Close width=20 height=20></button>", {"label": "Close"}),
        (
            "<button id=x>×<i style='position:absolute;clip:rect(0 0 0 0)'>Close</i></button>",
            {"text": "×", "label": "× Close"},
        ),
        ("<fieldset disabled><button id=x>Go</button></fieldset>", {"enabled": False}),
        ("<div aria-disabled=true><a id=x href=#>Go</a></div>", {"enabled": False}),
        ("<button id=x>Go</button>", {"enabled": True, "clickable": True, "checked": None}),
        ("<div id=x style='cursor:pointer'>Go</div>", {"clickable": True, "text": "Go"}),
        ("<b id=x role=switch aria-checked=true>Wi-Fi</b>", {"role": Role.SWITCH, "checked": True}),
        ("<button id=x aria-pressed=false>Bold</button>", {"checked": False}),
        ("<div id=x role=tab aria-selected=true>One</div>", {"role": Role.TAB, "selected": True}),
        ("<input id=x><script>x.focus()</script>", {"focused": True}),
        ("<div id=x role=alert>Saved</div>", {"role": Role.TOAST, "text": "Saved"}),
        ("<p id=x class=toast style='position:fixed'>Saved", {"role": Role.TOAST}),
        ("<p id=x class=toast>With jam", {"role": Role.TEXT}),
        ("<a id=x href=# style='pointer-events:none;opacity:.5'>Go</a>", {"enabled": False}),
        (
            "<select id=x><option value='' disabled selected>Choose<option>S</select>",
            {"text": "", "hint": "Choose"},
        ),
        (
            "<style>@keyframes a{50%{opacity:.5}}</style>"
            "<div id=x style='height:20px;animation:a 1s infinite'></div>",
            {"role": Role.SPINNER},
        ),
        (SPIN + "<p id=x style='animation:a 20s infinite'>Logo", {"role": Role.TEXT}),
        ("<progress id=x></progress>", {"role": Role.SPINNER}),
        (
            SPIN + "<div id=x style='width:20px;height:20px;animation:a 1s infinite'></div>",
            {"role": Role.SPINNER},
        ),
        (
            "<label><input id=x type=checkbox checked hidden>Agree</label>",
            {"role": Role.CHECKBOX, "checked": True, "text": "Agree"},
        ),
        (
            "<input id=x type=checkbox style='opacity:0;width:40px;height:40px'>",
            {"role": Role.CHECKBOX, "checked": False},
        ),
        ("<label>Mail <input id=x style='opacity:0'></label>", {"role": Role.FIELD}),
        (
            "<label id=l>Size<button id=x aria-haspopup=listbox hidden></button></label>",
            {"role": Role.PICKER, "text": "Size"},
        ),
        ("<p data-testid=x>Hi</p>", {"role": Role.TEXT, "text": "Hi"}),
    ],
)
def test_roles_names_and_states(tab, body, expected):
    element = named(tab.show(body), "x")
    assert {name: getattr(element, name) for name in expected} == expected


def test_a_password_never_leaves_the_page(tab):
    tab.show("<label>Password <input type=password value=hunter2></label>")
    assert "hunter2" not in tab.device.source()


@pytest.mark.parametrize(("busy", "spinners"), [("true", 1), ("false", 0)])
def test_a_busy_region_is_a_spinner(tab, busy, spinners):
    screen = tab.show(f"<p aria-busy={busy}>Prices</p><div role=status></div>")
    assert [one.role for one in screen.elements].count(Role.SPINNER) == spinners
    assert Role.TOAST not in [one.role for one in screen.elements]


@pytest.mark.parametrize(
    ("over", "hides_text", "takes_touch"),
    [
        ("", False, False),
        (f"<div style='{FILL} background:#0008'></div>", True, True),
        (f"<div style='{FILL}'></div>", False, True),
        (f"<div style='{FILL} z-index:-1; background:gold'></div>", False, False),
        (f"<div style='{FILL} pointer-events:none'></div>", False, False),
        (f"<div style='{FILL} pointer-events:none; background:white'></div>", True, True),
        ("<dialog id=d>Sure?</dialog><script>d.showModal()</script>", True, True),
        (f"<style>body::after{{content:''; {FILL} background:white}}</style>", True, True),
    ],
)
def test_covering_is_found_by_hit_testing(tab, over, hides_text, takes_touch):
    screen = tab.show(f"<p>Words</p><button id=go>Go</button>{over}")
    assert (named(screen, "Words").covered_by is not None) == hides_text
    assert (named(screen, "go").covered_by is not None) == takes_touch


def test_a_toast_that_lets_touches_through_is_not_covered_by_what_is_under_it(tab):
    under = "<div style='height:300px;background:gold'></div>"
    screen = tab.show(f"{under}<p style='position:fixed;top:40px;pointer-events:none'>Sent</p>")
    assert named(screen, "Sent").covered_by is None


def test_scrollers_say_exactly_which_ways_they_can_go(tab):
    screen = tab.show("""
        <div id=start style="height:50px;overflow:auto"><p style="height:200px">a</div>
        <div id=middle style="height:50px;overflow:auto"><p style="height:200px">b</div>
        <div id=wide style="overflow:auto"><p style="width:900px">c</div>
        <div id=rtl dir=rtl style="overflow:auto"><p style="width:900px">d</div>
        <div id=fits style="height:200px;overflow:auto"><p>e<p>f</div>
        <div id=locked style="height:50px;overflow:hidden"><p style="height:200px">g</div>
        <script>middle.scrollTop = 20</script>""")
    assert {one.id: set(one.scrolls) for one in screen.elements if one.id or one.scrolls} == {
        "start": {Direction.DOWN},
        "middle": {Direction.UP, Direction.DOWN},
        "wide": {Direction.RIGHT},
        "rtl": {Direction.LEFT},
        "fits": set(),
        "locked": set(),
    }


def test_a_fixed_bar_is_not_inside_the_page_that_scrolls(tab):
    screen = tab.show("<div style='height:3000px'>Long<p style='position:fixed'>Bar</div>")
    assert named(screen, "Bar").parent == 0
    assert named(screen, "Long").parent != 0


@pytest.mark.parametrize("mode", ["open", "closed"])
def test_shadow_roots_are_read_with_their_slots(tab, mode):
    screen = tab.show(f"""<div id=host>Pay<b slot=none>Unslotted</b></div><script>
        host.attachShadow({{mode: "{mode}"}}).innerHTML = "<button><slot></slot> now</button>"
        </script>""")
    assert texts(screen) == ["Pay now"]
    button = named(screen, "Pay now")
    assert (button.role, button.covered_by) == (Role.BUTTON, None)


@pytest.mark.parametrize("origin", ["url", "other_origin"])
def test_frames_are_read_in_place_and_under_what_covers_them(tab, site, origin):
    site.put("<button style='position:fixed;left:10px;top:20px'>Inner</button>", "inner")
    place = "position:fixed;left:50px;top:100px;border:5px solid"
    frame = f"<iframe style='{place}' src='{getattr(site, origin)}inner'></iframe>"
    tab.show(frame)
    button = named(tab.sees("Inner"), "Inner")
    assert (button.rect.left, button.rect.top, button.covered_by) == (65, 125, None)
    tab.show(f"{frame}<div style='{FILL} background:white'></div>")
    assert named(tab.sees("Inner"), "Inner").covered_by is not None


def test_a_frame_that_is_drawn_smaller_is_tapped_where_it_is_drawn(tab, site):
    site.put("<button style='margin:90px 0 0 150px' onclick='innerText=1'>Inner</button>", "inner")
    tab.show("<iframe style='scale:.5' src=inner></iframe>")
    tab.sees("Inner")
    tab.tap("Inner")
    tab.sees("1")


def test_the_page_is_busy_while_its_own_request_is_in_flight(tab, site):
    tab.show("<button onclick=\"fetch('/held'); this.textContent = 'Asked'\">Ask</button>")
    tab.tap("Ask")
    tab.sees("Asked")
    assert tab.until(lambda screen: screen.busy)
    site.release.set()
    assert tab.until(lambda screen: not screen.busy)
