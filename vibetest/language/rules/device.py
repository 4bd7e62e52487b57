"""The phone itself."""

from vibetest.language.clause import Clause, rule
from vibetest.language.refusals import Ambiguous, Misfit
from vibetest.language.tokens import written
from vibetest.language.words import guards
from vibetest.model import steps as s


def _on(clause: Clause) -> bool:
    return (clause.meaning("ON_OFF") or clause.meaning("ENABLE")) == "on"


@rule
def back(clause: Clause) -> s.Step:
    return s.Back()


@rule
def home(clause: Clause) -> s.Step:
    return s.Home()


@rule
def rotate(clause: Clause) -> s.Step:
    way = clause.meaning("ORIENTATION", -1)
    return s.Rotate(s.Orientation(way) if way else None)


@rule
def network(clause: Clause) -> s.Step:
    return s.Network(_on(clause) == (clause.meaning("NETWORK") == "network"))


@rule
def connect(clause: Clause) -> s.Step:
    return s.Network(clause.meaning("CONNECT") == "on")


@rule
def location(clause: Clause) -> s.Step:
    latitude, longitude = (number.replace("−", "-") for number in clause.numbers())
    for degrees, most in ((latitude, 90), (longitude, 180)):
        if "<" not in degrees and not _within(degrees, most):
            advice = "Give the latitude and the longitude in degrees: 51.5, -0.12."
            position = clause.run("NUMBER")[0].start
            raise Ambiguous(f"{degrees} isn't on the globe.", position, advice)
    return s.Location(latitude, longitude)


def _within(degrees: str, most: int) -> bool:
    try:
        return abs(float(degrees)) <= most
    except ValueError:
        return False


@rule
def dark_mode(clause: Clause) -> s.Step:
    return s.DarkMode(_on(clause))


@rule
def theme(clause: Clause) -> s.Step:
    return s.DarkMode(clause.meaning("THEME") == "dark")


@rule
def permission(clause: Clause) -> s.Step:
    words = clause.run("NAME")
    words = words[1:] if words[0].key == "the" and len(words) > 1 else words
    if len(words) == 1 and (words[0].inset or "<" in words[0].text):
        name = words[0].text
    elif all(word.key in guards().permissions for word in words):
        name = written(clause.text, words).lower()
    else:
        raise Misfit
    clause.mark(words, "value")
    return s.Permission(name, clause.meaning("GRANT") == "allow")


@rule
def answer_dialog(clause: Clause) -> s.Step:
    return s.AnswerDialog(clause.meaning("ANSWER") == "accept")


@rule
def screenshot(clause: Clause) -> s.Step:
    if "NAME" not in clause:
        return s.Screenshot(clause.quoted() if "QUOTE" in clause else "")
    words = clause.run("NAME")
    if len(words) > 1:
        raise Misfit
    clause.mark(words, "value")
    return s.Screenshot(words[0].text)
