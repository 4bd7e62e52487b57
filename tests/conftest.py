"""What every test shares: no test sees the user's own leases or agents."""

import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.standin.fixtures import rig, shared_rig  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
os.environ.setdefault("VIBETEST_APPIUM", str(Path(__file__).parent.parent / ".tools" / "appium"))
os.environ.pop("VIBETEST_AGENT", None)
# Run as a background job, the tests would hand an ignored SIGINT down to what they interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True, scope="module")
def private_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("VIBETEST_HOME", str(tmp_path_factory.mktemp("home")))
        yield
