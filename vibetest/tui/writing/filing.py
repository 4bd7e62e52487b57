"""Renaming, copying and deleting the open document, and editing it elsewhere."""

from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from vibetest.model.faults import Fault, InvalidInput
from vibetest.model.files import write_whole
from vibetest.project import Document, Spot, Unfinished
from vibetest.project.saving import Swap, exchange, free_name
from vibetest.tui.bench import Bench
from vibetest.tui.outside import edit_file
from vibetest.tui.widgets.dialogs import Confirm, Prompt
from vibetest.tui.writing.desk import Desk
from vibetest.tui.writing.reviewing import read_whole


class Filing:
    def __init__(self, bench: Bench, desk: Desk) -> None:
        self._bench, self._desk = bench, desk
        self._deleted: list[tuple[str, bytes | None, Unfinished | None]] = []

    async def new(self) -> None:
        self._desk.begin(Document(), Spot("name"))

    async def flow(self) -> None:
        self._desk.begin(Document(flow=True), Spot("name"))

    async def rename(self) -> None:
        project, document = self._bench.project, self._readable()
        if self._desk.unsaved or not document.file:
            raise InvalidInput(Fault("it has unsaved work", advice="Save it first."))
        name = await self._desk.app.push_screen_wait(Prompt("Rename", value=document.name))
        if not name or name == document.name:
            return
        renamed = replace(document, name=name)
        if free_name(project.folder, renamed) == free_name(project.folder, document):
            self._desk.saved(project.write(renamed))
        else:
            self._open_copy(renamed, Swap(document.file, document.original, None))

    async def duplicate(self) -> None:
        """A copy of a sealed file keeps its seal, so only what is then changed needs typing."""
        document = self._readable()
        prompt = Prompt("Name the copy", value=f"{document.name} copy")
        if not (name := await self._desk.app.push_screen_wait(prompt)):
            return
        if self._desk.unsaved or not document.file:
            self._desk.begin(replace(document, name=name, file="", original=None), Spot("steps"))
        else:
            self._open_copy(replace(document, name=name))

    async def quarantine(self) -> None:
        self._readable()
        await self._desk.saving.quarantine()

    async def delete(self) -> None:
        desk, project, file = self._desk, self._bench.project, self._desk.file
        files = list(self._bench.items)
        if file not in files:
            return
        desk.keep()
        work = self._bench.keeper.works().get(file)
        data = project.delete(file) if project.folder.exists(file) else None
        self._deleted.append((file, data, work))
        desk.forget()
        name = self._bench.items[file].name
        desk.notify("Press u in the list to bring it back.", title=f"Deleted {name}")
        at = files.index(file)
        for neighbour in (files[at + 1 :] or files[:at][::-1])[:1]:
            desk.open(neighbour)

    async def undelete(self) -> None:
        if not self._deleted:
            self._desk.notify("Nothing has been deleted.")
            return
        file, data, work = self._deleted[-1]
        if data is not None:
            self._bench.project.restore(file, data)
        if work:
            self._bench.project.work.keep(work)
        self._deleted.pop()
        self._desk.open(file)

    async def revert(self) -> None:
        question = Confirm("Discard", "Go back to the file as it is on disk?", "Cancel", "Discard")
        if (
            self._desk.form.document.file
            and await self._desk.app.push_screen_wait(question) == "Discard"
        ):
            self._desk.revert()

    async def edit(self) -> None:
        """The file itself, or with unsaved work a copy of that."""
        desk, document = self._desk, self._desk.form.document
        if document.file and not desk.unsaved:
            edit_file(desk.app, self._bench.project.folder.path(document.file))
            desk.revert()
            return
        copy = self._bench.keeper.scratch
        write_whole(copy, document.rendered(), durable=False)
        if edited := await self._edited_in(copy, document):
            desk.take(replace(edited, file=document.file, original=document.original))
            desk.keep()
        copy.unlink()

    async def _edited_in(self, copy: Path, document: Document) -> Document | None:
        """None if the person drops an edit that can't be read."""
        while True:
            edit_file(self._desk.app, copy)
            try:
                return read_whole(document, copy.read_bytes())
            except InvalidInput as error:
                words = str(error.faults[0])
            question = Confirm("It can't be read", words, "Edit again", "Drop the edit")
            if await self._desk.app.push_screen_wait(question) == "Drop the edit":
                return None

    def _readable(self) -> Document:
        """The form holds nothing of a file that can't be read, and must not be written over it."""
        if self._desk.form.disabled:
            raise InvalidInput(Fault("the file can't be read", advice="Mend it first: Ctrl+G."))
        return self._desk.form.document

    def _open_copy(self, document: Document, *also: Swap) -> None:
        """Write it beside its file, under its own name."""
        folder = self._bench.project.folder
        new = PurePosixPath(free_name(folder, document)).name
        file = str(PurePosixPath(document.file).with_name(new))
        exchange(folder, Swap(file, None, document.rendered()), *also)
        self._desk.open(file)
