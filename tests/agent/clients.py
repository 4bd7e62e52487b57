"""A real MCP client, and the processes behind agents."""

import os
import sys
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from mcp import Client, StdioServerParameters


class Said(NamedTuple):
    text: str
    failed: bool
    images: list[str]


class Tools:
    """`await tools.start_run(build="48")`"""

    def __init__(self, client):
        self.client = client
        self.called = set()

    def __getattr__(self, name):
        async def call(**arguments):
            self.called.add(name)
            result = await self.client.call_tool(name, arguments)
            images = [part.data for part in result.content if part.type == "image"]
            return Said(result.content[0].text, result.is_error, images)

        return call

    async def run(self, **arguments):
        said = await self.start_run(**arguments)
        while said.text.startswith("RUNNING"):
            said = await self.follow_run()
        return said


@asynccontextmanager
async def mcp_tools(root, *options):
    arguments = ["-m", "vibetest", "mcp", str(root), *options]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    async with Client(server) as client:
        yield Tools(client)


def holders_in(folder):
    found = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            is_holder = "vibetest.agent.holder" in process.cmdline()
            if is_holder and Path(process.cwd()).is_relative_to(folder):
                found.append(process)
    return found
