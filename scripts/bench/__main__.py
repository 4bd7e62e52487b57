"""Every speed figure of docs/figures.md: `uv run --group bench python -m scripts.bench [PART]…`."""

import sys
from collections.abc import Sequence

from scripts.bench import commands, mcp, runs, tui


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows))


PARTS = {
    "check": lambda: table(
        ["Robot's suite", "Robot", "vibetest", "As fast"], commands.check_rows()
    ),
    "screen": lambda: table(["Nodes", "Android", "iOS"], commands.screen_rows()),
    "tui": lambda: table(["Work", "Goal", "Measured"], tui.rows()),
    "scale": lambda: table(["Command", "10 scenarios", "10,000 scenarios"], commands.scale_rows()),
    "mcp": lambda: table(mcp.HEADINGS, mcp.rows()),
    "runs": lambda: runs.markdown(*runs.rows()),
}

if unknown := set(sys.argv[1:]) - PARTS.keys():
    sys.exit(f"There is no part {', '.join(unknown)}. The parts are {', '.join(PARTS)}.")
for part in sys.argv[1:] or PARTS:
    print(f"## {part}\n\n{PARTS[part]()}\n", flush=True)
