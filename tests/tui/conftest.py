"""A small shop: its project, and its app on a phone in memory."""

import pytest

from tests.run.fakes import Phone, plug_in
from tests.tui.shop import Shop, make_project
from vibetest.device import discover


@pytest.fixture(autouse=True)
def no_desktop_or_phones(monkeypatch):
    monkeypatch.setattr(discover, "known_phones", list)
    monkeypatch.setattr("webbrowser.open", lambda url: True)


@pytest.fixture
def root(tmp_path):
    return make_project(tmp_path / "shop")


@pytest.fixture
def phone(monkeypatch):
    phone = Phone(Shop())
    plug_in(monkeypatch, phone)
    return phone
