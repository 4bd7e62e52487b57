"""`vibetest mcp`: the agents' tools, over standard input and output."""

import os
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
    name = os.environ["VIBETEST_AGENT"] = name or f"mcp-{os.getpid()}"
    serve(Agent(Agent.here().root, name, owner=os.getpid()))
    return 0
