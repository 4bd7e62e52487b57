"""`vibetest doctor`: check, and mend, the tool chain."""

from pathlib import Path

import click

from vibetest.cli.output import json_option, say, say_json
from vibetest.model.events import Status
from vibetest.model.failures import Outcome

_MARKS = {Status.PASSED: ("✓", "green"), Status.NOTED: ("!", "yellow"), Status.FAILED: ("✗", "red")}


@click.command("doctor")
@click.option("--fix", is_flag=True, help="Install a private, pinned Appium if one is needed.")
@json_option
def command(fix: bool, as_json: bool) -> int:
    """Check Node, Appium, its drivers, adb and each device."""
    from vibetest.device import toolchain
    from vibetest.device.doctor import examine
    from vibetest.project import Project

    settings = Project.open(Path.cwd()).settings
    findings = list(examine(settings))
    if fix and any(finding.fixable for finding in findings):
        version, folder = toolchain.PINNED["appium"], toolchain.private_folder()
        say(f"Installing Appium {version} and its drivers in {folder}, with npm.", err=True)
        toolchain.install_pinned()
        findings = list(examine(settings))
    if as_json:
        say_json(findings)
    else:
        for finding in findings:
            mark, colour = _MARKS[finding.status]
            say(f"{mark} {finding.item}: {finding.detail}", fg=colour)
    return Outcome.LAB.status if any(one.status is Status.FAILED for one in findings) else 0
