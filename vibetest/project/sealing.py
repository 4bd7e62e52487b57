"""The rules for making a seal, and for writing an answer into a document."""

from collections.abc import Collection, Iterable, Iterator
from datetime import date

from vibetest.language.tokens import quote
from vibetest.model.faults import Fault, InvalidInput, Place, refusal
from vibetest.model.placeholders import literal
from vibetest.model.values import parse_number
from vibetest.project.answers import Answer
from vibetest.project.authority import Sealer
from vibetest.project.document import Document
from vibetest.project.review import Review
from vibetest.project.seals import Seal
from vibetest.project.splice import splice
from vibetest.project.tables import escaped

LONGEST_QUARANTINE = 90
"""Days."""


def new_seal(
    review: Review,
    sealer: Sealer,
    typed: Collection[Answer],
    observed: Iterable[str] = (),
    reason: str = "",
    quarantine: date | None = None,
) -> Seal:
    """Raises unless it lacks nothing, and a person has typed each new value and any reason due."""
    reason = reason.strip()
    if faults := review.lacks or list(_objections(review, typed, observed, reason, quarantine)):
        raise InvalidInput(*faults)
    last = review.seal
    if review.facts and not (reason or quarantine):
        return last
    earlier = "" if review.requirement_changed or last.reason == reason else last.reason
    until = quarantine.isoformat() if quarantine else last.quarantine if review.facts else ""
    reasons = "; ".join(filter(None, (earlier, reason)))
    return Seal.make(review.covered, sealer, review.library.signers, review.marks, reasons, until)


def with_seal(review: Review, seal: Seal) -> bytes:
    """The reviewed file, sealed."""
    document, data = review.document, review.written.data
    if seal == review.seal:
        return data
    return splice(document.file, data, {"seal": seal.fields()}, document.keys)


def _objections(
    review: Review,
    typed: Collection[Answer],
    observed: Iterable[str],
    reason: str,
    until: date | None,
) -> Iterator[Fault]:
    vouched = set(typed)
    for answer in review.hidden:
        if answer not in vouched:
            message = f"no person has typed this value: {answer.title}"
            yield Fault(message, answer.place, "Type it from the requirement.")
    for answer in () if reason else review.suspects(observed):
        message = "this is what a failing run saw, and the requirement hasn't changed"
        yield Fault(message, answer.place, "Give a reason, or mend the app.")
    file = Place(review.document.file)
    if until and not reason:
        yield Fault("a quarantine needs a reason", file, "Say what is flaky, and who will mend it.")
    if until and not 0 <= (until - date.today()).days <= LONGEST_QUARANTINE:
        yield Fault(f"a quarantine must end within {LONGEST_QUARANTINE} days from today", file)


def editable(review: Review, answer: Answer) -> bool:
    """Whether the value is written in the document itself."""
    return answer.kind in ("line", "cell") and answer.place.file == review.document.file


def answered(review: Review, answer: Answer, typed: str) -> Document:
    """The document with a value in the place of an answer or a blank."""
    spot = review.spot(answer.place)
    if spot is None or not editable(review, answer):
        raise refusal("this value is kept in another file", answer.place, "Change it there.")
    text = " ".join(typed.split())
    if answer.kind == "cell":
        return review.document.edited(spot, answer.length, escaped(text))
    in_quotes = len(text) > 1 and text[0] in '"“' and text[-1] in '"”'
    number = parse_number(text, review.library.settings.locale)
    line = getattr(review.document, spot.field).split("\n")[spot.line]
    written = quote(literal(text[1:-1] if in_quotes else text))
    if line[spot.column - 1 : spot.column] in tuple("\"“'‘"):
        written = written[1:-1]
    elif not text or text == "?" or (number and not in_quotes):
        written = text or "?"
    return review.document.edited(spot, answer.length, written)
