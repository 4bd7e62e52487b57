"""Every check, and every kind of page that misleads other tools: green when sound, red when not."""

import pytest

from tests.web.english import case

pytestmark = pytest.mark.browser
MISSING, UNEXPECTED = "ELEMENT_NOT_FOUND", "UNEXPECTED_ELEMENT"
ROWS = "".join(f"<p style='height:60px'>Row {n}</p>" for n in range(1, 25))
GO = "<button onclick='say(1)'>Go</button>"


def total(value):
    return f"<table><tr><th>Total<td style='padding-left:40px'>{value}</table>"


CHECKS = [
    case("seen", "<p ⟦|hidden⟧>Welcome back", 'I should see "Welcome back"', MISSING),
    case("not seen", "<p ⟦hidden|⟧>Error", 'I should not see "Error"', UNEXPECTED),
    case("equals a number", total("$45,38⟦8.00|9⟧"), "Total should be $45,388"),
    case(
        "under a header row",
        "<table width=300 style='text-align:left'><tr><th>Qty<th>Price<tr><td>⟦3|4⟧<td>$5</table>",
        "Qty should be 3",
    ),
    case(
        "a cell by its column and row",
        "<table width=100%><tr><th>Item<th>Qty<th>Price"
        "<tr><td>Milk<td>1<td>$3<tr><td>Eggs<td>3<td>$⟦3|4⟧</table>",
        "Price in the Eggs row should be $3",
    ),
    case(
        "a typed date",
        "<p>Born <input type=date ⟦|oninput='value = ``'⟧>",
        'Type "1990-02-03" into Born; Born should be "1990-02-03"',
    ),
    case(
        "radio buttons with no labels",
        "<p>Size: <input type=radio name=s checked> Small"
        " <input type=radio name=s ⟦|onclick='return false'⟧> Large"
        "<p>Gift: <input type=radio checked> Yes <input type=radio> No",
        "Select Large from Size; Size should be Large",
    ),
    case("a struck price", total("<s>$⟦9|5⟧</s> $⟦5|9⟧"), "Total should be $5"),
    case(
        "a transparent overlay",
        GO + "<div ⟦hidden|⟧ style='position:fixed;inset:0'></div>",
        'I should see "Go"; Tap Go',
        "BLOCKER_ENCOUNTERED",
    ),
    case(
        "under its own child",
        "<p>Order<div style='position:relative'>Paid"
        "<div style='position:absolute;inset:0;background:⟦#0002|#fff⟧'></div></div>",
        'I should see "Paid"',
        "BLOCKER_ENCOUNTERED",
    ),
    case(
        "under its own ::after",
        "<style>button{position:relative}button::after{content:'';position:absolute;inset:0;"
        "background:⟦#0002|#fff⟧}</style><button>Paid</button>",
        'I should see "Paid"',
        "BLOCKER_ENCOUNTERED",
    ),
    case(
        "white on white, further down",
        "<p style='height:900px'>Top</p>" + total("<span style='color:⟦#000|#fff⟧'>$5</span>"),
        "Total should be $5",
        MISSING,
    ),
    case(
        "a row that stacks its cells",
        "<style>table,tbody,tr,th,td{display:block}th{text-align:left}td{text-align:right}</style>"
        "<table><tr><th>Code<td>⟦A1|B2⟧<tr><th>Owner<td>Ann</table>",
        'Code should be "A1"',
    ),
    case(
        "a column's header",
        "<table><tr><th><a href=# onclick='say(⟦1|2⟧)'>Due date</a><tr><td>May</table>",
        "Click the Due date column header; Said should be 1",
    ),
    case(
        "a field by its column's title",
        "<table><tr><th>Item<th>Qty<tr><td>Milk<td>was 2<br><input size=3 value=⟦1|3⟧>"
        "<tr><td>Eggs<td><input size=3 value=⟦3|1⟧></table>",
        "The second Qty field should be 3",
    ),
    case(
        "a column's title over several fields",
        "<table><tr><th>Item<th>Qty<tr><td>Milk<td><input size=3>"
        "<tr><td>Eggs<td>⟦|<input size=3>⟧</table>",
        'I should see "Said"; Type 3 into Qty',
        "AMBIGUOUS_TARGET",
    ),
    case(
        "a grid of boxes, with an icon and a side bar",
        "<style>div{display:flex}b{width:90px}</style><div><nav style='width:70px'>Home</nav><main>"
        "<div><b>Item <button aria-label=Sort style='height:16px'></button></b><b>Qty</b><b>Price"
        "</b></div><div><b>Eggs</b><b>⟦3|4⟧</b><b>⟦4|3⟧</b></div></main></div>",
        "Price in the Eggs row should be 4",
    ),
    *(
        case(
            f"a figure that is cut to {width}",
            total(f"<div style='font:20px monospace;overflow:hidden;width:⟦7ch|{width}⟧'>$750.00"),
            "Total should be $750.00",
        )
        for width in ("2ch", "4ch")
    ),
    case("words after a label", "<p>Plan ⟦<b>|⟧Gold", 'Plan should be "Gold"', MISSING),
    case(
        "a lazy list further down",
        "<p style='height:900px'>Top<div style='height:200px;overflow:auto'"
        " onscroll='if (scrollTop > 50) lastChild.textContent = `⟦Fine|Error⟧`'>"
        "<p style='height:260px'>Row<p>More</p></div>",
        'I should not see "Error"',
        UNEXPECTED,
    ),
    case("equals text", total("⟦Paid|paid⟧"), 'Total should be "Paid"'),
    case("does not equal", total("⟦5|0⟧"), "Total should not be 0"),
    case("contains", total("5 ⟦red|blue⟧ hats"), 'Total should contain "red"'),
    case("starts with", total("⟦INV-7|7-INV⟧"), 'Total should start with "INV"'),
    case("ends with", total("⟦5 kg|kg 5⟧"), 'Total should end with "kg"'),
    case("more", total("⟦11|10⟧"), "Total should be more than 10"),
    case("less", total("⟦9|10⟧"), "Total should be less than 10"),
    case("between", total("⟦20|21⟧"), "Total should be between 10 and 20"),
    case("within", total("3.1⟦5|6⟧"), "Total should be within 0.01 of 3.14"),
    case("empty", "<input aria-label=Name value='⟦|x⟧'>", "Name should be empty"),
    case("enabled", "<button ⟦|disabled⟧>Pay</button>", "Pay should be enabled"),
    case("disabled", "<button ⟦disabled|⟧>Pay</button>", "Pay should be disabled"),
    case("selected", "<b role=tab aria-selected=⟦true|false⟧>News</b>", "News should be selected"),
    case("on", "<label><input type=checkbox ⟦checked|⟧> Sync</label>", "Sync should be on"),
    case(
        "focused",
        "<input id=n aria-label=Name><script>⟦n.focus()|⟧</script>",
        "Name should be focused",
    ),
    case(
        "count",
        f"<button>Edit</button>{ROWS}⟦<button>Edit</button>|⟧",
        'I should see 2 "Edit" buttons',
    ),
    case("order", "<p>⟦Apple<p>Pear|Pear<p>Apple⟧", '"Apple" should come before "Pear"'),
    case(
        "toast",
        """<button onclick="t.textContent = '⟦Saved|Failed⟧'">Save</button><p id=t role=status>""",
        'Tap Save; A toast should say "Saved"',
        MISSING,
    ),
    case(
        "in front",
        "<script>⟦history.pushState(0, '', '#in')|⟧</script>",
        "Go back; The app should be in front",
        "LEFT_APP",
    ),
    case(
        "the log has a line",
        """<button onclick="console.log('order ⟦48|480⟧')">Buy</button>""",
        'Tap Buy; The log should contain "order 48"',
    ),
    case(
        "the log lacks a line",
        """<button onclick="say(1); ⟦|null.price⟧">Buy</button>""",
        'Tap Buy; Said should be 1; The log should not contain "TypeError"',
    ),
    case(
        "never",
        """<button onclick="say('⟦Thanks|Upgrade now⟧')">Buy</button>""",
        '"Upgrade now" should never appear; Tap Buy; Wait until "nothing" is gone',
        "FORBIDDEN_TEXT",
    ),
]

PITFALLS = [
    case(
        "text is no pattern",
        "<p>⟦Pay $5 (a+b)?|Pay 5 aab⟧",
        'I should see "Pay $5 (a+b)?"',
        MISSING,
    ),
    case("odd spaces", "<p>10&nbsp;⟦000|001⟧&#8239;km", 'I should see "10 000 km"', MISSING),
    case("part of a number", "<p>⟦$45|$45<b>,388</b>⟧", 'I should see "$45"', MISSING),
    case(
        "any Unicode",
        "<input aria-label=Name oninput='say(value⟦|.slice(1)⟧)'>",
        'Type "Zoë 李 🙂" into Name; Said should be "Zoë 李 🙂"',
    ),
    case("several matches", f"{GO}⟦|{GO}⟧", 'I should see "Said"; Tap Go', "AMBIGUOUS_TARGET"),
    case(
        "several matches, narrowed",
        "<p>Tea <button>Add</button><p>Jam <button onclick='say(⟦2|1⟧)'>Add</button>",
        "Tap Add next to Jam; Said should be 2",
    ),
    case(
        "text beside a checkbox",
        "<p><input type=checkbox onclick='say(0)'> <span id=t>Buy milk</span></p>"
        "<script>t.addEventListener('click', () => say(⟦1|2⟧))</script>",
        'Tap "Buy milk"; Said should be 1',
    ),
    case(
        "covered",
        f"{GO}<div style='position:fixed;inset:⟦600px|50px⟧ 0 0;background:gold'>Cookies</div>",
        'I should see "Said"; Tap Go',
        "BLOCKER_ENCOUNTERED",
    ),
    case(
        "disabled target",
        "<button ⟦|disabled⟧>Pay</button>",
        'I should see "Said"; Tap Pay',
        "ELEMENT_DISABLED",
    ),
    case(
        "under a fixed bar",
        "<button style='position:absolute;top:800px' onclick='say(⟦1|2⟧)'>Go</button>"
        "<div style='height:1400px'></div>"
        "<button style='position:fixed;inset:auto 0 0;height:90px' onclick='say(0)'>Bar</button>",
        "Tap Go; Said should be 1",
    ),
    case(
        "a hint is not a value",
        "<input aria-label=City ⟦value|placeholder⟧=Paris>",
        'City should be "Paris"',
    ),
    case(
        "the right list scrolls",
        "<div style='height:200px;overflow:auto'>"
        "<p style='height:600px'>Top</p><a onclick='say(⟦1|2⟧)'>Last</a></div>",
        "Tap Last; Said should be 1",
    ),
    case(
        "absence sweeps the page",
        f"{ROWS}<p>⟦Fine|Overdue⟧",
        'I should not see "Overdue"',
        UNEXPECTED,
    ),
    case(
        "absence waits for a request",
        """<button onclick="fetch('/wait/500').then(() => say('⟦Fine|Error⟧'))">Send</button>""",
        'Tap Send; I should not see "Error" within 1.5 seconds',
        UNEXPECTED,
    ),
    case(
        "an alert hides the page",
        "<button onclick='⟦say|alert⟧(1)'>Send</button>",
        'Tap Send; I should not see "Error"',
        "SYSTEM_DIALOG",
    ),
    case(
        "a shadow root",
        """<div id=host></div><script>host.attachShadow({mode: "closed"}).innerHTML =
        "<label>City <input oninput='say(value⟦|+1⟧)'></label>"</script>""",
        'Type Oslo into City; Said should be "Oslo"',
    ),
    case(
        "a frame from another site",
        """<iframe id=f style="margin-top:900px"></iframe><script>
        f.src = location.href.replace("127.0.0.1", "localhost") + "card";
        onmessage = (e) => say(e.data⟦|+1⟧)</script>""",
        "Type 4242 into Card; Tap Pay; Said should be 4242",
    ),
    case(
        "a new tab",
        "<a href=help target=_blank onclick='say(⟦1|2⟧)'>Help</a>",
        'Tap Help; I should see "How it works"; Go back; Said should be 1',
    ),
    case(
        "a pop-up that closes itself",
        "<button onclick=\"window.open('consent')\">Sign in</button>"
        "<script>onmessage = (e) => say(e.data⟦|+1⟧)</script>",
        "Tap Sign in; Tap Allow; Said should be 7",
    ),
]


@pytest.fixture(scope="module", autouse=True)
def other_pages(site):
    pay = "<button onclick='parent.postMessage(n.value, `*`)'>Pay</button>"
    site.put(f"<label>Card <input id=n></label>{pay}", "card")
    site.put("<h1>How it works</h1>", "help")
    site.put("<button onclick='opener.postMessage(7); window.close()'>Allow</button>", "consent")


@pytest.mark.parametrize(("page", "lines", "red"), CHECKS + PITFALLS)
def test_check(tester, page, lines, red):
    leaves_the_page = any(word in page for word in ("history", "alert", "_blank", "open("))
    tester.proves(page, lines, red, afresh=leaves_the_page)


@pytest.mark.parametrize(("limit", "reds"), [(9, []), (3, ["INPUT_NOT_ACCEPTED"])])
def test_lost_characters_stop_the_run_before_the_next_tap(tester, limit, reds):
    page = f"<input aria-label=Name maxlength={limit}>{GO}"
    lines = ["Type Grace into Name", "Tap Go", "Said should be 1"]
    assert [one.type for one in tester.run(page, lines, timeout=1 if reds else 15)] == reds
    assert ("nothing" in [one.text for one in tester.session.look().elements]) == bool(reds)
