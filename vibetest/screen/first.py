"""The screen API in its simplest form: exact names only."""

import hashlib
import re
from collections.abc import Sequence

from lxml import etree

from vibetest.model.checks import Check, HasValue, Never, See
from vibetest.model.failures import Failure, FailureType
from vibetest.model.platforms import Platform
from vibetest.model.screen import Element, Rect, Screen
from vibetest.model.targets import Role, Target
from vibetest.screen.results import Entry, Found, Judgement, Purpose, Refusal, Why


def read_screen(source: str, app: str = "") -> Screen:
    if source.lstrip().startswith("{"):
        from vibetest.screen.read_web import read_web

        return read_web(source)
    elements: list[Element] = []
    for node in etree.fromstring(source.encode()).iterfind(".//*[@bounds]"):
        rect = Rect(*map(int, re.findall(r"-?\d+", node.get("bounds", ""))))
        role = Role.FIELD if "EditText" in node.get("class", "") else Role.TEXT
        text, label = node.get("text", ""), node.get("content-desc", "")
        elements.append(Element(len(elements), None, role, rect, text, label))
    return Screen(Platform.ANDROID, elements[0].rect, tuple(elements))


def redact(source: str, secrets: Sequence[str]) -> str:
    for secret in filter(None, secrets):
        source = source.replace(secret, "•••")
    return source


def locate(target: Target | None, screen: Screen, purpose: Purpose) -> Found | Refusal:
    for one in screen.elements:
        if target and target.name in (one.text, one.label, one.hint):
            return Found(one, one.rect.centre, one.rect)
    return Refusal(Why.MISSING, Failure(FailureType.ELEMENT_NOT_FOUND, f"{target} is missing"))


def value_of(target: Target, screen: Screen) -> str | Refusal:
    found = locate(target, screen, Purpose.READ)
    return found if isinstance(found, Refusal) else found.element.text


def judge(check: Check, screens: Sequence[Screen], locale: str = "en_US") -> Judgement:
    texts = [one.text for screen in screens for one in screen.elements]
    holds = False
    if isinstance(check, See):
        holds = any(has_words(text, check.target.name) for text in texts) != check.negated
    elif isinstance(check, Never):
        holds = not any(has_words(text, check.expected.text) for text in texts)
    elif isinstance(check, HasValue):
        holds = value_of(check.target, screens[-1]) == check.expected.text
    failure = None if holds else Failure(FailureType.VALUE_MISMATCH, "The check does not hold")
    return Judgement(holds, "", "", failure=failure)


def reads_back(typed: str, field: Element, locale: str = "en_US") -> bool | None:
    return None if field.masked else field.text == typed


def same_element(element: Element, later: Screen) -> Element | None:
    return next((one for one in later.elements if one.handle == element.handle), None)


def code_boxes(field: Element, screen: Screen) -> tuple[Element, ...]:
    return ()


def scrollers(screen: Screen) -> list[Found]:
    return [Found(one, one.rect.centre, one.rect) for one in screen.elements if one.scrolls]


def spinners(screen: Screen) -> frozenset[str]:
    return frozenset(one.id or one.kind for one in screen.elements if one.role is Role.SPINNER)


def has_words(text: str, phrase: str) -> bool:
    return re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text) is not None


def fingerprint(screen: Screen) -> str:
    return hashlib.sha256(repr(screen).encode()).hexdigest()


def name_of(element: Element, screen: Screen) -> Target | None:
    return Target(name) if (name := element.label or element.text) else None


def outline(screen: Screen) -> list[Entry]:
    return [Entry(one, name_of(one, screen)) for one in screen.elements if one.text or one.label]
