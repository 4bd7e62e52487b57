"""Save, from the first refusal to the seal."""

from collections.abc import Collection, Iterator
from datetime import date, timedelta
from difflib import unified_diff
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace
from textual.content import Content

from vibetest.model.faults import Fault, InvalidInput
from vibetest.project import Answer, Document, Review, Sealer, Spot, answered, changes, editable
from vibetest.project import person as person_at
from vibetest.project.saving import Swap, exchange, on_disk
from vibetest.tui.bench import Bench
from vibetest.tui.look import BAD, GOOD, block, diff_text, line
from vibetest.tui.marks import fault_text
from vibetest.tui.outside import terminal_lent
from vibetest.tui.widgets.dialogs import Confirm, Prompt
from vibetest.tui.writing.handwriting import cell_key
from vibetest.tui.writing.reviewing import read_whole
from vibetest.tui.writing.sealing import Confirmed, Sealing

if TYPE_CHECKING:
    from vibetest.tui.writing.desk import Desk

USUAL_QUARANTINE = timedelta(days=14)


class Saving:
    def __init__(self, bench: Bench, desk: "Desk") -> None:
        self._bench, self._desk = bench, desk

    async def save(self) -> bool:
        """True once the document is sealed and on disk."""
        self._bench.require_settings()
        desk, project = self._desk, self._bench.project
        if project.changed_on_disk(desk.form.document) and not await self._settle_conflict():
            return False
        retyped: set[tuple[str, str]] = set()
        while True:
            document, review = desk.form.document, desk.review_now()
            if review.lacks:
                self._refuse(review)
                return False
            typed = {one for one in review.hidden if (one.title, one.text) in retyped}
            typed.update(self._typed_by_hand(review))
            observed = self._bench.store.observed(document.file) if document.file else []
            result = await self._confirm(review, typed, review.suspects(observed))
            if result is None or isinstance(result, Confirmed):
                break
            retyped.update((one.title, one.text) for one in typed)
            self.put(review, *result)
        return result is not None and await self._seal(
            review, typed, observed=observed, reason=result.reason
        )

    async def quarantine(self) -> None:
        self._bench.require_settings()
        desk, review = self._desk, self._desk.review_now()
        if desk.unsaved or review.document.flow or not review.facts:
            raise InvalidInput(Fault("only a saved and sealed scenario can be quarantined"))
        words = "Through which day may it be flaky, without holding the gate?"
        prompt = Prompt("Quarantine", words, value=str(date.today() + USUAL_QUARANTINE))
        if not (day := await desk.app.push_screen_wait(prompt)):
            return
        try:
            until = date.fromisoformat(day)
        except ValueError:
            raise InvalidInput(Fault(f"{day} is no day", advice="Write YYYY-MM-DD.")) from None
        prompt = Prompt("Quarantine", "What is flaky, and who will mend it?")
        if (reason := await desk.app.push_screen_wait(prompt)) is not None:
            await self._seal(review, (), reason=reason, quarantine=until)

    def put(self, review: Review, answer: Answer, text: str) -> None:
        """Write a value that was typed by hand in the place of an answer."""
        form, spot = self._desk.form, review.spot(answer.place)
        after = answered(review, answer, text)
        assert spot
        old, new = _line_at(review.document, spot), _line_at(after, spot)
        end = spot.column + answer.length
        written = new[spot.column : len(new) - len(old[end:])]
        if answer.kind == "cell":
            form.editor.handwriting.vouch([cell_key(_column_of(review, answer), text.strip())])
        else:
            form.editor.handwriting.edited(old, spot.column, old, end, written, typed=True)
        self._desk.take(replace(form.document, **{spot.field: getattr(after, spot.field)}))

    def _typed_by_hand(self, review: Review) -> Iterator[Answer]:
        handwriting = self._desk.form.editor.handwriting
        for answer in review.hidden:
            spot = review.spot(answer.place)
            if spot is None or not editable(review, answer):
                continue
            if answer.kind == "cell":
                text = cell_key(_column_of(review, answer), answer.text)
                start, end = 0, len(text)
            else:
                # Saving may trim the line, and the handwriting knows it as it is in the editor.
                text, saved = (
                    _line_at(self._desk.form.document, spot),
                    _line_at(review.document, spot),
                )
                start = text.find(saved) + spot.column if saved in text else -1
                end = start + answer.length
            if start >= 0 and handwriting.typed(text, start, end):
                yield answer

    def _refuse(self, review: Review) -> None:
        """The name and the source first, then lines that can't be read, then the blanks."""
        blanks = {one.place: one for one in review.answers if one.blank}

        def turn(spot: Spot | None, blank: bool) -> int:
            return {"name": 0, "sources": 1}.get(spot.field if spot else "", 2 + blank)

        fault = min(review.lacks, key=lambda f: turn(review.spot(f.place), f.place in blanks))
        spot, blank = review.spot(fault.place), blanks.get(fault.place)
        if not review.document.name or (not review.document.sources and "source" in fault.message):
            spot = Spot("sources" if review.document.name else "name")
        if spot:
            self._desk.point_at(spot)
            fault = replace(fault, place=replace(fault.place, file=""))
        if spot and spot.field in ("name", "sources") and not getattr(review.document, spot.field):
            fault = replace(fault, advice="Type it here, then save again.")
        if blank and editable(review, blank):
            self._desk.action_pane("key")
            self._desk.key.ask(blank, saving=True)
            fault = replace(fault, advice="Type it from the requirement, then press Enter.")
        self._desk.form.notice(block(("Not saved ", f"bold {BAD}"), fault_text(fault)))

    async def _confirm(
        self, review: Review, typed: set[Answer], suspects: list[Answer]
    ) -> "Confirmed | tuple[Answer, str] | None":
        """A first seal on values that were all typed here needs no more asking."""
        to_see = review.seal.version or review.table_is_cited or suspects
        if review.facts or not (to_see or set(review.hidden) - typed):
            return Confirmed("")
        # On no other thread: a key taken meanwhile would edit what is about to be replaced.
        sealing = Sealing(review, changes(review), typed, suspects)
        return await self._desk.app.push_screen_wait(sealing)

    async def _seal(self, review: Review, typed: Collection[Answer], **terms: Any) -> bool:
        """Just what the person was shown, whatever has changed in other files since."""
        desk, project = self._desk, self._bench.project
        if (sealer := await self._sealer()) is None:
            return False
        with terminal_lent(desk.app, needed=bool(project.signers)):
            saved = project.save(review, typed, sealer=sealer, **terms)
        desk.saved(saved)
        desk.form.notice(line((f"✓ Saved and sealed as {saved.file}", GOOD)))
        return True

    async def _sealer(self) -> Sealer | None:
        bench = self._bench
        sealer = person_at(bench.project.root)
        if sealer.key or not bench.project.signers:
            return sealer
        words = "This project's seals need a signature. Where is your private SSH key?"
        prompt = Prompt("Sign", words, value=bench.preferences.key or "~/.ssh/id_ed25519")
        if not (key := await self._desk.app.push_screen_wait(prompt)):
            return None
        bench.prefer(key=key)
        return replace(sealer, key=key)

    async def _settle_conflict(self) -> bool:
        """True if the person keeps their own version."""
        desk, folder, mine = self._desk, self._bench.project.folder, self._desk.form.document
        theirs = on_disk(folder, mine.file)
        kept = replace(mine, original=theirs)
        if theirs is not None:
            try:
                read_whole(mine, theirs)
            except InvalidInput:  # As after a failed merge. Nothing can be spliced into that.
                kept = mine
            words = block("The file changed on disk (-) as you worked (+).\n", _diff(theirs, kept))
            question = Confirm("Conflict", words, "Cancel", "Take the disk's", "Keep mine")
            choice = await desk.app.push_screen_wait(question)
            if choice == "Take the disk's":
                desk.revert()
            if choice != "Keep mine":
                return False
            exchange(folder, Swap(mine.file, theirs, kept.original))
        desk.take(kept)
        return True


def _diff(theirs: bytes, mine: Document) -> Content:
    old, new = (one.decode(errors="replace").splitlines() for one in (theirs, mine.rendered()))
    return diff_text([one for one in unified_diff(old, new, n=0, lineterm="") if one[0] != "@"][2:])


def _line_at(document: Document, spot: Spot) -> str:
    lines: list[str] = getattr(document, spot.field).split("\n")
    return lines[spot.line] if spot.line < len(lines) else ""


def _column_of(review: Review, answer: Answer) -> str:
    table = review.examples.table
    pairs = (pair for row in table.rows for pair in zip(table.header, row, strict=True))
    return next(heading.text for heading, one in pairs if one.place == answer.place)
