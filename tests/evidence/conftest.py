import pytest

from tests.evidence.team import team  # noqa: F401
from vibetest.evidence import Store


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / ".vibetest")
