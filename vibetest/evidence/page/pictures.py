"""Screenshots for the page. Each is made small and embedded once, however many steps show it."""

import base64
import io

from msgspec import Struct
from msgspec.structs import replace
from PIL import Image

from vibetest.evidence.store import Store
from vibetest.model.screen import Element, Rect

LONGEST_SIDE = 1100


class Picture(Struct, frozen=True):
    id: str
    width: int
    height: int
    data: str = ""
    drawn: tuple[Element, ...] = ()
    """With no photograph: the words and controls of the stored tree."""


class Shot(Struct, frozen=True):
    picture: Picture
    outline: Rect | None
    """In the picture's pixels."""


class Pictures:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._pictures: dict[str, Picture | None] = {}
        self._widths: dict[str, int] = {}

    def used(self) -> list[Picture]:
        return list(filter(None, self._pictures.values()))

    def shot(self, screenshot: str, tree: str = "", rect: Rect | None = None) -> Shot | None:
        """`rect` is in the units of `tree`. None if the screenshot is gone."""
        if screenshot not in self._pictures:
            self._pictures[screenshot] = self._embedded(screenshot)
        picture = self._pictures[screenshot]
        if picture is None:
            return None
        if rect is None or not (width := self._width_of(tree)):
            return Shot(picture, None)
        return Shot(picture, Rect(*(round(edge * picture.width / width) for edge in rect)))

    def drawing(self, tree: str, rect: Rect | None) -> Shot | None:
        """For a step with no screenshot of its own. None if the tree is gone too."""
        if tree not in self._pictures:
            self._pictures[tree] = self._drawn(tree)
        picture = self._pictures[tree]
        return Shot(picture, rect) if picture else None

    def _drawn(self, tree: str) -> Picture | None:
        screen = self._store.screen(tree)
        if screen is None:
            return None
        parents = {one.parent for one in screen.elements}
        shown = (one for one in screen.elements if one.visible and one.rect.clip(screen.rect).area)
        worded = (
            replace(one, text=one.text or ("" if one.index in parents else one.label))
            for one in shown
        )
        drawn = tuple(one for one in worded if one.text or one.clickable)
        return Picture(f"picture-{len(self._pictures)}", *screen.rect[2:], drawn=drawn)

    def _width_of(self, tree: str) -> int:
        """Scaled by width alone, since an Android tree may leave out the navigation bar."""
        if tree not in self._widths:
            screen = self._store.screen(tree)
            self._widths[tree] = screen.rect.right if screen else 0
        return self._widths[tree]

    def _embedded(self, screenshot: str) -> Picture | None:
        png = self._store.blobs.find(screenshot) or b""
        try:
            image = Image.open(io.BytesIO(png), formats=["PNG"]).convert("RGB")
        except (OSError, Image.DecompressionBombError):
            return None
        image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        small = io.BytesIO()
        image.save(small, "WEBP", quality=80, method=1)
        data = base64.b64encode(small.getvalue()).decode()
        return Picture(f"picture-{len(self._pictures)}", *image.size, data)
