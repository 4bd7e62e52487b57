"""All that can be known of one scenario or flow with no device, saved or not."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from vibetest.model.checks import Comparison, Expected
from vibetest.model.faults import Fault, InvalidInput, Place, Severity, in_order
from vibetest.model.placeholders import names_in
from vibetest.model.plan import Phase, Plan, PlannedStep, SealFacts
from vibetest.model.values import Incomparable, compare
from vibetest.project import covering, limits, rules
from vibetest.project.answers import Answer, Key
from vibetest.project.document import Document, Spot, Written
from vibetest.project.examples import Examples, load_examples
from vibetest.project.expansion import Expansion
from vibetest.project.library import Library, flow_name_fault
from vibetest.project.requirements import Requirement
from vibetest.project.seals import VERSION, Covered, Seal, digest, mark, significant
from vibetest.project.totals import total_faults


class Review:
    """Each part is worked out when it is first asked for.

    Places are those of the file as it would be saved; `spot` finds them in the document.
    """

    def __init__(self, written: Written, library: Library) -> None:
        self.written = written
        self.library = library
        self._faults = list(written.faults)
        self._unread_table = False
        self.examples = self._examples()
        self.requirements = tuple(self._cited())

    @property
    def document(self) -> Document:
        return self.written.document

    def spot(self, place: Place) -> Spot | None:
        return self.written.spot(place)

    def _examples(self) -> Examples:
        hooks = self.library.settings.hooks.values()
        document = self.document
        texts = significant(f"{document.setup}\n{document.steps}\n{document.cleanup}".split("\n"))
        wanted = names_in(
            (*texts, *hooks, *(one for hook in hooks for one in hook.headers.values()))
        )
        try:
            return load_examples(self.written, self.library, wanted)
        except InvalidInput as error:
            self._faults += error.faults
            self._unread_table = True
            return Examples()

    @cached_property
    def expansion(self) -> Expansion:
        expansion = Expansion(self.library, open_ended=self.document.flow or self._unread_table)
        if self.document.flow:
            expansion.add_flow(self.written)
            return expansion
        expansion.add(self.library.file.setup, Phase.SETUP)
        for phase in Phase:
            expansion.add(self.written.lines[phase], phase, self.examples.table.columns)
        expansion.add(self.library.file.cleanup, Phase.CLEANUP)
        if len(expansion.steps) * len(self.examples.table.rows) > limits.STEPS_OF_ALL_ROWS:
            message = f"the rows come to more than {limits.STEPS_OF_ALL_ROWS:,} steps"
            expansion.faults.append(Fault(message, self.written.title.place, "Split the table."))
            expansion.steps.clear()
        return expansion

    def _cited(self) -> Iterator[Requirement]:
        for source in self.written.sources:
            try:
                yield self.library.sources.cite(source)
            except InvalidInput as error:
                self._faults += error.faults

    @cached_property
    def key(self) -> Key:
        return Key(self.document.file, self.expansion.steps, self.examples, self.library)

    @property
    def answers(self) -> tuple[Answer, ...]:
        return self.key.answers

    @cached_property
    def flows(self) -> "list[Review]":
        """The flows that it calls, at any depth."""
        known = self.library.flow_reviews
        for name, flow in self.expansion.flows.items():
            if name not in known:
                known[name] = Review(flow, self.library)
        return [known[name] for name in sorted(self.expansion.flows)]

    @cached_property
    def lacks(self) -> tuple[Fault, ...]:
        """The errors, which stop it being saved or run."""
        platforms = () if self.document.flow else self.library.platforms
        found = [
            *self._faults,
            *self._missing(),
            *self.expansion.faults,
            *(fault for flow in self.expansion.flows.values() for fault in flow.faults),
            *rules.step_faults(self.expansion.steps, self.library, platforms),
            *total_faults(self.examples, self.expansion.steps, self.library.settings.locale),
            *rules.answer_faults(self.answers, self.library.settings.locale),
        ]
        for _, steps in self.rows:
            found += rules.row_faults(steps, self.library)
        return tuple(in_order(found))

    def _missing(self) -> Iterator[Fault]:
        document, written = self.document, self.written
        end = next(
            (line.place for line in reversed(written.lines["steps"])), written.places["steps"]
        )
        if document.flow:
            yield from filter(None, [flow_name_fault(written, self.library.flows)])
            if not significant(document.steps.split("\n")):
                yield Fault("the flow has no steps", end, "Write them under `steps: |`.")
        else:
            if not document.name:
                yield Fault(
                    "the scenario has no name", written.title.place, "Write one after `scenario:`."
                )
            if not self.expansion.faults:
                yield from rules.check_faults(self.expansion.steps, self.library, end)
        if not document.sources and (not document.flow or self._guarded):
            advice = "Say where the expected results come from, as in `source: requirements.md#R6`."
            yield Fault(f"the {document.keys[0]} has no source", written.places["source"], advice)

    @cached_property
    def rows(self) -> list[tuple[str, tuple[PlannedStep, ...]]]:
        """Each row's name and steps. With no examples there is one, with no name."""
        cells = map(self.examples.cells, self.examples.table.rows)
        rows = list(zip(self.key.labels, cells, strict=True)) or [("", {})]
        return [
            (label, tuple(one.for_row(row) for one in self.expansion.steps)) for label, row in rows
        ]

    @cached_property
    def plans(self) -> list[Plan]:
        """One for each row, with whatever could be read. Run none while `lacks` has anything."""
        document, settings = self.document, self.library.settings
        seal = None if self.unsealed else self.facts
        return [
            Plan(
                scenario=document.name,
                file=document.file,
                steps=steps,
                sources=document.sources,
                row=label,
                tags=document.tags,
                never=rules.still_forbidden(steps, settings.never),
                locale=settings.locale,
                key=self.run_key,
                seal=seal,
                rows=len(self.rows),
            )
            for label, steps in self.rows
        ]

    @cached_property
    def run_key(self) -> str:
        """What the seals cover, then a dot, then the other settings that a result depends on."""
        sealed = digest([review.covered.parts for review in (self, *self.flows)])
        return f"{sealed}.{mark(covering.conditions(self.library.file, self.expansion))}"

    @cached_property
    def covered(self) -> Covered:
        return Covered(
            covering.steps(self.document),
            self.examples.covered(),
            self.document.sources,
            covering.requirements(self.requirements, self.examples),
            covering.settings(self.document, self.library.file, self.key, self.expansion),
        )

    @property
    def table_is_cited(self) -> bool:
        """The examples are a source, so they are confirmed as a whole."""
        return any(map(self.examples.are_in, self.requirements))

    @cached_property
    def seal(self) -> Seal:
        """The last seal, whether or not it still holds. Empty if there is no genuine one."""
        seal = Seal.read(self.written.seal)
        return seal if seal.genuine(self.library.signers) else Seal()

    @cached_property
    def facts(self) -> SealFacts | None:
        """What its own seal says, if that holds."""
        holds = self.seal.version and self.seal.covers(self.covered)
        return self.seal.facts(self.library.signers) if holds else None

    @cached_property
    def unsealed(self) -> tuple[Fault, ...]:
        """A note for it and for each flow that it calls, unless sealed as it stands."""
        return tuple(review._why_unsealed() for review in (self, *self.flows) if not review.facts)

    def _why_unsealed(self) -> Fault:
        claimed, file = self.written.seal.get("version"), self.document.file
        if self.seal.version:
            changed = (
                re.sub(r", (\w+)$", r" and \1", ", ".join(self.seal.changed(self.covered)))
                or "seal"
            )
            message = f"unsealed: its {changed} changed"
        elif claimed == VERSION:
            message = "unsealed: no allowed signer has signed it"
        else:
            message = (
                f"unsealed: this vibetest can't read version {claimed} seals"
                if claimed
                else "unsealed"
            )
        return Fault(
            message,
            Place(file),
            f"Confirm its answer key with `vibetest seal {file}`.",
            Severity.NOTE,
        )

    @cached_property
    def _guarded(self) -> list[Answer]:
        cited = self.table_is_cited
        return [one for one in self.answers if one.guarded and not (cited and one.kind == "table")]

    @property
    def marks(self) -> list[str]:
        return [answer.mark for answer in self._guarded]

    @cached_property
    def hidden(self) -> tuple[Answer, ...]:
        """The values that aren't in the last seal. To seal, a person must have typed each."""
        new = () if self.facts else self.seal.new_values(self.marks)
        return tuple(self._guarded[at] for at in new if not self._guarded[at].blank)

    @property
    def requirement_changed(self) -> bool:
        """The same sources say something else than when it was sealed."""
        changed = self.seal.changed(self.covered)
        return "requirements" in changed and "sources" not in changed

    def suspects(self, observed: Iterable[str]) -> list[Answer]:
        """New values that a failing run saw, with the requirement unchanged. They need a reason."""
        seen = () if self.requirement_changed else set(observed)
        # Citing a table of one's own making is no way round this.
        newly_cited = self.table_is_cited and "sources" in self.seal.changed(self.covered)
        new = [*self.hidden, *(one for one in self.answers if newly_cited and one.kind == "table")]
        return [one for one in new if any(self._equals(one, text) for text in seen)]

    def _equals(self, answer: Answer, observed: str) -> bool:
        locale = self.library.settings.locale
        try:
            return compare(observed, Comparison.EQUALS, Expected(answer.text), locale=locale)
        except Incomparable:
            return False


def reviews(library: Library, names: Iterable[str], faults: list[Fault]) -> Iterator[Review]:
    """Of the files that can be read. `faults` gets the reasons for the rest."""
    for name in names:
        try:
            yield Review(library.read(name), library)
        except InvalidInput as error:
            faults += error.faults
