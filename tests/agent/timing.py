"""What an agent's calls cost beside the device's own time: `python -m tests.agent.timing`.

The phone is a stand-in under real Appium, with the modelled delays of one on a cable.
"""

import asyncio
import os
import statistics
import tempfile
import time
from pathlib import Path

from tests.agent.clients import mcp_tools
from tests.lab.projects import deals_project, vibetest
from tests.standin.builds import Build
from tests.standin.deals import DealAnalyzer
from tests.standin.gateway import Gateway
from tests.standin.latency import CABLE
from tests.standin.rig import Rig

ROUNDS = 15
spent = []


def timed(answer):
    def answering(*request):
        began = time.perf_counter()
        try:
            return answer(*request)
        finally:
            spent.append(time.perf_counter() - began)

    return answering


async def measure(title, call):
    whole, device = [], []
    for _ in range(ROUNDS):
        await asyncio.sleep(0.3)
        spent.clear()
        began = time.perf_counter()
        await call()
        whole.append(time.perf_counter() - began)
        device.append(sum(spent))
    whole, device = (statistics.median(times) * 1000 for times in (whole, device))
    print(f"{title:32} {whole:5.0f} ms, of which the device's {device:5.0f}")


async def main(root):
    await (cli := lambda *words: asyncio.to_thread(vibetest, root, "device", *words))("launch")
    await measure("vibetest device screen", lambda: cli("screen"))
    await measure("vibetest device screenshot", lambda: cli("screenshot"))
    await cli("release")
    async with mcp_tools(root) as tools:
        await tools.device_launch()
        await measure("MCP device_screen", tools.device_screen)
        await measure("MCP device_screenshot", tools.device_screenshot)
        await tools.device_do(step="Tap Short deal")
        await measure("MCP device_do (typing)", lambda: tools.device_do(step="Type 5 into Repairs"))
        await measure("MCP list_scenarios", tools.list_scenarios)
        await tools.device_release()


if __name__ == "__main__":
    Gateway.answer = timed(Gateway.answer)
    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
        os.environ.update(rig.env)
        phone = rig.android(Build(DealAnalyzer), latency=CABLE)
        asyncio.run(main(deals_project(Path(folder, "project"), {"pixel": phone.entry})))
