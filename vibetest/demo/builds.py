"""The Deal Analyzer's builds: the files in `app/`, as they are or with one defect edited in."""

from importlib.resources import files

FAULTS: dict[str, list[tuple[str, str, str]]] = {
    "off-by-one": [("figures.js", "100n * cost, 10000n);", "100n * cost, 10000n) + 1n;")],
    "boundary": [("figures.js", "ltv <= 7000n", "ltv < 7000n")],
    "paywall": [("app.js", "new Set(PRO_FEATURES)", "new Set(PRO_FEATURES.slice(0, 2))")],
    "stale-build": [("app.js", "BUILD_MARKER=48", "BUILD_MARKER=47")],
    "inaccessible": [
        ("app.js", 'make("label", { for: key }, title)', 'make("span", {}, title)'),
        ("style.css", "height: 60px;", "height: 26px;"),
        ("style.css", "color: var(--ink); font-size: 20px;", "color: #c4c8cf; font-size: 13px;"),
    ],
}
"""Each fault's edits: a file, the text in it, and what takes its place."""


def build(fault: str | None = None) -> dict[str, str]:
    """The text of each file, by name."""
    texts = {one.name: one.read_text("utf-8") for one in (files(__package__) / "app").iterdir()}
    for name, right, wrong in FAULTS[fault] if fault else []:
        texts[name] = texts[name].replace(right, wrong)
    return texts
