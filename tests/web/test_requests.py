"""Which of a page's requests hold up an absence."""

import time

import pytest

from vibetest.device.web.requests import Requests

NEWS = "http://127.0.0.1/news"


@pytest.mark.parametrize(
    ("lasted", "pause", "url", "holds"),
    [
        (30, 0.1, f"{NEWS}?since=2", False),
        (2, 0.1, f"{NEWS}?since=2", True),
        (30, 5, f"{NEWS}?since=2", True),
        (30, 0.1, "http://127.0.0.1/orders", True),
    ],
)
def test_only_the_prompt_renewal_of_a_long_poll_holds_nothing_up(lasted, pause, url, holds):
    requests = Requests()
    requests.began("1", f"{NEWS}?since=1", 0)
    requests.ended("1", lasted)
    for name, at in (("2", lasted + pause), ("3", lasted + pause + 0.5)):
        requests.began(name, url, at)
        assert requests.in_flight == holds
        requests.ended(name, at + 0.4)
    assert not requests.in_flight


@pytest.mark.parametrize(("age", "holds"), [(5, True), (11, False)])
def test_an_old_request_holds_nothing_up(monkeypatch, age, holds):
    requests = Requests()
    requests.began("1", NEWS, 0)
    later = time.monotonic() + age
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert requests.in_flight == holds
