"""The questions that `vibetest seal` asks."""

from collections.abc import Iterable, Sequence
from datetime import date

import click

from vibetest.cli.output import say
from vibetest.evidence import Store
from vibetest.model.faults import InvalidInput
from vibetest.model.text import printable
from vibetest.project import Answer, Change, Project, Review, Sealer, answered, editable

_REQUIREMENT_LINES = 60
_DIFF_COLOURS = {"+": "green", "-": "red"}


def show(heading: str, lines: Iterable[str]) -> None:
    say(f"\n{heading}", bold=True)
    for line in lines:
        say(f"  {line}".rstrip())


def _ask(question: str) -> str:
    return str(click.prompt(printable(question), default="", show_default=False)).strip()


def ask_reason(question: str) -> str:
    return _ask(f"{question} (Enter to leave it)")


class Dialogue:
    def __init__(self, project: Project, sealer: Sealer, quarantine: date | None) -> None:
        self._project, self._sealer, self._quarantine = project, sealer, quarantine
        self._store = Store(project.state)
        self._typed: set[tuple[str, str, tuple[str, ...]]] = set()

    def is_due(self, review: Review) -> bool:
        return not review.facts or bool(self._quarantine and not review.document.flow)

    def confirm(self, group: Sequence[tuple[Review, list[Change]]]) -> int:
        """Ask once about files that changed alike. Gives how many were sealed."""
        self._introduce(group)
        ready = []
        for review, _ in group:
            if (typed := self._retyped(review)) and (reason := self._reason(typed)) is not None:
                ready.append((typed, reason))
        files = f"these {len(ready)} files" if len(ready) > 1 else "it"
        if not ready or not click.confirm(f"Seal {files}?"):
            return 0
        return sum(self._save(review, reason) for review, reason in ready)

    def _introduce(self, group: Sequence[tuple[Review, list[Change]]]) -> None:
        shown: set[tuple[Change, ...]] = set()
        for review, changes in group:
            show(f"{review.document.file}: {review.document.name}", [])
            if tuple(changes) not in shown:
                shown.add(tuple(changes))
                for line in _changed(review, changes):
                    say(f"  {line}", fg=_DIFF_COLOURS.get(line[0]))
        for cited in {
            one.source: one for review, _ in group for one in review.requirements
        }.values():
            lines = cited.text.splitlines()
            more = [f"… and more, in {cited.file}"] * (len(lines) > _REQUIREMENT_LINES)
            show(f"Source: {cited.source}", lines[:_REQUIREMENT_LINES] + more)
        say()

    def _retyped(self, review: Review) -> Review | None:
        """With each hidden value typed, and any that the person overrules replaced."""
        for at in range(len(review.answers)):
            if not self._is_untyped(review, answer := review.answers[at]):
                continue
            if not (typed := self._value(review, answer)):
                return None
            if not answer.matches(typed, self._project.settings.locale):
                count, review = (
                    len(review.answers),
                    self._project.review(answered(review, answer, typed)),
                )
                if review.lacks or len(review.answers) != count:
                    show("That can't be written there", map(str, review.lacks))
                    return None
            self._typed.add(_key(review, review.answers[at]))
        # An overruled value can change which of the others count as new.
        return (
            self._retyped(review)
            if any(self._is_untyped(review, one) for one in review.hidden)
            else review
        )

    def _is_untyped(self, review: Review, answer: Answer) -> bool:
        return _key(review, answer) not in self._typed and answer in review.hidden

    def _value(self, review: Review, answer: Answer) -> str:
        """The file's value once it is typed; another only if the person insists; else nothing."""
        question = f"{answer.place.file}:{answer.place.line}  {answer.title}"
        before = ""
        while typed := _ask(f"{question}\n  From the source (Enter to skip)"):
            if answer.matches(typed, self._project.settings.locale):
                break
            say("  That is not what the file says. Any currency or % sign counts.", fg="red")
            if not editable(review, answer):
                say(f"  If you are right, mend {answer.place}, then seal again.")
            elif typed == before and click.confirm(printable(f"  Write {typed} in its place?")):
                break
            else:
                say("  Look at the source again. Type the same once more to overrule the file.")
            before = typed
        return typed

    def _reason(self, review: Review) -> str | None:
        """Empty if none is due, and None if the person gives none."""
        if suspects := review.suspects(self._store.observed(review.document.file)):
            heading = "A failing run saw these values, and the requirement hasn't changed"
            show(heading, (f"{one.title}  {one.text}" for one in suspects))
            return ask_reason("Why is the app right after all?") or None
        if self._quarantine and not review.document.flow:
            return ask_reason(f"Why may {review.document.file} be flaky?") or None
        return ""

    def _save(self, review: Review, reason: str) -> bool:
        until = None if review.document.flow else self._quarantine
        try:
            self._project.save(
                review, review.hidden, reason=reason, quarantine=until, sealer=self._sealer
            )
        except InvalidInput as error:
            say(str(error), fg="red")
            return False
        return True


def _key(review: Review, answer: Answer) -> tuple[str, str, tuple[str, ...]]:
    """The same value of the same check, from the same sources, is typed once."""
    return answer.title, answer.text, review.document.sources


def _changed(review: Review, changes: Sequence[Change]) -> Iterable[str]:
    part = ""
    for change in changes:
        if change.part in ("sources", "requirements") and not review.seal.version:
            continue
        if change.part != part:
            part = change.part
            yield f"{part}{' changed' * bool(review.seal.version)}:"
        yield from change.lines()
    if review.table_is_cited and any(change.part == "examples" for change in changes):
        yield f"{review.examples.file} is a source, so it is confirmed as a whole."
    elif review.examples.file and any(answer.kind == "table" for answer in review.hidden):
        yield f"To confirm {review.examples.file} as a whole, list it under `source:`."
    if review.seal.reason:
        yield f"The last seal's reason: {review.seal.reason}"
