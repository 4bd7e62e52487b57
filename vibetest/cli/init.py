"""`vibetest init`: from a plugged-in phone, or a web address, to a project."""

import json
from pathlib import Path

import click

from vibetest.cli.output import at_a_terminal, say
from vibetest.device import discover
from vibetest.device.apps import first_settings, offered_apps
from vibetest.device.discover import Phone
from vibetest.model.failures import Failed
from vibetest.model.faults import Fault, InvalidInput, Place
from vibetest.model.folder import SETTINGS
from vibetest.model.platforms import Platform
from vibetest.model.settings import Settings


@click.command("init")
@click.argument("path", default=".", type=click.Path(file_okay=False, path_type=Path))
@click.option("--app", metavar="ID", help="The package or bundle id; else the app in front.")
@click.option("--serial", help="The phone, where several are attached.")
@click.option("--platform", type=click.Choice(["android", "ios"]), help="With no phone attached.")
@click.option("--url", help="Test this web app in Chrome, not a phone's app.")
@click.option("--agent", is_flag=True, help="Write a coding agent's skill file.")
def command(
    path: Path,
    app: str | None,
    serial: str | None,
    platform: str | None,
    url: str | None,
    agent: bool,
) -> int:
    """Set a project up. No file is ever overwritten."""
    from vibetest.project import Project

    if url and (app or serial or platform):
        raise click.UsageError("--url can't go with --app, --serial or --platform.")
    if url or app or serial or platform or not agent:
        if (path / SETTINGS).exists():
            advice = "Edit it by hand. `vibetest init --agent` adds only the agent's files."
            raise InvalidInput(Fault("this project is set up already", Place(SETTINGS), advice))
        if url:
            settings = first_settings(Platform.WEB, url)
        else:
            settings = _for_a_phone(
                app or "", serial or "", Platform(platform) if platform else None
            )
        Project.create(path, settings)
        [(kind, named)] = settings.apps.items()
        say(f"Wrote {path / SETTINGS} for the {kind} app {named.id}.")
        say("Next: `vibetest doctor --fix` readies the tools, and `vibetest` opens the editor.")
    if agent:
        _equip_agent(Project.open(path, strict=False).root)
    return 0


def _for_a_phone(app: str, serial: str, platform: Platform | None) -> Settings:
    phones = [phone for phone in discover.attached() if platform in (None, phone.platform)]
    if app and platform and not any(serial in ("", phone.serial) for phone in phones):
        absent = Phone(serial, platform) if serial else None
        return first_settings(platform, app, absent)
    if not phones and not serial:
        if at_a_terminal():
            say("No phone is attached. `vibetest doctor` says why, if there should be one.")
            return first_settings(Platform.WEB, click.prompt("A web app's address, instead"))
        advice = "Plug one in, or pass --url URL, or --platform android|ios with --app ID."
        raise InvalidInput(Fault("no phone is attached", advice=advice))
    if len(phones) > 1 and not serial:
        serial = _pick("phone", "--serial", {phone.serial: str(phone) for phone in phones})
    phone = discover.choose(phones, serial, platform or Platform.ANDROID)
    say(f"Found {phone}.")
    return first_settings(phone.platform, app or _app_on(phone), phone)


def _app_on(phone: Phone) -> str:
    try:
        front, installed = offered_apps(phone)
    except Failed as error:
        raise InvalidInput(Fault(str(error), advice="Name the app with --app ID.")) from None
    if front and (not at_a_terminal() or click.confirm(f"Test {front}, the app in front?", True)):
        return front
    if not installed:
        raise InvalidInput(Fault(f"{phone} has no apps of yours", advice="Pass --app ID."))
    return _pick("app", "--app", {app: app for app in installed})


def _pick(what: str, option: str, choices: dict[str, str]) -> str:
    if not at_a_terminal():
        advice = f"Pass {option} with one of: {', '.join(choices.values())}."
        raise InvalidInput(Fault(f"which {what} is meant?", advice=advice))
    for number, title in enumerate(choices.values(), 1):
        say(f"{number:>3}. {title}")
    chosen: int = click.prompt(f"Which {what}?", type=click.IntRange(1, len(choices)))
    return list(choices)[chosen - 1]


def _equip_agent(root: Path) -> None:
    from vibetest.agent.skill import SKILL, mcp_settings, write_skill

    say(f"Wrote {SKILL}." if write_skill(root) else f"Kept {SKILL} as it is.")
    if not (root / SETTINGS).exists():
        say(f"There is no {SETTINGS} yet: `vibetest init` writes one.")
    say("Add this to your agent's MCP settings, such as .mcp.json:")
    say(json.dumps(mcp_settings(root), indent=2))
