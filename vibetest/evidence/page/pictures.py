"""Screenshots for the page. Each is made small and embedded once, however many steps show it."""

import base64
import io

from msgspec import Struct
from PIL import Image

from vibetest.evidence.store import Store
from vibetest.model.screen import Rect

LONGEST_SIDE = 1100


class Picture(Struct, frozen=True):
    id: str
    width: int
    height: int
    data: str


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
