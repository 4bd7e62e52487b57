"""The app and the project that the TUI's tests work on."""

from contextlib import asynccontextmanager

from tests.run.fakes import App
from tests.trees import APP, button, field, row, text
from tests.tui.driving import until
from vibetest.project import Project
from vibetest.tui.app import Vibetest

SETTINGS = f"""\
app:
  android: {{package: {APP}}}
devices:
  phone: {{platform: android, serial: A1}}
  tablet: {{platform: android, serial: B2}}
timeout: 0.3
quiet: 0.05
"""
REQUIREMENTS = """\
# Shop

## R1 Total
Each apple costs $7, so two come to $14.

## R2 Receipt
Paying shows "Thank you".
"""
TWO_APPLES = """\
scenario: Two apples
source: requirements.md#R1
tags: [money]
steps: |
  Open the app
  Type 2 into Apples
  Tap Add up
  Total should be $14
"""
RECEIPT = """\
scenario: Receipt
source: requirements.md#R2
steps: |
  Open the app
  Tap Pay
  I should see "Thank you"
"""


class Shop(App):
    price, total, paid = 7, 0, False

    def launched(self):
        super().launched()
        self.total, self.paid, self.typed = 0, False, {}

    def draw(self):
        total = row(text("Total"), text(f"${self.total}"))
        form = [field(hint="Apples", id="apples"), button("Add up"), total, button("Pay")]
        return [text("Thank you")] if self.paid else form

    def tapped(self, name):
        self.phone.say(f"[red]pressed\x1b[2J {name}")
        self.paid = name == "Pay"
        self.total = self.price * int(self.typed.get("apples") or 0)


def make_project(root):
    (root / "scenarios").mkdir(parents=True)
    (root / "vibetest.yaml").write_text(SETTINGS)
    (root / "requirements.md").write_text(REQUIREMENTS)
    return root


def add(root, name, content, sealed=True):
    path = root / "scenarios" / f"{name}.yaml"
    path.write_text(content, "utf-8")
    if sealed:
        project = Project.open(root)
        document = project.load(path)
        project.save(document, project.review(document).hidden)
    return path


def sealed(root, name):
    project = Project.open(root)
    return project.review(project.load(f"scenarios/{name}.yaml")).facts


@asynccontextmanager
async def opened(path, size=(80, 24)):
    async with Vibetest(path).run_test(size=size, notifications=True) as pilot:
        app = pilot.app
        await until(pilot, lambda: app.workspace.furnished)
        pilot.desk = app.workspace.scenarios.desk
        pilot.editor = pilot.desk.form.editor
        await until(
            pilot,
            lambda: all(one.read or one.unsaved for one in app.workspace.bench.items.values()),
        )
        await until(pilot, lambda: pilot.desk.review or pilot.desk.form.disabled)
        yield pilot
