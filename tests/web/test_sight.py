"""Ways to hide a word, each beside its nearest likeness that leaves the word legible."""

import pytest

from tests.web.english import both

pytestmark = pytest.mark.browser
FILL = "position:absolute;inset:0"
VEIL = f"content:'';{FILL};background:#fff"
NESTED = "<div><p>Paid</p><i></i></div>"
SVG = "<svg width=90 height=30>{}</svg>"


def styled(css, body="<div>Paid</div>"):
    return f"<style>div{{position:relative}}{css}</style>{body}"


def veiled(sound):
    """Under its own ::after, unless that has these styles."""
    return styled(f"div{{overflow:hidden;z-index:0}}div::after{{{VEIL};⟦{sound}|⟧}}")


def in_shadow(inside, light="Paid"):
    root = f"host.attachShadow({{mode: 'closed'}}).innerHTML = `{inside}`"
    return f"<div id=host>{light}</div><script>{root}</script>"


COVERED = {
    "own veil, or one behind": veiled("z-index:-1"),
    "own veil, or a tint": veiled("opacity:.3"),
    "own veil, or an underline": veiled("top:auto;height:2px"),
    "own veil, or one slid away": veiled("translate:-100%"),
    "own veil, or a fade": veiled("background:linear-gradient(#fff0,#fff)"),
    "own veil, or a border made with a mask": veiled(
        "padding:1px;mask:linear-gradient(#000,#000) content-box exclude,linear-gradient(#000,#000)"
    ),
    "own veil, or a highlighter": veiled("background:gold;mix-blend-mode:multiply"),
    "a parent's sheer veil": styled(
        f"div::before{{{VEIL};pointer-events:none}}⟦p{{position:relative}}|⟧", NESTED
    ),
    "a card's face under a clear link": styled(
        f"div::before{{{VEIL}}}div::after{{content:'';{FILL}}}⟦p{{position:relative}}|⟧", NESTED
    ),
    "a sibling's veil, or its badge": styled(
        f"i{{{FILL}}}i::after{{{VEIL};⟦left:auto;width:9px|⟧}}", NESTED
    ),
    "the page's sheer veil": styled(
        f"body::after{{{VEIL};position:fixed;pointer-events:none;⟦opacity:.04|⟧}}"
    ),
    "a veil in the same grid cell": styled(
        "div{display:grid}p,div::after{grid-area:1/1}"
        "div::after{content:'';background:#fff;z-index:⟦-1|1⟧}",
        NESTED,
    ),
    "two tints": styled(f"i{{{FILL};background:#fffd}}", "<div>Paid<i></i>⟦|<i></i>⟧</div>"),
    "a box in a faded parent": styled(
        f"i{{{FILL};background:#fff}}", "<div><p>Paid</p><b style='opacity:⟦.04|1⟧'><i></i></b>"
    ),
    "a canvas for confetti": styled(
        f"canvas{{{FILL};pointer-events:none;⟦|background:#fff⟧}}", "<div><p>Paid</p><canvas>"
    ),
    "a drawing": styled(
        f"svg{{{FILL}}}",
        "<div><p>Paid</p>" + SVG.format("<rect width=90 height=30 fill=⟦#fff0|#fff⟧ />"),
    ),
    "sunk below its parent": styled(
        "div{background:gold;z-index:⟦0|auto⟧}p{position:relative;z-index:-1}", NESTED
    ),
    "a frame that is cut off": "<div style='height:⟦150|20⟧px;overflow:hidden'>"
    "<iframe srcdoc='<p style=margin-top:80px>Paid'></iframe></div>",
}
UNSEEN = {
    "nearly white": styled("div{color:⟦#e8e8e8|#fdfdfd⟧}"),
    "another colour space": styled("div{color:oklch(⟦.5|1⟧ 0 0)}"),
    "through a tint": styled("div{color:#fff;background:⟦#0008|#fff8⟧}"),
    "one word of a line": "<p>Status <span style='color:⟦red|#fff⟧'>Paid</span>",
    "on its own button": "<button style='color:#07f;background:⟦#fff|#07f⟧'>Paid</button>",
    "a dark page": "<meta name=color-scheme content=dark><p style='color:⟦#fff|#121212⟧'>Paid",
    "the body's colour": styled("body{background:⟦#000|#fff⟧;height:0}div{color:#fff}"),
    "on a sheer veil": styled(
        f"div{{color:#fff}}⟦div::before{{{VEIL};background:red;z-index:-1;pointer-events:none}}|⟧"
    ),
    "on a component's face": in_shadow(
        "<p style='color:#fff;background:⟦#00f|#fff⟧'><slot></slot>", "<i></i>Paid"
    ),
    "hidden in a button": "<button><b style='visibility:⟦visible|hidden⟧'>Paid</b></button>",
    "painted by no background": styled("div{color:#0000;⟦background:red|⟧;background-clip:text}"),
    "a drawing's fill": SVG.format("<text y=20 color=transparent fill=⟦red|none⟧>Paid</text>"),
    "outside a drawing": SVG.format("<text y=⟦20|90⟧>Paid</text>"),
    "a drawing's symbol": SVG.format("<⟦g|symbol⟧><text y=20>Paid</text>"),
    "contained": styled("div{height:0;contain:⟦layout|paint⟧}"),
    "a clamped line": styled(
        "div{width:90px;overflow:hidden;display:-webkit-box;-webkit-box-orient:vertical;"
        "-webkit-line-clamp:⟦9|1⟧}",
        "<div>Your order has now been Paid</div>",
    ),
    "outside a shape": styled("div{clip-path:circle(40px at ⟦20px|90%⟧ 50%)}"),
    "outside a shape, or inert in one": styled(
        "div{clip-path:circle(40px at ⟦20px|90%⟧ 50%)}", "<div ⟦inert|⟧>Paid</div>"
    ),
    "a second summary": "<details>⟦|<summary>More</summary>⟧<summary>Paid</summary></details>",
    "a blurred frame": "<iframe style='filter:blur(⟦0|9px⟧)' srcdoc=Paid></iframe>",
}


def covers(tab, page):
    """For each element with the word, whether it is covered."""
    screen = tab.show(f"<p>Order</p>{page}")
    return {one.covered_by is not None for one in screen.elements if "Paid" in one.text + one.label}


@pytest.mark.parametrize("name", COVERED)
def test_text_under_paint_is_covered(tab, name):
    assert [covers(tab, page) for page in both(COVERED[name])] == [{False}, {True}]


@pytest.mark.parametrize("name", UNSEEN)
def test_text_that_leaves_no_mark_is_left_out(tab, name):
    assert [covers(tab, page) for page in both(UNSEEN[name])] == [{False}, set()]
