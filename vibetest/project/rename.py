"""Changing a target's name across a project."""

from collections.abc import Iterable
from datetime import date

from msgspec import Struct, structs

from vibetest.language import mentions, rename_target
from vibetest.model.faults import Fault, InvalidInput, Place, Severity, refusal
from vibetest.model.folder import SETTINGS
from vibetest.model.plan import Phase
from vibetest.project.authority import Sealer
from vibetest.project.document import Document
from vibetest.project.project import Project
from vibetest.project.review import Review
from vibetest.project.saving import Conflict, exchange, on_disk
from vibetest.project.splice import Block, splice
from vibetest.project.tables import pipe_rows
from vibetest.project.yaml_file import Text

_SHARED = (Phase.SETUP.value, Phase.CLEANUP.value)


class Edit(Struct, frozen=True):
    place: Place
    before: str
    after: str


class Renaming:
    """Worked out whole, to be shown; nothing is written before `apply`."""

    def __init__(self, project: Project, old: str, new: str) -> None:
        if not (old.strip() and new.strip() and new.isprintable()):
            raise refusal("a name is one line of text", Place(), "Give the old name and the new.")
        self._project, self._old, self._new = project, old.strip(), new.strip()
        self.edits: list[Edit] = []
        self.kept: list[Text] = []
        """Lines that still hold the old name: as an expected text, a value or a table's cell."""
        library = project.library()
        self._flows = library.flow_names
        self._settings = on_disk(project.folder, SETTINGS)
        self._shared = self._renamed((key, getattr(library.file, key)) for key in _SHARED)
        self._documents: list[Document] = []
        for file in (*project.flow_files(), *project.scenario_files()):
            written = library.read(project.folder.name_of(file))
            if written.faults:
                raise InvalidInput(*written.faults)
            changes = self._renamed((phase.value, written.lines[phase]) for phase in Phase)
            rows = list(pipe_rows(written.lines["examples"]))[1:]
            cells = (cell for row in rows for cell in row)
            self.kept += [cell for cell in cells if cell.text.casefold() == self._old.casefold()]
            if changes or (self._shared and not written.document.flow):
                self._documents.append(structs.replace(written.document, **changes))

    def _renamed(self, blocks: Iterable[tuple[str, tuple[Text, ...]]]) -> dict[str, str]:
        """The new text of each block of lines that changes."""
        changed = {}
        for key, lines in blocks:
            after = [self._line(line) for line in lines]
            if after != [line.text for line in lines]:
                changed[key] = "\n".join(after)
        return changed

    def _line(self, line: Text) -> str:
        if line.text.lstrip().startswith("#") or not mentions(line.text, self._old):
            return line.text
        after = rename_target(line.text, self._old, self._new, self._flows)
        if after == line.text:
            self.kept.append(line)
        else:
            self.edits.append(Edit(line.place, line.text, after))
        return after

    def apply(self, sealer: Sealer) -> list[Fault]:
        """Write it all, sealing again just what was sealed. Gives any seals that were lost."""
        project = self._project
        for name, original in (
            (SETTINGS, self._settings),
            *((one.file, one.original) for one in self._documents),
        ):
            if on_disk(project.folder, name) != original:
                advice = "Nothing was written. Run it again."
                raise Conflict(Fault("the file has changed on disk", Place(name), advice))
        reviews = project.reviews((one.file for one in self._documents), [])
        sealed = {review.document.file: review for review in reviews if review.facts}
        if self._shared:
            blocks = {key: Block(text) for key, text in self._shared.items()}
            data = splice(SETTINGS, self._settings or b"", blocks, _SHARED)
            exchange(project.folder, SETTINGS, self._settings, data)
            project = Project.open(project.root)
        lost = (_save(project, one, sealed.get(one.file), sealer) for one in self._documents)
        return [fault for fault in lost if fault]


def _save(project: Project, document: Document, was: Review | None, sealer: Sealer) -> Fault | None:
    if was is None:
        project.write(document)
        return None
    until = date.fromisoformat(was.seal.quarantine) if was.seal.quarantine else None
    quarantine = until if until and until >= date.today() else None
    try:
        reason = was.seal.reason if quarantine else ""
        project.save(document, reason=reason, quarantine=quarantine, sealer=sealer)
    except InvalidInput as error:
        project.write(document)
        message = f"renamed, but now unsealed: {error.faults[0].message}"
        advice = f"Confirm it with `vibetest seal {document.file}`."
        return Fault(message, Place(document.file), advice, Severity.WARNING)
    return None
