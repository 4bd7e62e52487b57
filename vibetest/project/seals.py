"""Seals: what one covers, how it is written, and whether it still holds."""

import base64
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from functools import cached_property

from msgspec import Struct, structs

from vibetest.model.plan import SealFacts
from vibetest.project.authority import Sealer
from vibetest.project.signing import Signers

VERSION = "1"
_SHORT = 8
_CANONICAL = json.JSONEncoder(separators=(",", ":"), sort_keys=True)


def digest(value: object) -> str:
    data = _CANONICAL.encode(value).encode()
    return base64.b32encode(hashlib.sha256(data).digest()[:20]).decode().lower()


def mark(value: object) -> str:
    """A digest that is only long enough to tell what has changed."""
    return digest(value)[:_SHORT]


def significant(lines: Iterable[str]) -> tuple[str, ...]:
    """Without line ends, indentation, blank lines and comment lines."""
    return tuple(text for line in lines if (text := line.strip()) and not text.startswith("#"))


class Covered(Struct, frozen=True, dict=True):
    """The text that a seal covers, as `covering` gathers it."""

    steps: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    requirements: tuple[str, ...] = ()
    settings: tuple[str, ...] = ()

    @cached_property
    def parts(self) -> list[str]:
        return [digest(part) for part in structs.astuple(self)]

    @property
    def marks(self) -> str:
        return " ".join(part[:_SHORT] for part in self.parts)


class Seal(Struct, frozen=True):
    version: str = ""
    by: str = ""
    at: str = ""
    reason: str = ""
    quarantine: str = ""
    """The last day, as an ISO date."""
    parts: str = ""
    """A mark for each field of `Covered`."""
    values: str = ""
    """A mark for each value that a person typed, in order."""
    digest: str = ""
    """Of all that is covered, and of the fields above."""
    signer: str = ""
    signature: str = ""

    @classmethod
    def read(cls, fields: Mapping[str, str]) -> "Seal":
        return cls(*(fields.get(name, "") for name in cls.__struct_fields__))

    @classmethod
    def make(
        cls,
        covered: Covered,
        sealer: Sealer,
        signers: Signers | None,
        values: Sequence[str] = (),
        reason: str = "",
        quarantine: str = "",
    ) -> "Seal":
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        by, why = " ".join(sealer.name.split()), " ".join(reason.split())
        seal = cls(VERSION, by, now, why, quarantine, covered.marks, " ".join(values))
        seal = structs.replace(seal, digest=seal._digest_over(covered))
        if signers is None:
            return seal
        signer, signature = signers.sign(seal._message, sealer.key)
        return structs.replace(seal, signer=signer, signature=signature)

    def fields(self) -> dict[str, str | int]:
        given = {name: value for name, value in structs.asdict(self).items() if value}
        return given | {"version": int(self.version)}

    @property
    def _claims(self) -> list[str]:
        return [
            self.version,
            self.by,
            self.at,
            self.reason,
            self.quarantine,
            self.parts,
            self.values,
        ]

    @property
    def _message(self) -> bytes:
        """What is signed. It can be verified after the scenario has changed."""
        return json.dumps([*self._claims, self.digest]).encode()

    def _digest_over(self, covered: Covered) -> str:
        return digest([*self._claims, *covered.parts])

    def genuine(self, signers: Signers | None) -> bool:
        """It is a seal that this release reads, and signed if it has to be."""
        return self.version == VERSION and (
            signers is None or signers.verifies(self._message, self.signer, self.signature)
        )

    def covers(self, covered: Covered) -> bool:
        return self.digest == self._digest_over(covered)

    def changed(self, covered: Covered) -> list[str]:
        """The fields of `Covered` that differ from what was sealed."""
        sealed = dict(zip(Covered.__struct_fields__, self.parts.split(), strict=False))
        now = zip(Covered.__struct_fields__, covered.marks.split(), strict=True)
        return [name for name, part in now if sealed.get(name) != part]

    def new_values(self, marks: Sequence[str]) -> list[int]:
        """Which of these marks weren't sealed. Order counts, so that swapping two values shows."""
        sealed = self.values.split()
        if sealed == list(marks):
            return []
        from difflib import SequenceMatcher

        matcher = SequenceMatcher(None, sealed, marks, autojunk=len(marks) > 2000)
        blocks = matcher.get_matching_blocks()
        kept = {at for block in blocks for at in range(block.b, block.b + block.size)}
        return [at for at in range(len(marks)) if at not in kept]

    def facts(self, signers: Signers | None) -> SealFacts:
        signer = self.signer if signers and signers.trusted else ""
        return SealFacts(self.by, self.at, self.reason, signer, self.quarantine)
