"""The `rig` fixture: one Appium server for each test process, and as many phones as are wanted."""

import pytest

from tests.standin.rig import Rig


@pytest.fixture(scope="session")
def shared_rig(tmp_path_factory):
    with Rig(tmp_path_factory.mktemp("rig"), log_level="debug") as rig:
        yield rig


@pytest.fixture(scope="module")
def rig(shared_rig):
    """With the environment, which subprocesses inherit, pointed at it."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("ANDROID_ADB_SERVER_PORT", "ANDROID_HOME", "USBMUXD_SOCKET_ADDRESS"):
            patch.setenv(name, shared_rig.env[name])
        yield shared_rig
    shared_rig.adb.phones.clear()
