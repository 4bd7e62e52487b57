"""Input that is built to blow up is refused, with the process capped in memory and in CPU time."""

import resource
import subprocess
import sys

import pytest

HEAD = "scenario: Big\nsource: T-1\nsteps: |\n  Total should be <total>\n"
TABLE = "examples: |\n  | total |\n  | 5 |\n"
ALIASES = "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 30))
ENTITIES = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 9}">' for n in range(1, 30))
NODE = '<node bounds="[0,0][400,800]" text="Save" clickable="true">'
FILES = {
    "aliases": {"scenarios/a.yaml": f"a0: &a0 [x]\n{ALIASES}{HEAD}{TABLE}"},
    "nesting": {"scenarios/a.yaml": f"{HEAD}{TABLE}tags: {'[' * 500_000}"},
    "size": {"scenarios/a.yaml": HEAD + "  Tap Save\n" * 1_000_000 + TABLE},
    "rows": {
        "scenarios/a.yaml": f"{HEAD}examples: big.csv",
        "big.csv": "total\n" + "5\n" * 4_000_000,
    },
    "columns": {
        "scenarios/a.yaml": f"{HEAD}examples: big.csv",
        "big.csv": "total" + "," * 5_000_000,
    },
    "flows": {"scenarios/a.yaml": f"{HEAD}  Do part 0\n{TABLE}"}
    | {
        f"flows/{n}.yaml": f"flow: Do part {n}\nsteps: |\n" + f"  Do part {n + 1}\n" * 9
        for n in range(15)
    }
    | {"flows/last.yaml": "flow: Do part 15\nsteps: |\n  Tap Save\n"},
}
SCREENS = {
    "entities": f'<!DOCTYPE x [<!ENTITY e0 "x">{ENTITIES}]><hierarchy a="&e29;"/>',
    "depth": f"<hierarchy>{NODE * 100_000}{'</node>' * 100_000}</hierarchy>",
    "web depth": '{"version": 1, "nodes": ' + "[" * 1_000_000,
}


def capped(folder, files, *arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (400 << 20, 400 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (15, 15))

    for name, text in ({"vibetest.yaml": ""} | files).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    command = [sys.executable, "-m", "vibetest", *arguments]
    done = subprocess.run(
        command, cwd=folder, input=b"Tap Save", capture_output=True, preexec_fn=cap
    )
    assert b"Traceback" not in done.stderr
    return done.returncode


def test_ordinary_input_fits_under_the_caps(tmp_path):
    assert capped(tmp_path, {"scenarios/a.yaml": HEAD + TABLE}, "check") == 0
    screen = {"screen": f"<hierarchy>{NODE}</node></hierarchy>"}
    assert capped(tmp_path, screen, "explain", "--screen", "screen") == 0


@pytest.mark.parametrize("name", FILES)
def test_a_file_is_refused(tmp_path, name):
    assert capped(tmp_path, FILES[name], "check") == 2


@pytest.mark.parametrize("name", SCREENS)
def test_a_page_source_is_refused(tmp_path, name):
    assert capped(tmp_path, {"screen": SCREENS[name]}, "explain", "--screen", "screen") == 2
