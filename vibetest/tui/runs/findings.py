"""History, proof and accessibility, from the stored runs."""

from vibetest.evidence import accessibility
from vibetest.evidence.history import ScenarioHistory, history
from vibetest.evidence.proof import Remark, Survivor, prove
from vibetest.evidence.wording import MARKS, local_time
from vibetest.tui.bench import Bench
from vibetest.tui.widgets.prose import escaped, table
from vibetest.tui.widgets.sheet import Sheet


class Findings(Sheet):
    PAGES = ("history", "proof", "accessibility")

    def __init__(self, bench: Bench, page: str) -> None:
        super().__init__(page)
        self._project, self._store = bench.project, bench.store
        self._items = {item.file: item for item in bench.items.values() if item.runnable}

    def markdown(self, page: str) -> str:
        if self._store.latest_id() is None:
            return "Nothing has been run yet."
        write = {"history": self._history, "proof": self._proof, "accessibility": self._audit}
        return "\n\n".join(write[page]())

    def _history(self) -> list[str]:
        keys = {file: item.key for file, item in self._items.items()}
        past = history(self._store, files=list(keys), keys=keys)
        builds = [
            (
                local_time(one.at),
                one.build if one.verified else f"{one.build} (unverified)",
                str(one.team or ""),
                "; ".join(f"{device}: {said}" for device, said in one.devices.items()),
                " ".join([MARKS[one.outcome], one.outcome, *one.failures]),
                ", ".join(one.flaky),
            )
            for one in past.builds
        ]
        scenarios = [
            (
                self._items[one.file].name,
                f"{MARKS[one.latest]} {one.latest}" if one.latest else "not run",
                _last_success(one),
            )
            for one in past.scenarios
        ]
        return [
            "## Builds",
            table(("When", "Build", "Own checks", "Devices", "Class", "Flaky"), builds),
            "## Scenarios",
            table(("Scenario", "Latest", "Last success"), scenarios),
        ]

    def _proof(self) -> list[str]:
        proof = prove(self._store, self._project.plans(self._items, draft=True), ())
        found: dict[str, list[tuple[Survivor | Remark, str]]] = {
            "Survived": [(one, f"{one.reason} {one.advice}") for one in proof.survivors],
            "Unproven": [(one, one.reason) for one in proof.unproven],
            "Not scored": [(one, one.reason) for one in proof.unscored],
        }
        parts = [f"## {escaped(str(proof))}", "Defects are planted in each check's stored screens."]
        for heading, remarks in found.items():
            rows = [_bullet(one.step, str(one.place), why) for one, why in remarks]
            parts += [f"## {heading}", "\n".join(rows)] * bool(rows)
        return parts

    def _audit(self) -> list[str]:
        audit = accessibility.audit_of(self._store, self._store.batch())
        rows = [
            _bullet(str(one), "", f"{', '.join(one.names[:8])}, in {'; '.join(one.scenarios[:3])}")
            for one in audit.problems
        ]
        return [f"## The last run: {escaped(str(audit))}", "\n".join(rows)]


def _last_success(scenario: ScenarioHistory) -> str:
    if not (last := scenario.real or scenario.other):
        return "never"
    return f"{local_time(last.at)} on {last.device}" + ", not a real device" * (not scenario.real)


def _bullet(title: str, where: str, detail: str) -> str:
    return f"- **{escaped(title) or '…'}** {escaped(where)}<br>{escaped(detail)}"
