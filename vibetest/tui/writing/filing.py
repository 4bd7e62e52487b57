"""Renaming, copying and deleting the open document, and editing it elsewhere."""

from pathlib import PurePosixPath

from msgspec.structs import replace

from vibetest.model.faults import Fault, InvalidInput
from vibetest.model.files import write_whole
from vibetest.project import Document, Spot, Unfinished
from vibetest.project.document import Written
from vibetest.project.saving import free_name
from vibetest.tui.bench import Bench
from vibetest.tui.outside import edit_file
from vibetest.tui.widgets.dialogs import Confirm, Prompt
from vibetest.tui.writing import keeping
from vibetest.tui.writing.desk import Desk


class Filing:
    def __init__(self, bench: Bench, desk: Desk) -> None:
        self._bench, self._desk = bench, desk
        self._deleted: list[tuple[str, bytes | None, Unfinished | None]] = []

    async def new(self) -> None:
        self._desk.begin(Document(), Spot("name"))

    async def flow(self) -> None:
        self._desk.begin(Document(flow=True), Spot("name"))

    async def rename(self) -> None:
        document = self._desk.form.document
        if self._desk.unsaved or not document.file:
            raise InvalidInput(Fault("it has unsaved work", advice="Save it first."))
        name = await self._desk.app.push_screen_wait(Prompt("Rename", value=document.name))
        if name and name != document.name:
            self._copy_as(document, name)
            self._bench.project.delete(document.file)

    async def duplicate(self) -> None:
        """A copy of a sealed file keeps its seal, so only what is then changed needs typing."""
        document = self._desk.form.document
        prompt = Prompt("Name the copy", value=f"{document.name} copy")
        if not (name := await self._desk.app.push_screen_wait(prompt)):
            return
        if self._desk.unsaved or not document.file:
            self._desk.begin(replace(document, name=name, file="", original=None), Spot("steps"))
        else:
            self._copy_as(document, name)

    async def delete(self) -> None:
        desk, project, file = self._desk, self._bench.project, self._desk.file
        files = list(self._bench.items)
        if file not in files:
            return
        desk.keep()
        work = keeping.kept(project, file)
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
        desk, project, document = self._desk, self._bench.project, self._desk.form.document
        if document.file and not desk.unsaved:
            edit_file(desk.app, project.folder.path(document.file))
            desk.revert()
            return
        copy = project.state / "editing.yaml"
        write_whole(copy, document.rendered(), durable=False)
        edit_file(desk.app, copy)
        while faults := _faults_of(
            name := project.folder.name_of(copy), copy.read_bytes(), document
        ):
            question = Confirm("It can't be read", str(faults[0]), "Edit again", "Drop the edit")
            if await desk.app.push_screen_wait(question) != "Edit again":
                return
            edit_file(desk.app, copy)
        edited = Written.read(name, copy.read_bytes(), document.flow).document
        desk.take(replace(edited, file=document.file, original=document.original))

    def _copy_as(self, document: Document, name: str) -> None:
        project, renamed = self._bench.project, replace(document, name=name)
        new = PurePosixPath(free_name(project.folder, renamed)).name
        file = str(PurePosixPath(document.file).with_name(new))
        project.restore(file, renamed.rendered())
        self._desk.open(file)


def _faults_of(name: str, data: bytes, document: Document) -> tuple[Fault, ...]:
    try:
        return Written.read(name, data, document.flow).faults
    except InvalidInput as error:
        return error.faults
