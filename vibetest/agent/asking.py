"""Reaching the person through an open TUI."""

import time
from threading import Event

from vibetest.model.steps import AskPerson
from vibetest.project.inbox import Answer, Inbox

_NOTICE_SECONDS = 5.0
"""An open TUI sees a question within this long."""


def await_answer(inbox: Inbox, id: str, seconds: float, cancel: Event) -> Answer | None:
    """None once the time is up, the question has expired, or no TUI is there to show it."""
    began = time.monotonic()
    while not (answer := inbox.answer_to(id)):
        waited = time.monotonic() - began
        unattended = waited > _NOTICE_SECONDS and not inbox.watched
        if waited >= seconds or unattended or not inbox.question(id) or cancel.wait(0.1):
            return None
    inbox.dismiss(id)
    return answer


def hand_off(inbox: Inbox, agent: str, cancel: Event, step: AskPerson) -> str | None:
    """A scenario's `Ask a person`. One that takes a secret is declined: the inbox is a file."""
    if step.secret:
        return None
    question = inbox.ask(agent, step.instructions)
    try:
        answer = await_answer(inbox, question.id, float("inf"), cancel)
    finally:
        inbox.dismiss(question.id)
    return "done" if answer and answer.done else None
