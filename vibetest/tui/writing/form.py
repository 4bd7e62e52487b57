"""A document's name, sources, tags and steps, with a line that says how the present step reads."""

from typing import ClassVar

from msgspec.structs import replace
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.message import Message
from textual.suggester import SuggestFromList
from textual.widgets import Input, Static, TextArea

from vibetest.language import describe
from vibetest.project import Document, Spot
from vibetest.tui.look import KEY, MUTED, Mark, block, hint, line
from vibetest.tui.marks import fault_text
from vibetest.tui.widgets.fields import Field, SearchField
from vibetest.tui.writing.editor import StepEditor
from vibetest.tui.writing.handwriting import Handwriting

SECTIONS = {"setup": "set-up", "steps": "steps", "cleanup": "clean-up"}
FIRST_HINT = "A step a line: `Tap Log in`, `Total should be ?`. `F1` has them all."


class Form(Vertical):
    BINDINGS: ClassVar = [
        Binding("ctrl+f", "find", show=False, tooltip="Find in the steps"),
        Binding("ctrl+e", "section", show=False, priority=True, tooltip="Edit set-up or clean-up"),
    ]

    class Changed(Message):
        pass

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self.editor = StepEditor()
        self.section = "steps"
        self._base = Document()
        self._fields = {
            "name": Field(placeholder="What it shows", id="name"),
            "sources": Field(placeholder="requirements.md#R1; a ticket", id="sources"),
            "tags": Field(id="tags"),
        }
        self._loaded = dict.fromkeys(self._fields, "")
        self._notice: Content | None = None
        self._find = SearchField(placeholder="Find; enter for the next")
        self._status = Static(id="status")

    def compose(self) -> ComposeResult:
        name, sources, tags = self._fields.values()
        yield Horizontal(Static("Name"), name, classes="fields")
        label = Static("Tags", classes="second")
        yield Horizontal(Static("Source"), sources, label, tags, classes="fields")
        yield from (self.editor, self._find, self._status)

    @property
    def document(self) -> Document:
        """A field that hasn't been touched keeps its exact value."""
        name, sources, tags = (field.value for field in self._fields.values())
        values = {"name": name, "sources": _split(sources, ";"), "tags": _split(tags, ",")}
        changes = {k: v for k, v in values.items() if self._fields[k].value != self._loaded[k]}
        return replace(self._base, **changes, **{self.section: self.editor.text})

    def open(self, document: Document, handwriting: Handwriting) -> None:
        self.section = "steps"
        self._fields["name"].placeholder = "Log in as <user>" if document.flow else "What it shows"
        self.editor.open(document.steps, handwriting)
        self.take(document)

    def take(self, document: Document) -> None:
        """Show another version of the same document, keeping the cursor and the way back."""
        self._base = document
        sources, tags = "; ".join(document.sources), ", ".join(document.tags)
        self._loaded = {"name": document.name, "sources": sources, "tags": tags}
        with self.prevent(Input.Changed, TextArea.Changed):
            for name, field in self._fields.items():
                if field.value != self._loaded[name]:
                    field.value = self._loaded[name]
                    field.cursor_position = 0 if not field.has_focus else len(field.value)
            self.editor.rewrite(getattr(document, self.section))
        self.say_status()

    def notice(self, words: Content | None) -> None:
        """Shown in place of the line's reading until the next edit."""
        self._notice = words
        self._status.set_class(words is not None, "-notice")
        self.say_status()

    def say_title(self, standing: Mark) -> None:
        kind = "New flow" if self._base.flow else "New scenario"
        section = f" · {SECTIONS[self.section]}" * (self.section != "steps")
        held = [name for name in SECTIONS if name != self.section and getattr(self._base, name)]
        more = "".join(f"has {SECTIONS[name]} (^e) · " for name in held)
        self.border_title = line((self._base.file or kind) + section)
        self.border_subtitle = line(more, standing)

    def set_examples(self, text: str) -> None:
        self._base = replace(self._base, examples=text)

    def suggest_sources(self, sources: list[str]) -> None:
        self._fields["sources"].suggester = SuggestFromList(
            filter(str.isprintable, sources), case_sensitive=False
        )

    def go_to(self, spot: Spot) -> None:
        if spot.field in self._fields:
            self._fields[spot.field].focus()
        else:
            self.show_section(spot.field)
            self.editor.go_to(spot.line, spot.column)

    def show_section(self, name: str) -> None:
        if name != self.section and name in SECTIONS and not self._base.flow:
            self._base = replace(self._base, **{self.section: self.editor.text})
            self.section = name
            self.editor.open(getattr(self._base, name), self.editor.handwriting)
            self.post_message(self.Changed())

    def action_section(self) -> None:
        names = list(SECTIONS)
        self.show_section(names[names.index(self.section) - 1])
        self.editor.focus()

    def action_find(self) -> None:
        self._find.open()

    @on(TextArea.SelectionChanged)
    @on(StepEditor.MenuClosed)
    def say_status(self) -> None:
        self._status.update(self._notice or self._reading(), layout=self._notice is not None)

    @on(TextArea.Changed)
    @on(Input.Changed)
    def _edited(self, event: TextArea.Changed | Input.Changed) -> None:
        event.stop()
        if event.control is self._find:
            self._search(onward=False)
        else:
            self.notice(None)
            self.post_message(self.Changed())

    @on(Input.Submitted)
    def _submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if event.input is self._find and event.value:
            self._search(onward=True)
        elif event.input.id == "name" and not self._fields["sources"].value:
            self._fields["sources"].focus()
        else:
            self.editor.focus()

    def _search(self, *, onward: bool) -> None:
        if self._find.value and not self.editor.find(self._find.value, onward=onward):
            self._status.update(line(("Not found.", MUTED)), layout=False)

    def _reading(self) -> Content:
        row = self.editor.row
        parsed, fault = self.editor.parsed(row), self.editor.fault_at(row)
        if parsed.error and self.editor.menu:
            return hint("`tab` completes it, and `esc` closes the list.")
        if parsed.error and parsed.error.fix is not None:
            offer = line(("^l", KEY), (" makes it: ", MUTED), parsed.error.fix)
            return block(fault_text(replace(fault, advice="")), "\n", offer) if fault else offer
        if fault:
            return fault_text(fault)
        if parsed.steps:
            return line(("Reads as: ", MUTED), ("; then ".join(map(describe, parsed.steps)), MUTED))
        return hint(FIRST_HINT)


def _split(text: str, separator: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(separator))))
