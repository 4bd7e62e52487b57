"""Who wrote the tests, where they ran, and where their answers came from."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from vibetest.evidence.gate.counting import Cell, Standing
from vibetest.evidence.grouping import grouped
from vibetest.evidence.wording import system_of
from vibetest.model.devices import DeviceInfo, Hardware
from vibetest.model.plan import Plan, SealFacts
from vibetest.model.platforms import Platform
from vibetest.model.text import counted

MOST_NAMED = 5
HARDWARE = {
    Hardware.REAL: "a real device",
    Hardware.EMULATOR: "an emulator",
    Hardware.BROWSER: "a browser",
    Hardware.UNKNOWN: "not known to be a real device",
}


class Questions(Struct, frozen=True):
    who: str
    where: str
    answers: str

    def asked(self) -> list[tuple[str, str]]:
        return [
            ("Who wrote the tests?", self.who),
            ("Where did they run?", self.where),
            ("Where did the answers come from?", self.answers),
        ]


def questions(plans: Sequence[Plan], cells: Sequence[Cell]) -> Questions:
    scenarios = list({plan.file: plan for plan in plans}.values())
    return Questions(_who(scenarios), _where(cells), _answers(scenarios))


def reached(cells: Sequence[Cell]) -> list[DeviceInfo]:
    """The devices that gave a verdict on the app."""
    verdicts = (cell.verdict for cell in cells if cell.standing is not Standing.UNPROVEN)
    infos = (verdict.started.info for verdict in verdicts if verdict)
    return list({(info.name, info.hardware): info for info in infos}.values())


def stand_ins(cells: Sequence[Cell]) -> list[DeviceInfo]:
    """Browsers and emulators on which some row ran in place of a real device.

    An emulator does so unless a real device of its platform ran the row too; a browser, unless
    any real device did.
    """
    found: dict[str, DeviceInfo] = {}
    for row in grouped(cells, lambda cell: (cell.plan.file, cell.plan.row)).values():
        infos = reached(row)
        real = {info.platform for info in infos if info.hardware is Hardware.REAL}
        covered = real | {Platform.WEB} if real else real
        found.update((info.name, info) for info in infos if info.platform not in covered)
    return list(found.values())


def _who(scenarios: list[Plan]) -> str:
    counts = Counter(_author(plan.seal) for plan in scenarios)
    parts = [f"{counted(count, 'scenario')} {author}" for author, count in counts.items()]
    return f"{'; '.join(parts) or 'Nobody: there are no scenarios'}."


def _author(seal: SealFacts | None) -> str:
    if seal is None:
        return "not sealed"
    if seal.signer:
        return f"sealed and signed by {seal.signer}"
    return f"sealed by {seal.by}, authorship unverified (no trusted signature)"


def _where(cells: Sequence[Cell]) -> str:
    parts = [f"{one.name} ({system_of(one)}, {HARDWARE[one.hardware]})" for one in reached(cells)]
    return f"On {', '.join(parts)}." if parts else "Nowhere: no device gave a verdict on the app."


def _answers(scenarios: list[Plan]) -> str:
    sealed = [plan for plan in scenarios if plan.seal]
    sources = list(
        dict.fromkeys(name.partition("#")[0] or name for one in sealed for name in one.sources)
    )
    if len(sources) > MOST_NAMED:
        sources[MOST_NAMED:] = [f"{len(sources) - MOST_NAMED:,} more"]
    parts = [f"From {', '.join(sources)}, as sealed."] if sealed else []
    if drafts := len(scenarios) - len(sealed):
        parts.append(f"Nobody has confirmed those of {counted(drafts, 'scenario')}.")
    return " ".join(parts) or "From nowhere."
