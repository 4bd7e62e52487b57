"""Every verb, green where the page answers it and red where the page doesn't."""

import pytest

from tests.web.english import case

pytestmark = pytest.mark.browser
TALL = "<div style='height:1500px'></div>"
PAD = "<div id=pad style='height:300px;background:gold;touch-action:none'>Card</div>"
MOVED = """<script>let from; const at = (e) => e.changedTouches[0];
  addEventListener("touchstart", (e) => (from = at(e)));
  const moved = (then) => addEventListener("touchend", (e) =>
    then(at(e).clientX - from.clientX, at(e).clientY - from.clientY, at(e)));</script>"""


def script(code):
    return f"<script>{code}</script>"


def counter(storage):
    return script(f"say({storage}.n = Number({storage}.n ?? 0) + 1)")


APP = [
    case(
        "open with arguments",
        script("say(new URLSearchParams(location.search).get('⟦plan|tier⟧') ?? 'free')"),
        'Open the app with arguments "plan=pro"; Said should be "pro"',
    ),
    case(
        "close",
        script("say(⟦sessionStorage|localStorage⟧.note ?? 'fresh')")
        + "<button onclick='sessionStorage.note = localStorage.note = 1'>Note</button>",
        'Tap Note; Close the app; Open the app; Said should be "fresh"',
    ),
    case("restart", counter("⟦localStorage|sessionStorage⟧"), "Restart the app; Said should be 2"),
    case(
        "background",
        script("document.onvisibilitychange = () => document.hidden && ⟦say('locked')|0⟧"),
        'Send the app to the background for 0.2 seconds; Said should be "locked"',
    ),
    case(
        "home and return",
        "<input aria-label=Note id=n>"
        + script("document.onvisibilitychange = () => ⟦0|n.value = 'lost'⟧"),
        'Type "draft" into Note; Press the home button; Return to the app; Note should be "draft"',
    ),
    case(
        "kill in the background",
        counter("⟦sessionStorage|window⟧"),
        "Kill the app in the background; Open the app; Said should be 2",
    ),
    case(
        "reset data",
        script("say(localStorage.in ?? (document.cookie || '⟦guest|member⟧'))")
        + """<button onclick="document.cookie = localStorage.in = 'a=1'">Join</button>""",
        'Tap Join; Reset the app data; Said should be "guest"',
    ),
    case(
        "open a link",
        script("say(location.⟦search|hash⟧.slice(4) || 'home')"),
        'Open the link "/?id=42"; Said should be 42',
    ),
]

TOUCH = [
    case("tap", "<button onclick='⟦say(1)|⟧'>Go</button>", "Tap Go; Said should be 1"),
    case(
        "double tap",
        "<button on⟦dblclick|drop⟧='say(2)'>Like</button>",
        "Double tap Like; Said should be 2",
    ),
    case(
        "long press",
        "<button onpointerdown='t = Date.now()' ontouchend='Date.now() - t > ⟦250|1e5⟧ && say(1)'>"
        "Hold</button>",
        "Long press Hold for 0.3 seconds; Said should be 1",
    ),
    case(
        "swipe",
        PAD + MOVED + script("moved((x) => say(x ⟦<|>⟧ 0 ? 'next' : 'previous'))"),
        'Swipe left on id "pad"; Said should be "next"',
    ),
    case(
        "drag",
        "<p style='touch-action:none;user-select:none'>Task<p style='margin-top:200px'>Done</p>"
        + MOVED
        + script("moved((x, y, t) => say(document.elementFromPoint(40, t.pageY⟦| - 90⟧).tagName))"),
        'Drag Task onto Done; Said should be "P"',
    ),
    case(
        "scroll",
        TALL + "<p>⟦Footer|⟧",
        'Scroll down; Scroll to the bottom; I should see "Footer" on screen',
        "ELEMENT_NOT_FOUND",
    ),
    case(
        "scroll to",
        TALL + "<p>⟦Terms|Other⟧</p>" + TALL,
        'I should see "Said"; Scroll to Terms',
        "SCROLL_ELEMENT_NOT_FOUND",
    ),
    case(
        "pull to refresh",
        MOVED + script("moved((x, y) => y ⟦>|<⟧ 100 && say('fresh'))"),
        'Pull to refresh; Said should be "fresh"',
    ),
    case(
        "pinch",
        PAD
        + script("""const gaps = []; pad.ontouchmove = ({touches: [a, b]}) => b &&
          gaps.push(Math.abs(a.clientX - b.clientX)) && say(gaps.at(-1) ⟦>|<⟧ gaps[0])"""),
        'Zoom in on id "pad"; Said should be "true"',
    ),
    case(
        "tap at a position",
        PAD + script("pad.onclick = (e) => say(e.client⟦X|Y⟧)"),
        "Tap at 120, 200; Said should be 120",
    ),
]

SELECT = "<label>Size <select onchange='say(value)'><option>S<option value=⟦3|2⟧>Large</select>"
INPUT = [
    case(
        "type",
        "<label>Name <input value=old oninput='say(value.⟦trim|toUpperCase⟧())'></label>",
        'Type Ada into Name; Said should be "Ada"',
    ),
    case(
        "type a one-time code",
        "<p>Code</p><div id=boxes>"
        + "<input maxlength=1 style='width:40px;height:40px' oninput='advance(this)'> " * 4
        + "</div>"
        + script("""const advance = (box) => { box.nextElementSibling?.focus();
          say([...boxes.children].⟦slice|reverse⟧().map((one) => one.value).join('')) }"""),
        'Type 4821 into Code; Said should be "4821"',
    ),
    case(
        "clear",
        "<label>Name <input value=old on⟦input|drop⟧='say(value.length)'></label>",
        "Clear Name; Said should be 0",
    ),
    case(
        "paste",
        "<input aria-label=Key onpaste='say(event.clipboardData.getData(`⟦text|url⟧`) || 0)'>",
        'Paste "é-123" into Key; Said should be "é-123"',
    ),
    case(
        "paste what the app copied",
        """<button onclick="navigator.clipboard.writeText('⟦SAVE10|SAVE1⟧').then(() => say(1))">"""
        "Copy</button><label>Voucher <input></label>",
        'Tap Copy; Said should be 1; Paste into Voucher; Voucher should be "SAVE10"',
    ),
    case(
        "pick from a select",
        SELECT,
        "Pick Large from Size; Said should be 3",
    ),
    case(
        "tap a select and its option",
        SELECT,
        "Tap Size; Tap Large; Said should be 3",
    ),
    case(
        "pick a second option in a list box",
        "<label>Size <select multiple onchange='say(selectedOptions.length⟦| - 1⟧)'>"
        "<option selected>S<option>M</select>",
        "Pick M from Size; Tap Said; Said should be 2",
    ),
    case(
        "tap an option far down a list box",
        "<select size=2 onchange='say(value)'><option>S<option>M<option value=⟦3|2⟧>Large</select>",
        "Tap Large; Said should be 3",
    ),
    case(
        "pick from a custom drop-down",
        "<button role=combobox aria-label=Size onclick='menu.hidden = false'>S</button>"
        "<ul id=menu role=listbox hidden><li role=option onclick='say(⟦3|2⟧)'>Large</ul>",
        "Pick Large from Size; Said should be 3",
    ),
    case(
        "pick from a menu that stays open",
        "<button role=combobox aria-label=Size onclick='menu.hidden = false'>S</button>"
        "<ul id=menu role=listbox hidden><li role=option>Small"
        "<li role=option onclick='⟦ariaSelected = true|⟧'>Large</ul>",
        'I should see "Said"; Pick Large from Size',
        "INPUT_NOT_ACCEPTED",
    ),
    case(
        "date",
        "<label>Due <input type=date onchange='say(valueAsDate.getUTC⟦Date|Day⟧())'></label>",
        "Set Due to 2024-02-29; Said should be 29",
    ),
    case(
        "slider",
        "<label>Volume <input type=range max=⟦200|100⟧ oninput='say(value)'></label>",
        "Set Volume to 40%; Said should be 80",
    ),
    case(
        "ARIA slider",
        """<div role=slider tabindex=0 aria-label=Rooms aria-valuenow=1 style='height:40px'
        onkeydown="event.key == 'ArrowUp' && say(++this.ariaValueNow * ⟦10|9⟧)"></div>""",
        "Set Rooms to 4; Said should be 40",
    ),
    case(
        "switch",
        "<label>Alerts <input type=checkbox role=switch onchange='say(⟦|!⟧checked)'></label>",
        'Turn on Alerts; Turn on Alerts; Said should be "true"',
    ),
    case(
        "styled checkbox",
        "<input id=c type=checkbox hidden checked onchange='say(⟦|!⟧checked)'>"
        "<label for=c>News</label>",
        'Uncheck News; Said should be "false"',
    ),
    case(
        "keys",
        "<form onsubmit='⟦say(q.value);|⟧ return false'><input id=q aria-label=Search></form>",
        'Type tead into Search; Press Backspace; Press Enter; Said should be "tea"',
    ),
    case(
        "hide the keyboard",
        "<input aria-label=Name oninput='say(⟦value|0⟧)'>",
        'Type Ada into Name; Hide the keyboard; Said should be "Ada"',
    ),
]

LOCATE = "navigator.geolocation.getCurrentPosition"
DEVICE = [
    case(
        "back",
        "<a href=#next>Next</a>"
        + script("onhashchange = () => say(location.hash || '⟦first|lost⟧')"),
        'Tap Next; Go back; Said should be "first"',
    ),
    case(
        "rotate",
        "<style>@media (orientation: ⟦landscape|portrait⟧) { b { display: none } }</style>"
        "<b>Turn your phone</b>",
        'Rotate to landscape; Open the link "/?again"; I should not see "Turn your phone"',
        "UNEXPECTED_ELEMENT",
    ),
    case(
        "network",
        """<button onclick="fetch('/wait/0').catch(() => ⟦say('offline')|0⟧)">"""
        "Sync</button>",
        'Turn off the network; Tap Sync; Said should be "offline"',
    ),
    case(
        "location and its permission",
        f"<button onclick='{LOCATE}((at) => say(at.coords.⟦lat|long⟧itude))'>Find me</button>",
        "Allow the location permission; Set the location to 51.5, -0.12; Tap Find me; "
        "Said should be 51.5",
    ),
    case(
        "a denied permission",
        f"<button onclick='{LOCATE}(say, () => ⟦say(`denied`)|0⟧)'>Find me</button>",
        'Deny the location permission; Tap Find me; Said should be "denied"',
    ),
    case(
        "dark mode",
        script("matchMedia('(prefers-color-scheme: dark)').onchange = () => ⟦say('dark')|0⟧"),
        'Turn on system dark mode; Take a screenshot; Said should be "dark"',
    ),
    case(
        "accept a dialog",
        "<button onclick='say(⟦|!⟧confirm(1))'>Delete</button>",
        'Tap Delete; Accept the system dialog; Said should be "true"',
    ),
    case(
        "tap a dialog's button",
        """<button onclick="say(⟦|!⟧confirm('Sure?'))">Delete</button>""",
        'Tap Delete; I should see "Sure?"; Tap Cancel; Said should be "false"',
    ),
    case(
        "answer a prompt",
        """<button onclick="say(prompt('Your name')⟦|.length⟧)">Sign</button>""",
        'Tap Sign; Type Ada into Your name; Tap OK; Said should be "Ada"',
    ),
]

STRUCTURE = [
    case(
        "wait for",
        script("setTimeout(() => say('⟦Ready|Stuck⟧'), 200)"),
        'I should see "Said"; Wait for "Ready"',
        "ELEMENT_NOT_FOUND",
    ),
    case(
        "if it appears",
        "<button onclick='⟦say(1)|⟧'>Skip</button>",
        'If "Skip" appears, tap Skip; Said should be 1',
    ),
    case(
        "remember",
        "<p>Code: 4821</p><input aria-label=Answer oninput='say(value == ⟦4821|1⟧)'>",
        'Remember Code as <code>; Type <code> into Answer; Said should be "true"',
    ),
]


@pytest.mark.parametrize(("page", "lines", "red"), TOUCH + INPUT + STRUCTURE)
def test_verb_on_the_page(tester, page, lines, red):
    tester.proves(page, lines, red)


@pytest.mark.parametrize(("page", "lines", "red"), APP + DEVICE)
def test_verb_on_the_app_or_the_device(tester, page, lines, red):
    tester.proves(page, lines, red, afresh=True)
