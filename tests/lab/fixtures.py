"""Fixtures shared by the tests of devices and of agents."""

import pytest

from tests.standin.rig import Rig


@pytest.fixture
def bench(tmp_path_factory, monkeypatch):
    """A computer with no phone attached yet, where vibetest starts its own Appium."""
    with Rig(tmp_path_factory.mktemp("bench")) as rig:
        for name, value in rig.env.items():
            monkeypatch.setenv(name, value)
        yield rig
