"""Changing a target's name across a project."""

from collections.abc import Iterable
from datetime import date

from msgspec import Struct, structs

from vibetest.language import mentions, rename_target
from vibetest.model.faults import Fault, InvalidInput, Place, Severity, refusal
from vibetest.model.folder import SETTINGS
from vibetest.model.plan import Phase
from vibetest.project.authority import Sealer
from vibetest.project.document import Document, Written
from vibetest.project.library import Library
from vibetest.project.project import Project
from vibetest.project.review import Review
from vibetest.project.saving import Swap, exchange, on_disk
from vibetest.project.sealing import new_seal, with_seal
from vibetest.project.seals import Seal
from vibetest.project.settings_file import read_settings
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
        self._work, self._old, self._new = project.work, old.strip(), new.strip()
        self.edits: list[Edit] = []
        self.kept: list[Text] = []
        """Lines that still hold the old name: as an expected text, a value or a table's cell."""
        library = self._library = project.library()
        self._settings = on_disk(project.folder, SETTINGS)
        self._shared = self._renamed((key, getattr(library.file, key)) for key in _SHARED)
        self._documents: list[tuple[Written, Document]] = []
        for name in project.folder.flows() + project.folder.scenarios():
            written = library.read(name)
            if written.faults:
                raise InvalidInput(*written.faults)
            changes = self._renamed((phase.value, written.lines[phase]) for phase in Phase)
            rows = list(pipe_rows(written.lines["examples"]))[1:]
            cells = (cell for row in rows for cell in row)
            self.kept += [cell for cell in cells if cell.text.casefold() == self._old.casefold()]
            if changes or (self._shared and not written.document.flow):
                self._documents.append((written, structs.replace(written.document, **changes)))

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
        after = rename_target(line.text, self._old, self._new, self._library.flow_names)
        if after == line.text:
            self.kept.append(line)
        else:
            self.edits.append(Edit(line.place, line.text, after))
        return after

    def apply(self, sealer: Sealer) -> list[Fault]:
        """Write it all or nothing, sealing again just what was sealed. Gives any seals lost."""
        before, settings = self._library, self._settings
        after = before
        if self._shared:
            blocks = {key: Block(text) for key, text in self._shared.items()}
            settings = splice(SETTINGS, settings or b"", blocks, _SHARED)
            after = Library(before.folder, read_settings(settings), before.signers)
        swaps = [Swap(SETTINGS, self._settings, settings)] if settings is not None else []
        resealed, lost = [], []
        for written, document in self._documents:
            data = document.rendered()
            if (was := Review(written, before)).facts:
                review = Review(Written.read(document.file, data, document.flow), after)
                try:
                    data = with_seal(review, _carried_over(was.seal, review, sealer))
                    resealed.append(review.covered)
                except InvalidInput as error:
                    lost.append(_unsealed(document.file, error))
            swaps.append(Swap(document.file, written.data, data))
        exchange(before.folder, *swaps)
        for covered in resealed:
            self._work.remember(covered)
        return lost


def _carried_over(old: Seal, review: Review, sealer: Sealer) -> Seal:
    until = date.fromisoformat(old.quarantine) if old.quarantine else None
    if until and until >= date.today():
        return new_seal(review, sealer, (), reason=old.reason, quarantine=until)
    return new_seal(review, sealer, ())


def _unsealed(file: str, error: InvalidInput) -> Fault:
    message = f"renamed, but now unsealed: {error.faults[0].message}"
    return Fault(message, Place(file), f"Confirm it with `vibetest seal {file}`.", Severity.WARNING)
