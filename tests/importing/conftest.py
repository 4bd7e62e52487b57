import pytest

from vibetest.project import Project


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = tmp_path / "project"
    root.mkdir()
    (root / "vibetest.yaml").write_text('app:\n  web: {url: "http://localhost:8000"}\n')
    monkeypatch.chdir(root)
    return Project.open(root)
