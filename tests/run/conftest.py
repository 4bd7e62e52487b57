import pytest

from tests.run.fakes import plug_in
from tests.run.harness import Bench


@pytest.fixture
def bench(tmp_path, monkeypatch):
    return Bench(tmp_path, lambda *phones: plug_in(monkeypatch, *phones))
