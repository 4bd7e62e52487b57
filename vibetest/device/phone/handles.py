"""From an element of a page source to the live one on the phone, and never to another."""

from collections.abc import Callable

from vibetest.device.phone.driver import Driver, Live
from vibetest.device.protocol import StaleElement
from vibetest.model.screen import Element

Query = tuple[str, str]


class Handles:
    """Elements are fetched by kind, all at once, while the screen is as its source showed it.

    One is known by its place and id, which an XPath's positions or an id alone can't promise once
    a list has moved. After that its handle follows it, so a form is filled from one fetch.
    """

    def __init__(self, driver: Driver, query: Callable[[Element], Query]) -> None:
        self._driver = driver
        self._query = query
        self._fetched: dict[Query, list[Live]] = {}
        self._untouched = True

    def looked(self) -> None:
        """A new source was read."""
        self._fetched.clear()
        self._untouched = True

    def touched(self, *, keep: bool) -> None:
        """Something was done, so places in the last source may be another element's by now."""
        self._untouched = False
        if not keep:
            self._fetched.clear()

    def of(self, element: Element) -> Live:
        same = self._matches(element, self._query(element))
        if len(same) != 1 and element.handle:
            same = self._matches(element, ("xpath", element.handle))
        if len(same) != 1:
            raise StaleElement
        return same[0]

    def _matches(self, element: Element, query: Query) -> list[Live]:
        if query not in self._fetched and self._untouched:
            self._fetched[query] = self._driver.find(*query)
        return [
            one
            for one in self._fetched.get(query, ())
            if one.rect == element.rect and _named_alike(one, element)
        ]


def _named_alike(live: Live, element: Element) -> bool:
    if not element.id or live.name is None:
        return True
    return element.id in (live.name, live.name.rpartition("/")[2])
