"""The app's life, and links."""

import re

from vibetest.language.clause import Clause, rule
from vibetest.language.names import is_prose
from vibetest.language.refusals import Ambiguous, Misfit
from vibetest.language.rules.verbs import negated
from vibetest.language.tokens import Token
from vibetest.language.words import guards
from vibetest.model import steps as s
from vibetest.model.checks import InFront

_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]*://\S*|(?:mailto|tel|sms|geo):\S+|/\S*", re.IGNORECASE)
_DOMAIN = re.compile(r"(?:www\.\S+|[\w.-]+\.(?:com|org|net|io|dev|app)(?:/\S*)?)", re.IGNORECASE)
_APP_ID = re.compile(r"[\w-]+(?:\.[\w-]+)+|<.+>")
_SWITCH = 'For another app, write: Switch to the app "com.example.other".'


def _check_own_app(clause: Clause) -> None:
    """A line may call the app under test by name, but must not mean another."""
    if "NAME" not in clause:
        return
    words, guard = clause.run("NAME"), guards()
    words = words[1:] if words[0].key == "the" else words
    keys = {word.key.lstrip('"') for word in words}
    if not 0 < len(words) <= 4 or keys & (guard.prepositions | guard.joints | guard.changers):
        raise Misfit
    if keys & (guard.loose | guard.vague) - {"my"} or (len(keys) == 1 and keys & guard.other_apps):
        raise clause.unclear("This may not be the app under test.", "NAME", _SWITCH)
    if "_APP" not in clause and (len(words) > 1 or is_prose(words[0]) or _is_link(words[0])):
        raise Misfit


def _is_link(word: Token) -> bool:
    return bool(_ADDRESS.fullmatch(word.text) or _DOMAIN.fullmatch(word.text))


@rule
def launch(clause: Clause) -> s.Step:
    _check_own_app(clause)
    if "VALUE" not in clause:
        return s.Launch()
    arguments = []
    for word in clause.run("VALUE"):
        name, equals, value = word.text.partition("=")
        if name and equals:
            clause.mark([word], "value")
            arguments.append((name, value))
        elif word.key not in (",", "and"):
            advice = 'Write each as name=value: Open the app with "mode=demo" and "user=ann".'
            raise clause.unclear("These aren't launch arguments.", "VALUE", advice)
    return s.Launch(tuple(arguments))


@rule
def close(clause: Clause) -> s.Step:
    _check_own_app(clause)
    return s.Close()


@rule
def restart(clause: Clause) -> s.Step:
    _check_own_app(clause)
    return s.Restart()


@rule
def background(clause: Clause) -> s.Step:
    _check_own_app(clause)
    return s.Background(clause.seconds())


@rule
def foreground(clause: Clause) -> s.Step:
    _check_own_app(clause)
    return s.Foreground()


@rule
def kill_in_background(clause: Clause) -> s.Step:
    _check_own_app(clause)
    return s.KillInBackground()


@rule
def reset_data(clause: Clause) -> s.Step:
    return s.ResetData()


@rule
def open_link(clause: Clause) -> s.Step:
    words = clause.run("VALUE")
    url = words[0].text
    if len(words) > 1:
        raise Misfit
    if _ADDRESS.fullmatch(url) or (url.startswith("<") and "LINK" in clause):
        clause.mark(words, "value")
        return s.OpenLink(url)
    if _DOMAIN.fullmatch(url):
        raise clause.unclear("A link needs its scheme.", "VALUE", f'Write "https://{url}".')
    if clause.meaning("LINK") == "url" and words[0].inset:
        clause.mark(words, "value")
        return s.OpenLink(url)
    raise Misfit


@rule
def switch_app(clause: Clause) -> s.Step:
    words = clause.run("VALUE")
    if len(words) > 1 or not _APP_ID.fullmatch(words[0].text):
        raise clause.unclear("Another app is named by its package or bundle id.", "VALUE", _SWITCH)
    clause.mark(words, "value")
    return s.SwitchApp(words[0].text)


@rule
def in_front(clause: Clause) -> s.Step:
    """`Given the app is running` arranges it; after `Then` it is a check."""
    _check_own_app(clause)
    state, denied = clause.meaning("IN_FRONT"), negated(clause)
    if state == "started" and denied:
        raise Misfit
    arranged = clause.keyword == "given" or (clause.keyword, state) == ("when", "started")
    if arranged and not ("MODAL" in clause or "VERIFY" in clause):
        if denied or state == "behind":
            raise Misfit
        return s.Launch()
    if "NAME" in clause or "QUOTE" in clause:
        advice = "Write `The app should be in front`, or check a text that the other app shows."
        raise Ambiguous("No check can tell an app by its name.", clause.words[0].start, advice)
    return InFront(negated=denied != (state == "behind"))
