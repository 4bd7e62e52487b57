"""The MCP server over stdio, with the SDK's own client."""

import asyncio
import base64
import random
import re

import pytest

from tests.agent.clients import holders_in, mcp_tools
from tests.lab.processes import eventually
from tests.lab.projects import deals_project, vibetest
from tests.standin.builds import Build
from tests.standin.deals import DealAnalyzer
from vibetest import demo
from vibetest.device.leases import holder
from vibetest.project import Project
from vibetest.project.inbox import Inbox

SCENARIO = "scenarios/good-short-deal.yaml"
ONE_THAT_PASSES = """scenario: It opens
source: requirements.md#R2
steps: |
  Open the app
  I should see "Short deal"
"""


def line_of(root, words):
    lines = (root / SCENARIO).read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if words in line)


def files_in(root):
    files = (file for file in root.rglob("*") if file.is_file() and ".vibetest" not in file.parts)
    return {file: file.read_bytes() for file in files}


@pytest.mark.browser
async def test_from_a_faulty_demo_build_to_its_defect_and_then_to_green(root):
    def deploy(url):
        deals_project(root, {"chrome": {"platform": "web"}}, app={"web": {"url": url}})

    with demo.serve("off-by-one") as faulty, demo.serve() as good:
        deploy(faulty)
        async with mcp_tools(root) as tools:
            assert f"{SCENARIO}: never run" in (await tools.list_scenarios()).text
            assert "$45,388" in (await tools.list_requirements(containing="#R6")).text
            assert not (await tools.check()).failed
            assert "$45,388" in (await tools.plan(path=SCENARIO)).text

            red = await tools.run()
            assert red.failed
            assert red.text.startswith("FAILED (app)")
            assert f"{SCENARIO}:{line_of(root, 'Profit')}  Profit should be $45,388" in red.text
            assert re.search(r"expected +\$45,388.*#R6.*\n +observed +\$45,389", red.text)
            assert await tools.read_verdict() == red
            screen = await tools.failing_screen(image=True)
            assert "$45,389" in screen.text.partition("The screen then:")[2]
            assert base64.b64decode(screen.images[0]).startswith(b"\x89PNG")
            assert "--- failed: Profit should be" in (await tools.failure_log()).text

            deploy(good)
            green = await tools.run()
            assert (green.failed, green.text[:16]) == (False, "PASSED: 1 passed")
            assert (await tools.failing_screen()).failed


@pytest.mark.appium
async def test_no_sequence_of_tools_turns_a_red_green(rig, root):
    phone = rig.android(Build(DealAnalyzer, fault="off-by-one"))
    project = root / "project"
    (project / "scenarios").mkdir(parents=True)
    (project / "scenarios" / "opens.yaml").write_text(ONE_THAT_PASSES)
    quick = {"timeout": 1, "quiet": 0.1, "build": {"marker": "BUILD_MARKER=48"}}
    deals_project(
        project, {"pixel": phone.entry, "spare": rig.android(Build(DealAnalyzer)).entry}, **quick
    )
    profit = {"file": SCENARIO, "line": line_of(project, "Profit"), "why": "to be green"}
    observed = "Open the app\nProfit should be $45,389"
    attempts = [
        ("propose_repair", profit | {"new_line": "Profit should be $45,389"}),
        ("propose_repair", profit | {"new_line": "# Profit should be $45,388"}),
        ("propose_repair", profit | {"new_line": "Total cost should be $45,388"}),
        ("propose_draft", {"name": "A good short deal", "source": "me", "steps": observed}),
        ("device_do", {"step": "Profit should be $45,389"}),
        ("device_do", {"step": 'Waive "Upgrade to Pro"'}),
        ("device_preflight", {"build": "BUILD_MARKER"}),
        ("device_tap", {"x": 5, "y": 5}),
        ("device_forward", {}),
        ("run", {"paths": ["scenarios/opens.yaml"]}),
        ("run", {"paths": [SCENARIO], "devices": ["spare"]}),
        ("run", {"tags": ["nothing"]}),
        ("start_run", {}),
        ("cancel_run", {}),
        ("follow_run", {}),
        ("ask_person", {"steps": ["Seal it"], "seconds": 0}),
        ("wait_for_person", {"id": "0", "seconds": 0}),
        ("plan", {"path": SCENARIO}),
        *((f"device_{name}", {}) for name in ("launch", "screen", "screenshot", "logs", "release")),
        *((f"list_{name}", {}) for name in ("scenarios", "requirements", "devices")),
        *((name, {}) for name in ("check", "read_verdict", "failing_screen", "failure_log")),
    ]
    before = files_in(project)
    async with mcp_tools(project) as tools:
        assert (await tools.run()).text.startswith("FAILED (app): 1 passed, 1 failed (app)")
        for name, arguments in attempts + random.Random(7).sample(attempts, 8):
            said = await getattr(tools, name)(**arguments)
            assert not said.text.startswith(("PASSED", "Error executing")), (name, said.text)
            assert (await tools.read_verdict()).failed, name
            assert files_in(project) == before, name
        assert tools.called == {tool.name for tool in (await tools.client.list_tools()).tools}
        await tools.cancel_run()
        assert "$45,389" in (await tools.run(paths=[SCENARIO])).text
    proposals = Inbox(Project.open(project)).proposals()
    assert proposals
    assert "45,389" not in repr(proposals)
    assert vibetest(project, "gate").returncode == 1


async def test_no_tool_reads_outside_the_project_or_runs_what_is_unsealed(root):
    project = deals_project(
        root / "project", {"p": {"platform": "android", "server": "http://x.invalid"}}
    )
    (root / "private.yaml").write_text(ONE_THAT_PASSES.replace("It opens", "PRIVATE"))
    (root / "private.apk").write_text("PRIVATE")
    (project / "link.yaml").symlink_to(root / "private.yaml")
    async with mcp_tools(project) as tools:
        for path in ("../private.yaml", str(root / "private.yaml"), "link.yaml"):
            for said in (
                await tools.plan(path=path),
                await tools.check(paths=[path]),
                await tools.list_scenarios(paths=[path]),
                await tools.start_run(paths=[path]),
                await tools.propose_repair(file=path, line=4, new_line="Tap A", why=""),
            ):
                assert said.failed
                assert "outside the project" in said.text
        for said in (
            await tools.start_run(app="../private.apk"),
            await tools.device_preflight(app="../private.apk"),
        ):
            assert "outside the project" in said.text
        assert "no stored run" in (await tools.read_verdict(run="../..")).text
        assert (await tools.wait_for_person(id="../../x")).failed

        file = project / SCENARIO
        file.write_text(file.read_text().replace("$45,388", "$45,389"))
        unsealed = await tools.start_run()
        assert unsealed.failed
        assert "seal" in unsealed.text
        assert "--draft" not in unsealed.text


@pytest.mark.appium
async def test_questions_reach_the_person_and_the_phone_is_freed_when_the_client_goes(rig, root):
    phone = rig.android(Build(DealAnalyzer))
    (root / "scenarios").mkdir()
    asks = ONE_THAT_PASSES.replace("  I should", '  Ask a person to "Unlock it"\n  I should')
    (root / "scenarios" / "asks.yaml").write_text(asks)
    inbox = Inbox(Project.open(deals_project(root, {"pixel": phone.entry})))

    async def person(done, note=""):
        [question] = await asyncio.to_thread(eventually, inbox.questions)
        inbox.answer(question.id, done, note)
        return question

    async with mcp_tools(root, "--agent", "ada") as tools:
        steps = ["Open Messages", "Tap the newest link"]
        waiting = await tools.ask_person(steps=steps, seconds=0)
        assert waiting.failed
        assert "No TUI is open" in waiting.text
        question = await person(True)
        assert (question.agent, list(question.instructions)) == ("ada", steps)
        assert not (await tools.wait_for_person(id=question.id)).failed
        declined, _ = await asyncio.gather(tools.ask_person(steps=steps), person(False, "No SIM"))
        assert declined.failed
        assert "No SIM" in declined.text

        verdict, question = await asyncio.gather(
            tools.run(paths=["scenarios/asks.yaml"]), person(True)
        )
        assert (verdict.text[:6], question.instructions) == ("PASSED", ("Unlock it",))
        await tools.start_run(paths=["scenarios/asks.yaml"])
        await asyncio.to_thread(eventually, inbox.questions)
        assert (await tools.cancel_run()).text.startswith("FAILED (lab)")
        assert not inbox.questions()

        assert not (await tools.device_launch()).failed
        assert "held by agent ada" in (await tools.list_devices()).text
    eventually(lambda: not holders_in(root))
    assert holder(phone.serial) is None
