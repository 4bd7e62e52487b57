"""The scripts that run in the page, each put together from the files in `scripts/`."""

from importlib.resources import files


def _script(names: str, last_line: str = "") -> str:
    folder = files(__package__) / "scripts"
    parts = [(folder / f"{name}.js").read_text("utf-8") for name in names.split()]
    return "\n".join([*parts, last_line])


PRELUDE = f"{{\n{_script('registry prelude')}\n}}"
SNAPSHOT = _script(
    "registry geometry paint meaning text walk hit unseen cover snapshot", "return snapshot();"
)
ACT = _script("registry act", "return act(...arguments);")
COPY = _script("copy")
