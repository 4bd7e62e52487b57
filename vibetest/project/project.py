"""A folder with settings, scenarios and requirements."""

from collections.abc import Collection, Iterable, Iterator
from datetime import date
from functools import cached_property
from pathlib import Path

from msgspec import structs

from vibetest.model.faults import Fault, InvalidInput, Place
from vibetest.model.folder import SCENARIOS, SETTINGS, Folder
from vibetest.model.plan import Phase, Plan, PlannedStep
from vibetest.model.settings import Settings
from vibetest.project import rules
from vibetest.project.answers import Answer
from vibetest.project.authority import DEMO, Sealer, find_signers, person
from vibetest.project.document import Document, Written
from vibetest.project.expansion import Expansion
from vibetest.project.library import Library
from vibetest.project.planning import plans
from vibetest.project.requirements import Requirement
from vibetest.project.review import Review, reviews
from vibetest.project.saving import Swap, exchange, free_name, on_disk
from vibetest.project.sealing import new_seal, with_seal
from vibetest.project.settings_file import load_settings
from vibetest.project.signing import Signers
from vibetest.project.state import State
from vibetest.project.survey import entries, requirements, select
from vibetest.project.yaml_file import Text

File = Path | str
"""An absolute path, or a name from the project's root."""


class Project:
    """The settings are read when it is opened, and the other files afresh for each call."""

    def __init__(self, root: Path, base: str = "") -> None:
        self.root = root
        self.folder = Folder(root)
        self.work = State(root)
        self._base = base
        self._file = load_settings(self.folder)
        self.settings = self._file.settings

    @classmethod
    def open(cls, path: Path, *, base: str | None = None, strict: bool = True) -> "Project":
        """`base` is the commit that names the signers. Unless `strict`, `check` has any faults."""
        project = cls(Folder.holding(path).root, base or "")
        if strict and project._file.faults:
            raise InvalidInput(*project._file.faults)
        return project

    @classmethod
    def create(cls, root: Path, settings: Settings) -> "Project":
        """Write a `vibetest.yaml` with these apps and devices, unless there is one."""
        from vibetest.project.new_settings import settings_text

        text = settings_text(settings)
        exchange(Folder(root.resolve()), Swap(SETTINGS, None, text))
        (root / SCENARIOS).mkdir(exist_ok=True)
        return cls.open(root)

    @property
    def state(self) -> Path:
        return self.work.made()

    @cached_property
    def signers(self) -> Signers | None:
        """None unless seals need a signature."""
        return find_signers(self.folder, self._base)

    def library(self) -> Library:
        return Library(
            self.folder, structs.replace(self._file, settings=self.settings), self.signers
        )

    @property
    def flows(self) -> tuple[str, ...]:
        return self.library().flow_names

    def scenario_files(self) -> list[Path]:
        return [self.root / name for name in self.folder.scenarios()]

    def flow_files(self) -> list[Path]:
        return [self.root / name for name in self.folder.flows()]

    def select(
        self, paths: Iterable[Path] = (), tags: Iterable[str] = (), names: Iterable[str] = ()
    ) -> list[Path]:
        """Scenarios under any of the paths, with any of the tags, and with any of the names."""
        return [self.root / name for name in select(self.library(), paths, tags, names)]

    def entries(self, files: Iterable[File]) -> Iterator[Document]:
        """The documents of those files that can be loaded."""
        return entries(self.library(), self._names(files))

    def requirements(self, plans: Iterable[Plan] | None = None) -> list[Requirement]:
        """Each with the scenarios that cite it. Given all the plans, no scenario is read again."""
        return requirements(self.library(), plans)

    def reviews(self, files: Iterable[File], faults: list[Fault]) -> Iterator[Review]:
        """Those that can be read. `faults` gets the reasons for the rest, and the project's own."""
        library = self.library()
        faults += library.faults
        return reviews(library, self._names(files), faults)

    def run_keys(self, files: Iterable[File], processes: int = 1) -> dict[str, str]:
        """The key that a run of each would have now, to tell whether a result still stands."""
        from vibetest.project.run_keys import run_keys

        return run_keys(self.library(), self._names(files), self.state / "keys.json", processes)

    def check(self, files: Iterable[File], processes: int = 1) -> list[Fault]:
        """Every error, warning and note of these files and of what they use."""
        from vibetest.project.checking import check

        return check(self.library(), self._names(files), processes)

    def plans(self, files: Iterable[File], draft: bool, processes: int = 1) -> list[Plan]:
        """Raises unless every one can run."""
        return plans(self.library(), self._names(files), draft, processes)

    def _names(self, files: Iterable[File]) -> list[str]:
        return [self.folder.name_of(file) for file in files]

    def plan_line(self, text: str) -> tuple[PlannedStep, ...]:
        """One loose line with its flows written out. It may hold blanks and unknown names."""
        library = self.library()
        expansion = Expansion(library, open_ended=True)
        expansion.add([Text(text, Place(column=1))], Phase.STEPS)
        steps = tuple(step.for_row({}) for step in expansion.steps)
        faults = [
            *rules.step_faults(expansion.steps, library, ()),
            *rules.row_faults(steps, library),
        ]
        if expansion.faults or faults:
            raise InvalidInput(*expansion.faults, *faults)
        return steps

    def load(self, file: File) -> Document:
        """Raises if editing it as a `Document` would lose anything."""
        written = self.library().read(self.folder.name_of(file))
        if written.faults:
            raise InvalidInput(*written.faults)
        return written.document

    def review(self, document: Document) -> Review:
        """Plan and check a document as it stands, however unfinished."""
        name = document.file or free_name(self.folder, document)
        written = Written.read(name, document.rendered(), document.flow)
        edited = structs.replace(written.document, original=document.original)
        return Review(structs.replace(written, document=edited), self.library())

    def changed_on_disk(self, document: Document) -> bool:
        try:
            return on_disk(self.folder, document.file) != document.original
        except InvalidInput:
            return True

    def save(
        self,
        work: Document | Review,
        typed: Collection[Answer] = (),
        *,
        observed: Iterable[str] = (),
        reason: str = "",
        quarantine: date | None = None,
        sealer: Sealer | None = None,
    ) -> Document:
        """Seal and write. `typed` are the review's answers that a person typed by hand.

        Given a review, this seals just what that saw, whatever has changed in other files since.
        """
        review = work if isinstance(work, Review) else self.review(work)
        document = review.document
        seal = new_seal(review, sealer or person(self.root), typed, observed, reason, quarantine)
        saved = self._write(document, document.file, with_seal(review, seal))
        self.work.remember(review.covered)
        return saved

    def seal_as_demo(self) -> None:
        """Seal every flow and scenario in the demo's own name."""
        reason = "The demo copied its answers from the requirements; no person typed them."
        for file in (*self.flow_files(), *self.scenario_files()):
            if not (review := self.review(self.load(file))).facts:
                self.save(review, review.hidden, reason=reason, sealer=DEMO)

    def write(self, document: Document) -> Document:
        """Write without sealing, as any editor would."""
        name = document.file or free_name(self.folder, document)
        return self._write(document, name, document.rendered())

    def _write(self, document: Document, name: str, data: bytes) -> Document:
        exchange(self.folder, Swap(name, document.original, data))
        return Written.read(name, data, document.flow).document

    def delete(self, file: File) -> bytes:
        """Gives what the file held, for `restore`."""
        name = self.folder.name_of(file)
        data = on_disk(self.folder, name)
        exchange(self.folder, Swap(name, data, None))
        return data or b""

    def restore(self, file: File, data: bytes) -> None:
        exchange(self.folder, Swap(self.folder.name_of(file), None, data))

    def dropped_since(self, ref: str) -> list[str]:
        """What has been dropped or weakened since a commit, with no person's sealed say-so."""
        from vibetest.project.dropped import unexcused

        return [loss.what for loss in unexcused(Project(self.root, ref).library(), ref)]
