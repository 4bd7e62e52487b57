"""What the team's own checks said of a build, read from their JUnit files."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from vibetest.evidence.blobs import reference_to
from vibetest.evidence.folder import FORMAT, UNREADABLE
from vibetest.evidence.store import Store
from vibetest.model.faults import Fault, InvalidInput, Place
from vibetest.model.files import write_whole

ADVICE = "Name the JUnit XML report that your own tests wrote."


class TeamChecks(Struct, frozen=True):
    passed: int = 0
    failed: int = 0
    skipped: int = 0

    def __str__(self) -> str:
        counts = msgspec.structs.asdict(self).items()
        return ", ".join(f"{count:,} {word}" for word, count in counts if count) or "no tests"


class _Stored(Struct, frozen=True):
    format: int
    build: str
    checks: TeamChecks


def read_junit(files: Iterable[Path]) -> TeamChecks:
    counts = [_read(file) for file in files]
    return TeamChecks(*map(sum, zip(*counts, strict=True)))


def _read(file: Path) -> tuple[int, int, int]:
    from lxml import etree

    place = Place(str(file))
    try:
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        root = etree.fromstring(file.read_bytes().lstrip(), parser)
    except OSError as error:
        raise InvalidInput(Fault(f"can't read it: {error.strerror}", place, ADVICE)) from None
    except etree.XMLSyntaxError as error:
        fault = Fault(f"this is not XML: {error.msg}", Place(str(file), error.lineno or 0), ADVICE)
        raise InvalidInput(fault) from None
    if etree.QName(root).localname not in ("testsuites", "testsuite"):
        raise InvalidInput(
            Fault("this is not a JUnit report: it has no <testsuite>", place, ADVICE)
        )
    cases = list(root.iter("{*}testcase"))
    red = {one.getparent() for one in root.iter("{*}failure", "{*}error")}
    idle = {one.getparent() for one in root.iter("{*}skipped")}
    idle |= {case for case in cases if case.get("status") in ("notrun", "skipped", "disabled")}
    # A suite that could not start holds its error itself, or only counts it.
    suites = [one for one in root.iter("{*}testsuite") if one.find("{*}testsuite") is None]
    claims = [suite.get(name, "") for suite in suites for name in ("failures", "errors")]
    failed = len(red) or sum(int(claim) for claim in claims if claim.isdecimal())
    return len(set(cases) - red - idle), failed, len(idle - red)


def remember(store: Store, build: str, checks: TeamChecks) -> None:
    """`build` is a marker, or a `Verdict.build`."""
    write_whole(_file(store, build), msgspec.json.encode(_Stored(FORMAT, build, checks)))


def recall(store: Store, *names: str) -> TeamChecks | None:
    """By any of a build's names."""
    for name in filter(None, names):
        with suppress(*UNREADABLE):
            return msgspec.json.decode(_file(store, name).read_bytes(), type=_Stored).checks
    return None


def _file(store: Store, build: str) -> Path:
    return store.state / "checks" / reference_to(build.encode(errors="replace"), "json")
