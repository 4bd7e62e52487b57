"""The guided start in a folder that is no project yet: a device, an app, and that is all."""

import asyncio
from pathlib import Path
from typing import Any

from textual.app import App
from textual.content import Content

from vibetest.device import apps, discover
from vibetest.device.discover import Phone
from vibetest.model.failures import Failed
from vibetest.model.faults import InvalidInput
from vibetest.model.platforms import Platform
from vibetest.project import Project
from vibetest.tui.look import MUTED, WARN, line
from vibetest.tui.widgets.dialogs import Pick, Prompt

WELCOME = "This folder has no vibetest.yaml yet. Two answers make one. Where does your app run?"
AGAIN = "again"
Where = tuple[Platform, Phone | None]


async def guided_start(app: App[Any], root: Path) -> Project | None:
    """Escape goes back a question, and from the first gives None."""
    while True:
        phones = await asyncio.to_thread(discover.attached)
        where = await app.push_screen_wait(Pick("Welcome, 1 of 2", _places(phones), WELCOME))
        if where is None:
            return None
        if not isinstance(where, str) and (name := await _app_on(app, *where)):
            try:
                return Project.create(root, apps.first_settings(where[0], name, where[1]))
            except InvalidInput as error:
                app.notify(error.faults[0].message, severity="error")


def _places(phones: list[Phone]) -> list[tuple[Content, Where | str]]:
    places: list[tuple[Content, Where | str]] = [
        (line(f"{one} ", (one.problem, WARN) if one.problem else ""), (one.platform, one))
        for one in phones
    ]
    return [
        *places,
        (line("A web app", ("  in Chrome, at a phone's size", MUTED)), (Platform.WEB, None)),
        (line("An Android phone", ("  to plug in later", MUTED)), (Platform.ANDROID, None)),
        (line("An iPhone", ("  to plug in later", MUTED)), (Platform.IOS, None)),
        (line(("Look for phones again", MUTED)), AGAIN),
    ]


async def _app_on(app: App[Any], platform: Platform, phone: Phone | None) -> str | None:
    title = "Welcome, 2 of 2"
    if platform is Platform.WEB:
        return await _address(app, title)
    if offered := await _offered(app, phone):
        choices = [*offered, (line(("Another…", MUTED)), "")]
        if (name := await app.push_screen_wait(Pick(title, choices, "Which app?"))) != "":
            return name
    kind = "package" if platform is Platform.ANDROID else "bundle id"
    return await app.push_screen_wait(
        Prompt(title, f"What is the app's {kind}?", example="com.example.app")
    )


async def _address(app: App[Any], title: str) -> str | None:
    prompt = Prompt(title, "What is the app's address?", example="http://localhost:8000")
    address = await app.push_screen_wait(prompt)
    return f"http://{address}" if address and "://" not in address else address


async def _offered(app: App[Any], phone: Phone | None) -> list[tuple[Content, str]]:
    if phone is None or phone.problem:
        return []
    try:
        front, installed = await asyncio.to_thread(apps.offered_apps, phone)
    except Failed as error:
        app.notify(str(error), severity="warning")
        return []
    ordered = sorted(installed, key=lambda name: name != front)
    return [(line(name, ("  in front now" * (name == front), MUTED)), name) for name in ordered]
