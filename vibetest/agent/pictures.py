"""Screenshots as agents get them, and the way back from their pixels to the screen."""

import io

from msgspec import Struct
from PIL import Image

from vibetest.model.faults import Fault, InvalidInput
from vibetest.model.platforms import Platform
from vibetest.model.screen import Point, Screen


class Picture(Struct, frozen=True):
    png: bytes
    width: int
    height: int
    shrunk_by: float

    @classmethod
    def of(cls, png: bytes, longest: int = 0) -> "Picture":
        """`longest` limits its longer side, for models that would shrink it unseen."""
        with Image.open(io.BytesIO(png)) as image:
            width = image.width
            if 0 < longest < max(image.size):
                image.thumbnail((longest, longest))
                image.save(smaller := io.BytesIO(), "PNG", compress_level=3)
                png = smaller.getvalue()
            return cls(png, image.width, image.height, width / image.width)

    def point(self, x: int, y: int, screen: Screen) -> Point:
        """Android's trees are in a screenshot's pixels; the others' in points across its width."""
        if not (0 <= x < self.width and 0 <= y < self.height):
            size = f"{self.width} by {self.height}"
            raise InvalidInput(Fault(f"{x}, {y} is outside the screenshot, which is {size}"))
        if (self.width > self.height) != (screen.rect.width > screen.rect.height):
            message = "the device has turned since the screenshot"
            raise InvalidInput(Fault(message, advice="Take another."))
        on_android = screen.platform is Platform.ANDROID
        scale = self.shrunk_by if on_android else screen.rect.width / self.width
        return Point(int((x + 0.5) * scale), int((y + 0.5) * scale))
