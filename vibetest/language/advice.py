"""What to tell someone whose line can't be read."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import astuple

from vibetest.language import grammar
from vibetest.language.words import guards

_WORD = re.compile(r'"[^"]*"|“[^”]*”|<[^>]*>|([A-Za-z]{2,})')
_MOST_MENDS = 6
_LONGEST_MENDED = 200
_BY_VERB = (
    (
        r"^(i )?check(?!.*\b(that|is|are|should)\b)",
        'Check has two meanings. Write: Tick "Remember me", or: I should see "Remember me".',
    ),
    (r"\bunless\b|\bif\b|\botherwise\b", 'Conditions read: If "Rate us" appears, tap Later.'),
    (
        r"\b(should|must|verif\w+|check\w*|ensure|expect|assert|confirm|sees?|is|are)\b",
        'Say what the screen must show: I should see "Order placed", or Total should be $12.50.',
    ),
    (r"\b(type|enter|fill|input|write)", 'Give the text and the field: Type "Ann" into Name.'),
    (r"\b(dialog|alert|popup)", "Tap its button by name, or write: Accept the system dialog."),
    (r"\bwait", 'Write: Wait for "Done", or Wait 2 seconds.'),
    (
        r"\b(scroll|swipe)",
        'Give a direction or a name: Scroll down, Scroll to "Total", Swipe left.',
    ),
    (r"\b(tap|click|press|select|choose)", 'Name what is on the screen: Tap "Save".'),
    (r"\b(open|go to|navigate)", 'Write the taps that lead there: Tap "Settings" > "About".'),
)
_GENERAL = "Write the taps and the typing that it takes, one to a line, or declare it as a flow."


def not_a_step(clause: str) -> tuple[str, str]:
    """A message and advice for words that fit no rule."""
    clause = clause.strip()
    shown = clause if len(clause) <= 60 else f"{clause[:59]}…"
    unquoted = re.sub(r'"[^"]*"', "", clause.lower())
    advice = next((advice for verb, advice in _BY_VERB if re.search(verb, unquoted)), _GENERAL)
    return f"“{shown}” isn't something that can be done or checked as written.", advice


def near_misses(text: str, flows: tuple[str, ...]) -> Iterator[tuple[re.Match[str], str]]:
    """Unknown words outside quotes, each with a word of the grammar or a flow that is close."""
    return islice(_near_misses(text, flows), _MOST_MENDS if len(text) <= _LONGEST_MENDED else 0)


def _near_misses(text: str, flows: tuple[str, ...]) -> Iterator[tuple[re.Match[str], str]]:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    known = grammar.clauses().vocabulary | set(re.findall(r"[a-z]+", " ".join(flows).lower()))
    choices = sorted(word for word in known if word.isalpha() and len(word) > 1)
    english = frozenset().union(*astuple(guards()), grammar.targets().vocabulary)
    for word in _WORD.finditer(text):
        typed = (word[1] or "").lower()
        if not typed or typed in known or typed in english:
            continue
        most = 2 if len(typed) > 6 else 1
        near = process.extract(typed, choices, scorer=OSA.distance, score_cutoff=most, limit=12)
        near.sort(key=lambda one: (one[1], sorted(one[0]) != sorted(typed), one[0][0] != typed[0]))
        for meant, _, _ in near[:3]:
            yield word, meant.capitalize() if word[1][0].isupper() else meant
