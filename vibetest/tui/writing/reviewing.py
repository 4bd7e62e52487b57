"""What the editor and its panes need of a review."""

from datetime import date

from msgspec.structs import replace

from vibetest.language import parse_line
from vibetest.model.faults import Fault, InvalidInput, Place
from vibetest.model.placeholders import names_in
from vibetest.project import Document, Project, Review
from vibetest.project.cautions import lone_absences
from vibetest.project.document import Written
from vibetest.tui.look import GOOD, WARN, Mark


def reviewed(project: Project, document: Document) -> Review:
    """With its slow parts worked out, so that this can be done on another thread."""
    review = project.review(document)
    _ = review.lacks, review.plans
    return review


def read_whole(document: Document, data: bytes) -> Document:
    """Another version of the document's file. Raises if editing it would lose anything."""
    written = Written.read(document.file or "the copy", data, document.flow)
    if written.faults:
        raise InvalidInput(*written.faults)
    return written.document


def line_numbers(review: Review, section: str) -> list[int]:
    """Where each of the editor's rows is in the file, as it would be saved."""
    written = review.written
    return [one.place.line for one in written.lines[section]] or [written.places[section].line + 1]


def faults_by_row(review: Review, section: str, rows: int) -> dict[int, Fault]:
    """Blanks stand out by themselves, and a scenario that is only begun is not yet at fault."""
    blanks = {answer.place for answer in review.answers if answer.blank}
    lines = {line.place.line: row for row, line in enumerate(review.written.lines[section][:rows])}
    return {
        lines[fault.place.line]: _in_the_editor(fault)
        for fault in reversed([*review.lacks, *lone_absences(review)])
        if fault.place.file == review.document.file
        and fault.place.line in lines
        and fault.place not in blanks
        and (review.answers or "check" not in fault.message)
    }


def _in_the_editor(fault: Fault) -> Fault:
    """With no place, since it is shown on its line."""
    table = "F6 makes a table of examples. " * fault.message.startswith("nothing supplies")
    return replace(fault, place=Place(), advice=table + fault.advice)


def unsupplied(review: Review) -> list[str]:
    """The `<names>` in the steps that no setting supplies: those a table would have."""
    settings, flows = review.library.settings, review.library.flow_names
    steps = (
        step for text in review.document.steps.split("\n") for step in parse_line(text, flows).steps
    )
    taken = {*settings.variables, *settings.environment, *settings.secrets}
    return [name for name in names_in(tuple(steps)) if name not in taken]


def seal_standing(review: Review) -> Mark:
    if review.facts and not review.unsealed:
        if (until := review.facts.quarantined_until) >= date.today().isoformat():
            return f"quarantined through {until} by {review.facts.by}", WARN
        return f"sealed by {review.facts.by}", GOOD
    why = review.unsealed[0]
    flow = f"{why.place.file} is " * (why.place.file != review.document.file)
    return f"◌ {flow}{why.message}", WARN
