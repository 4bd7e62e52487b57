import pytest

from tests.agent.clients import holders_in
from tests.evidence.team import team  # noqa: F401
from tests.lab.fixtures import bench  # noqa: F401
from tests.lab.processes import eventually


@pytest.fixture
def root(tmp_path):
    """A folder for projects. No agent's session in it outlives the test."""
    yield tmp_path
    for session in tmp_path.rglob("session.json"):
        session.unlink(missing_ok=True)
    eventually(lambda: not holders_in(tmp_path))
