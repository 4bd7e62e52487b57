"""What `init --agent` gives a coding agent: the skill file and the MCP settings."""

import shutil
import sys
from importlib.resources import files
from pathlib import Path

from vibetest.model.files import write_whole

SKILL = Path(".claude", "skills", "vibetest", "SKILL.md")


def write_skill(root: Path) -> bool:
    """False if there is one already, which a person may have edited."""
    if (root / SKILL).exists():
        return False
    write_whole(root / SKILL, files("vibetest.agent").joinpath("SKILL.md").read_bytes())
    return True


def mcp_settings(root: Path) -> dict[str, object]:
    """Clients start servers in folders of their own, so the project is named in full."""
    command = ["vibetest"] if shutil.which("vibetest") else [sys.executable, "-m", "vibetest"]
    server = {"command": command[0], "args": [*command[1:], "mcp", str(root)]}
    return {"mcpServers": {"vibetest": server}}
