"""The wheel holds all that the product needs away from the checkout."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.mark.browser
def test_the_demo_runs_from_a_wheel(tmp_path):
    subprocess.run(
        ["uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path], cwd=ROOT, check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")

    def python(*arguments):
        env = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert python("-c", "import vibetest; print(vibetest.__file__)").startswith(str(tmp_path))
    assert (
        json.loads(python("-m", "vibetest", "demo", "--json", "--dir", "demo"))["outcome"]
        == "passed"
    )
    page = tmp_path / "report.html"
    python(
        "-c",
        "import os; from vibetest.cli import main; os.chdir('demo'); main()",
        "report",
        "--html",
        page,
    )
    assert "A good short deal" in page.read_text("utf-8")
