"""Android, iOS and web trees as one `Screen`: locate a target, judge a check. Pure."""

from vibetest.screen.first import (
    code_boxes,
    fingerprint,
    has_words,
    judge,
    locate,
    name_of,
    outline,
    read_screen,
    reads_back,
    redact,
    same_element,
    scrollers,
    spinners,
    value_of,
)
from vibetest.screen.results import Entry, Found, Judgement, Purpose, Refusal, Why

__all__ = [
    "Entry",
    "Found",
    "Judgement",
    "Purpose",
    "Refusal",
    "Why",
    "code_boxes",
    "fingerprint",
    "has_words",
    "judge",
    "locate",
    "name_of",
    "outline",
    "read_screen",
    "reads_back",
    "redact",
    "same_element",
    "scrollers",
    "spinners",
    "value_of",
]
