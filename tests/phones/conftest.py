import pytest

from tests.phones.contract import request_faults


@pytest.fixture(scope="module", params=["android", "ios"])
def platform(request):
    return request.param


@pytest.fixture(scope="module")
def hardware(rig, platform):
    """One phone for a whole file. All that was asked of it must be in its driver's own maps."""
    phone = rig.android() if platform == "android" else rig.iphone()
    yield phone
    assert request_faults(platform, phone.requests) == []
