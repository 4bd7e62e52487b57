"""Where views go on a screen, and what that looks like."""

from functools import cache, lru_cache
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from tests.standin.toolkit import View, button, row
from vibetest.model.screen import Rect

PORTRAIT, LANDSCAPE = Rect(0, 0, 360, 780), Rect(0, 0, 780, 360)
SCALE = 2
STATUS_BAR, TITLE_BAR, KEYBOARD = 24, 56, 280


def window(app, page, screen: Rect, covered: int) -> View:
    """The app's window: a title bar, a page that scrolls, and perhaps a button pinned below it."""
    up = [View("back", label="Back", on={"tap": app.back})] if len(app.stack) > 1 else []
    bar = View("bar", page.title, children=[*up, View("heading", page.title)])
    top, bottom = STATUS_BAR + TITLE_BAR, screen.bottom - (80 if page.footer else 16)
    body = View("list", id="page", children=page.views, on={"refresh": page.refresh})
    root = View("window", children=[bar, body, *filter(None, [page.footer])])
    name(root, f"{app.pid}/{app.visits}")
    root.box = root.shown = screen
    bar.box = bar.shown = Rect(0, STATUS_BAR, screen.right, top)
    for view in bar.children:
        left, right = (0, 56) if view.kind == "back" else (64, screen.right - 64)
        place(view, bar.box._replace(left=left, right=right), screen)
    inset = max(covered - (screen.bottom - bottom), 0)
    place(body, Rect(0, top, screen.right, bottom), screen, app.scrolled, inset)
    if page.footer:
        place(page.footer, Rect(16, bottom + 8, screen.right - 16, bottom + 64), screen)
    return root


def overlay(view: View, screen: Rect, key: str) -> View:
    height = sum(child.height for child in view.children)
    x, y = screen.centre
    name(view, key)
    place(view, Rect(x - 150, y - height // 2, x + 150, y + height // 2), screen)
    return view


def keyboard(phone, screen: Rect, numeric: bool) -> View:
    def keys(*names):
        return row(
            *(View("key", one, on={"tap": lambda one=one: phone.press(one)}) for one in names)
        )

    lines = (
        ("123", "456", "789", ".0") if numeric else ("qwertyuiop", "asdfghjkl", "zxcvbnm", " \n")
    )
    board = View("keyboard", children=[keys(*line) for line in lines])
    has_bar = phone.platform == "ios" and not phone.faults.no_done_key
    bar = View("toolbar", children=[button("Done", phone.blur)] if has_bar else [])
    board.height = KEYBOARD - bar.height
    root = View("input", children=[bar, board])
    name(root, "keyboard")
    place(root, screen._replace(top=screen.bottom - KEYBOARD), screen)
    return root


def name(view: View, key: str) -> None:
    view.key = key
    for n, child in enumerate(view.children):
        name(child, f"{key}/{child.id or f'{child.kind}{n}'}")


def place(view: View, box: Rect, clip: Rect, scrolled=None, inset: int = 0) -> None:
    view.box, view.shown = box, box.clip(clip)
    if view.kind in ("row", "grid"):
        columns = 7 if view.kind == "grid" else len(view.children)
        width, height = box.width // columns, 40 if view.kind == "grid" else box.height
        for n, child in enumerate(view.children):
            left, top = box.left + n % columns * width, box.top + n // columns * height
            place(child, Rect(left, top, left + width, top + height), view.shown, scrolled)
        return
    top, margin = box.top, 16 if view.id == "page" else 0
    if view.kind == "list":
        view.room = max(sum(child.height for child in view.children) + inset - box.height, 0)
        scrolled[view.key] = min(max(scrolled.get(view.key, 0), 0), view.room)
        top -= scrolled[view.key]
    for child in view.children:
        inner = Rect(box.left + margin, top, box.right - margin, top + child.height)
        place(child, inner, view.shown, scrolled)
        top += child.height


def picture(windows: list[View], screen: Rect, dark: bool) -> bytes:
    """A PNG of the windows, the lowest first."""
    marks = tuple(
        (view.kind, view.shown, drawn_text(view), view.faint or not view.enabled)
        for root in windows
        for view in root.walk()
        if view.shown.area
    )
    return _png(marks, screen, dark)


def drawn_text(view: View) -> str:
    if view.kind == "field":
        return ("•" * len(view.text) if view.secure else view.text) or view.hint
    return "" if view.children else view.text


@lru_cache(maxsize=256)
def _png(marks, screen, dark) -> bytes:
    paper, ink = (18, 240) if dark else (255, 20)
    image = Image.new("L", (screen.right * SCALE, screen.bottom * SCALE), paper)
    draw = ImageDraw.Draw(image)
    for kind, box, words, faint in marks:
        corners = [edge * SCALE for edge in box]
        if kind in ("button", "field", "dialog", "sheet", "input", "key", "wheel", "slider"):
            draw.rectangle(corners, fill=paper, outline=128)
        if words.strip() and box.height >= 20:
            at = (corners[0] + 12, (corners[1] + corners[3]) // 2)
            line = " ".join(words.split())
            draw.text(at, line, fill=200 if faint else ink, font=_font(), anchor="lm")
    file = BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()


@cache
def _font():
    return ImageFont.load_default(15 * SCALE)
