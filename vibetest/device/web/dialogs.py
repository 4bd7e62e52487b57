"""The browser's own alert, confirm and prompt, drawn as a screen whose buttons can be tapped."""

from vibetest.device.web.traffic import Dialog
from vibetest.model.screen import Point, Rect
from vibetest.model.targets import Role
from vibetest.screen.read_web import Node, Page

PROMPT = "prompt"
_SIZE = (390, 844)
_BOX = Rect(20, 300, 370, 540)
_WORDS = Rect(40, 320, 350, 400)
_FIELD = Rect(40, 410, 350, 460)
_CANCEL = Rect(130, 474, 230, 526)
_OK = Rect(250, 474, 350, 526)


def page_of(dialog: Dialog) -> Page:
    leaving = dialog.type == "beforeunload"
    words = "Leave site? Changes you made may not be saved." if leaving else dialog.message
    nodes = [
        Node(Role.DIALOG, _BOX, kind=dialog.type, layer=1),
        Node(Role.TEXT, _WORDS, 0, words, layer=1),
    ]
    if dialog.type == "prompt":
        field = Node(
            Role.FIELD, _FIELD, 0, dialog.answer, words, handle=PROMPT, layer=1, focused=True
        )
        nodes.append(field)
    if dialog.type != "alert":
        nodes.append(Node(Role.BUTTON, _CANCEL, 0, "Cancel", layer=1, clickable=True))
    nodes.append(Node(Role.BUTTON, _OK, 0, "Leave" if leaving else "OK", layer=1, clickable=True))
    return Page(1, _SIZE, tuple(nodes), dialog=words)


def answer_at(point: Point) -> bool | None:
    """Whether a touch accepts the dialog or dismisses it. None where it does neither."""
    return True if _OK.holds(point) else False if _CANCEL.holds(point) else None


def picture_of(dialog: Dialog) -> bytes:
    """A tab can't be photographed while its dialog is open."""
    from io import BytesIO
    from textwrap import fill

    from PIL import Image, ImageDraw

    image = Image.new("RGB", _SIZE, "dimgray")
    pen = ImageDraw.Draw(image)
    for node in page_of(dialog).nodes:
        outline = None if node.role is Role.TEXT else "black"
        pen.rounded_rectangle(node.rect, 8, fill="white", outline=outline)
        corner = (node.rect.left + 12, node.rect.top + 14)
        pen.text(corner, fill(node.text, 38, max_lines=3), "black", font_size=16)
    image.save(png := BytesIO(), "PNG")
    return png.getvalue()
