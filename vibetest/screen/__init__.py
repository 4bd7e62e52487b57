"""Android, iOS and web trees as one `Screen`: locate a target, judge a check. Pure."""

from vibetest.screen.choices import Choice
from vibetest.screen.dialogs import unless_behind_dialog
from vibetest.screen.fields import code_boxes, reads_back, same_element
from vibetest.screen.judging import judge
from vibetest.screen.leftovers import sought, without_leftovers
from vibetest.screen.locating import locate
from vibetest.screen.naming import outline
from vibetest.screen.read import read_screen
from vibetest.screen.reading import value_of
from vibetest.screen.redaction import redact
from vibetest.screen.results import Entry, Found, Judgement, Purpose, Refusal, Why
from vibetest.screen.watching import fingerprint, scrollers, spinners
from vibetest.screen.words import has_words

__all__ = [
    "Choice",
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
    "outline",
    "read_screen",
    "reads_back",
    "redact",
    "same_element",
    "scrollers",
    "sought",
    "spinners",
    "unless_behind_dialog",
    "value_of",
    "without_leftovers",
]
