"""A batch as JUnit XML."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from vibetest.evidence.batch import Batch
from vibetest.evidence.grouping import grouped
from vibetest.evidence.verdicts import Verdict
from vibetest.evidence.wording import explain_failure, notes_on, reasons_given, setting_of
from vibetest.model.failures import Outcome
from vibetest.model.text import printable

_NOT_XML = re.compile("[\ud800-\udfff\ufffe\uffff]")


def junit(batch: Batch, problems: tuple[str, ...] = ()) -> str:
    """One suite a device. The app's reds are failures, and all others are errors.

    `problems` are reds that belong to no run. They get a suite of their own, so that a CI server
    which reads only this file can't show green.
    """
    root = Element("testsuites", name="vibetest")
    repeated = bool(batch.tallies())
    for device, verdicts in grouped(batch.verdicts, lambda one: one.device).items():
        suite = _add(root, "testsuite", name=device)
        for verdict in verdicts:
            _add_case(suite, verdict, batch.retries_of(verdict), repeated)
    own = batch.problem or ("" if batch.verdicts or problems else "Nothing ran.")
    if reds := [*filter(None, [own]), *problems]:
        suite = _add(root, "testsuite", name="vibetest")
        for red in reds:
            _add(_add(suite, "testcase", classname="vibetest", name=red), "error", message=red)
    for element in (*root, root):
        _count(element)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _add_case(suite: Element, verdict: Verdict, retries: list[Verdict], repeated: bool) -> None:
    started = verdict.started
    name = verdict.title + f" #{started.repetition}" * repeated + " (draft)" * verdict.draft
    case = _add(suite, "testcase", name=name, classname=f"{verdict.device}.{started.file}")
    case.attrib |= {"file": _legal(started.file), "time": f"{verdict.seconds:.3f}"}
    if not verdict.passed:
        failure = next(one.failure for one in verdict.blames if one.outcome is verdict.outcome)
        tag = "failure" if verdict.outcome is Outcome.APP else "error"
        values = f"Expected {failure.expected}, observed {failure.observed or 'nothing'}: "
        message = values * bool(failure.expected) + failure.message
        _add(case, tag, explain_failure(verdict), type=failure.type.value, message=message)
    notes = [setting_of(verdict), *notes_on(verdict), started.info.link]
    notes += [f"Retried after: {failure.message}" for one in retries for failure in one.failures]
    notes += reasons_given([started])
    _add(case, "system-out", "\n".join(filter(None, notes)))


def _count(element: Element) -> None:
    for name, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
        element.set(name, str(sum(1 for _ in element.iter(tag))))
    seconds = sum(float(case.get("time", 0)) for case in element.iter("testcase"))
    element.set("time", f"{seconds:.3f}")


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    element = SubElement(parent, tag, {name: _legal(value) for name, value in attributes.items()})
    element.text = _legal(text)
    return element


def _legal(text: str) -> str:
    """XML has no way at all to write most control characters, so they are spelled out."""
    return _NOT_XML.sub("\ufffd", printable(text))
