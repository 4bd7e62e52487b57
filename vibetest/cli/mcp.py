"""`vibetest mcp`: the agents' tools, over standard input and output."""

import os
import shutil
from pathlib import Path

import click

from vibetest.agent.client import Agent


@click.command("mcp")
@click.argument("path", default=".", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--agent", "name", envvar="VIBETEST_AGENT", help="The name that others see.")
def command(path: Path, name: str | None) -> int:
    """Serve the project at PATH to a coding agent, over MCP."""
    from vibetest.agent.mcp_server import serve

    os.chdir(path)
    agent = Agent(Agent.here().root, name or f"mcp-{os.getpid()}", owner=os.getpid())
    os.environ["VIBETEST_AGENT"] = agent.name
    serve(agent)
    if not name:
        shutil.rmtree(agent.file(""), ignore_errors=True)
    return 0
