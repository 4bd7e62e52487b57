import pytest

from vibetest.evidence import Store


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / ".vibetest")
