"""The run benchmark's app and suites, written once as data and then in each tool's own words."""

import json
from pathlib import Path
from typing import NamedTuple

from tests.standin.toolkit import App, Page, button, fact, row, text

COSTS = ["Rent", "Food", "Travel", "Power", "Water", "Phone", "Insurance", "Savings"]
SUMS = ["Total", "Largest", "Smallest", "Yearly"]
ACCOUNT = ["Balance", "Available", "Overdraft", "Interest", "Fees", "Pending"]
STATEMENT = [
    "Opening",
    "Deposits",
    "Payments",
    "Transfers",
    "Cash",
    "Refunds",
    "Charges",
    "Closing",
]
TOTALS = ["Earned", "Spent", "Saved", "Taxed", "Owed", "Lent"]
MONTHS = ["January", "February", "March", "April", "May"]
ACCOUNTS = 8


class Step(NamedTuple):
    verb: str
    """tap, type or check."""
    name: str
    value: str = ""

    @property
    def id(self) -> str:
        return _id(self.name)


def _id(name: str) -> str:
    return name.lower().replace(" ", "_")


def _sums(costs: list[int]) -> dict[str, str]:
    figures = (sum(costs), max(costs), min(costs), 12 * sum(costs))
    return {name: f"${figure:,}" for name, figure in zip(SUMS, figures, strict=True)}


def _records(names: list[str], *keys: int) -> dict[str, str]:
    start = sum(key * 137**place for place, key in enumerate(keys, 1))
    return {name: f"${start + 11 * n:,}" for n, name in enumerate(names)}


class Ledger(App):
    id = "com.example.ledger"
    title = "Ledger"

    def _link(self, name, page, **chosen):
        def follow():
            self.values |= chosen
            self.go(page)

        return button(name, follow, _id(name))

    def _facts(self, figures):
        return [fact(name, value, _id(name)) for name, value in figures.items()]

    def page_home(self):
        accounts = [self._link(f"Account {n + 1}", "account", account=n) for n in range(ACCOUNTS)]
        return Page(self.title, [self._link("New budget", "form"), *accounts])

    def page_form(self):
        fields = [row(text(name), self.field(_id(name), numeric=True)) for name in COSTS]
        return Page("Budget", fields, self._link("Add up", "sums"))

    def page_sums(self):
        costs = [int(self.values.get(_id(name), 0)) for name in COSTS]
        return Page("Result", self._facts(_sums(costs)))

    def page_account(self):
        months = [self._link(name, "statement", month=n) for n, name in enumerate(MONTHS)]
        return Page("Overview", [*self._facts(_records(ACCOUNT, self.values["account"])), *months])

    def page_statement(self):
        figures = _records(STATEMENT, self.values["account"], self.values["month"])
        return Page("Statement", [*self._facts(figures), self._link("Summary", "totals")])

    def page_totals(self):
        figures = _records(TOTALS, self.values["month"], self.values["account"])
        return Page("So far", self._facts(figures))


def _checks(figures: dict[str, str]) -> list[Step]:
    return [Step("check", name, value) for name, value in figures.items()]


def typing(number: int) -> list[Step]:
    """Eight fields, a tap and four checks, one tap from the launch."""
    costs = [100 * (n + 1) + number for n in range(len(COSTS))]
    typed = [Step("type", name, str(cost)) for name, cost in zip(COSTS, costs, strict=True)]
    return [Step("tap", "New budget"), *typed, Step("tap", "Add up"), *_checks(_sums(costs))]


def checking(number: int) -> list[Step]:
    """Three taps and twenty checks, on three screens."""
    account, month = number % ACCOUNTS, number % len(MONTHS)
    return [
        Step("tap", f"Account {account + 1}"),
        *_checks(_records(ACCOUNT, account)),
        Step("tap", MONTHS[month]),
        *_checks(_records(STATEMENT, account, month)),
        Step("tap", "Summary"),
        *_checks(_records(TOTALS, month, account)),
    ]


SUITES = {"typing": typing, "checks": checking}
Suite = list[list[Step]]


def write_vibetest(folder: Path, suite: Suite, devices: dict, screenshots: str) -> None:
    app = {"android": {"package": Ledger.id, "activity": ".Main"}}
    settings = {"app": app, "devices": devices, "screenshots": screenshots}
    (folder / "vibetest.yaml").write_text(json.dumps(settings, indent=2))
    (folder / "scenarios").mkdir()
    words = {
        "tap": "Tap {name}",
        "type": "Type {value} into {name}",
        "check": "{name} should be {value}",
    }
    for number, steps in enumerate(suite):
        lines = ["Open the app", *(words[step.verb].format(**step._asdict()) for step in steps)]
        body = "".join(f"  {line}\n" for line in lines)
        heading = f"scenario: Scenario {number}\nsource: the benchmark\nsteps: |\n"
        (folder / "scenarios" / f"{number:03}.yaml").write_text(heading + body)


def write_robot(file: Path, suite: Suite, url: str, capabilities: dict) -> None:
    """One session, id locators, no sleeps, and a wait only where a new screen is due."""
    options = "    ".join(
        f"{name}={value if isinstance(value, str) else f'${{{value}}}'}"
        for name, value in capabilities.items()
    )
    lines = [
        "*** Settings ***",
        "Library    AppiumLibrary    timeout=30",
        f"Suite Setup    Open Application    {url}    {options}",
        "Suite Teardown    Close Application",
        "Test Setup    Restart",
        "*** Keywords ***",
        "Restart",
        f"    Terminate Application    {Ledger.id}",
        f"    Activate Application    {Ledger.id}",
        "*** Test Cases ***",
    ]
    keywords = {"tap": "Click Element", "type": "Input Text", "check": "Element Text Should Be"}
    for number, steps in enumerate(suite):
        lines.append(f"Scenario {number}")
        for before, step in zip([None, *steps], steps, strict=False):
            if before is None or before.verb == "tap":
                lines.append(f"    Wait Until Page Contains Element    id={step.id}")
            lines.append(f"    {keywords[step.verb]}    id={step.id}    {step.value}".rstrip())
    file.write_text("\n".join(lines) + "\n")


def write_bare(file: Path, suite: Suite, url: str, capabilities: dict, screenshots: str) -> None:
    scenarios = [[(step.verb, step.id, step.value) for step in steps] for steps in suite]
    job = {"url": url, "capabilities": capabilities, "screenshots": screenshots == "screens"}
    file.write_text(json.dumps(job | {"scenarios": scenarios}))
