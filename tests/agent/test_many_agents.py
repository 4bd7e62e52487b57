"""Four agents at once on two phones, each with an Appium of its own."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.agent.clients import holders_in
from tests.lab.projects import deals_project
from tests.standin.builds import Build
from tests.standin.deals import DealAnalyzer
from vibetest.agent.client import Agent
from vibetest.device.leases import holder
from vibetest.model.failures import Outcome


@pytest.mark.appium
def test_four_agents_on_two_phones_never_cross_even_when_one_is_killed(bench, root):
    phones = [bench.android(Build(DealAnalyzer)) for _ in range(2)]
    deals_project(root, {"android": {"platform": "android"}})
    typed = {phone.serial: [] for phone in phones}
    for phone in phones:

        def set_text(view, words, phone=phone, plain=phone.set_text):
            typed[phone.serial].append((words, holder(phone.serial).agent))
            plain(view, words)

        phone.set_text = set_text
    holding = {phone.serial: threading.Event() for phone in phones}
    refused = {phone.serial: threading.Event() for phone in phones}

    def done(reply):
        assert reply.outcome is Outcome.PASSED, reply.text

    def work(agent, phone):
        """Each agent types its own name, and finds nobody else's."""
        done(agent.call("preflight", phone.serial, wait=200))
        assert not phone.reverses
        done(agent.call("forward", port=int(agent.name)))
        done(agent.call("do", text=f"Tap Short deal\nType {agent.name} into Repairs"))
        holding[phone.serial].set()
        assert refused[phone.serial].wait(200)
        done(agent.call("do", text=f"Type {agent.name} into Closing costs"))
        done(agent.call("do", text=f"Repairs should be {agent.name}"))
        assert phone.reverses == {"tcp:8081": f"tcp:{agent.name}"}

    def first(name, phone, killed):
        work(agent := Agent(root, name), phone)
        if killed:
            [process] = [one for one in holders_in(root) if name in one.cmdline()]
            process.kill()
        else:
            done(agent.call("release"))

    def second(name, phone, other):
        assert holding[phone.serial].wait(200)
        agent = Agent(root, name)
        try:
            busy = agent.call("do", phone.serial, text="Tap Analyze")
            assert busy.outcome is Outcome.LAB
            assert f"held by agent {other}" in busy.text
            done(agent.call("release", phone.serial))
            assert holder(phone.serial).agent == other
        finally:
            refused[phone.serial].set()
        work(agent, phone)
        done(agent.call("release"))

    with ThreadPoolExecutor(4) as threads:
        agents = [
            threads.submit(first, "9001", phones[0], killed=True),
            threads.submit(first, "9002", phones[1], killed=False),
            threads.submit(second, "9003", phones[0], "9001"),
            threads.submit(second, "9004", phones[1], "9002"),
        ]
        for agent in agents:
            agent.result()
    for phone, (earlier, later) in zip(phones, [("9001", "9003"), ("9002", "9004")], strict=True):
        assert typed[phone.serial] == [(earlier, earlier)] * 2 + [(later, later)] * 2
        assert phone.taps == ["Short deal"] * 2
        assert holder(phone.serial) is None
