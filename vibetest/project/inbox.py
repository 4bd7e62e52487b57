"""What agents leave under `.vibetest/inbox/` for a person: proposals, and things to do by hand.

Each is one small file, so any number of agents and TUIs can share the folder. Any program can
write there, so a proposal is vetted again as it is read.
"""

import time
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from vibetest.model.faults import Fault, InvalidInput
from vibetest.model.files import write_whole
from vibetest.project.project import Project
from vibetest.project.proposals import Draft, Repair, blanked, check_repair

__all__ = ["Answer", "Draft", "Inbox", "Question", "Repair"]

LARGEST_BYTES = 100_000
MOST_PROPOSALS = 200
QUESTION_SECONDS = 3600
_WATCHED_SECONDS = 10
P = TypeVar("P", Draft, Repair)


class Question(msgspec.Struct, frozen=True):
    id: str
    agent: str
    instructions: tuple[str, ...]
    expires: float


class Answer(msgspec.Struct, frozen=True):
    done: bool
    note: str = ""


class Inbox:
    def __init__(self, project: Project) -> None:
        self._project = project
        # Not `project.state`, so that merely looking creates nothing.
        self._folder = project.folder.state / "inbox" / "v1"

    def propose(self, proposal: P) -> P:
        """Returns it as stored, with its id and its blanks. Raises `InvalidInput`."""
        if len(msgspec.json.encode(proposal)) > LARGEST_BYTES // 2:
            raise InvalidInput(Fault("the proposal is too long", advice="Split it up."))
        if len(self._files("proposal")) >= MOST_PROPOSALS:
            advice = "Ask the person to go through them in the TUI."
            raise InvalidInput(Fault(f"{MOST_PROPOSALS} proposals already wait", advice=advice))
        vetted = replace(self._vetted(proposal), id=_new_id())
        self._write(vetted.id, "proposal", vetted)
        return vetted

    def proposals(self) -> list[Draft | Repair]:
        """Those that wait, oldest first."""
        waiting: list[Draft | Repair] = []
        for file in self._files("proposal"):
            if proposal := _read(file, Draft | Repair):
                with suppress(InvalidInput):
                    waiting.append(replace(self._vetted(proposal), id=file.stem))
        return waiting

    def dismiss(self, id: str) -> None:
        """Drop a proposal that was accepted or rejected, or a question that is over."""
        for kind in ("proposal", "question", "answer"):
            self._file(id, kind).unlink(missing_ok=True)

    def ask(self, agent: str, instructions: tuple[str, ...]) -> Question:
        question = Question(_new_id(), agent, instructions, time.time() + QUESTION_SECONDS)
        if not instructions or len(msgspec.json.encode(question)) > LARGEST_BYTES:
            raise InvalidInput(Fault("give the person a short list of exact steps"))
        self._write(question.id, "question", question)
        return question

    def questions(self) -> list[Question]:
        """Those with no answer yet, oldest first. Calling this tells agents that a TUI is open."""
        with suppress(OSError):
            (self._folder / "watched").touch()
        asked = (self.question(file.stem) for file in self._files("question"))
        return [one for one in asked if one and not self.answer_to(one.id)]

    def question(self, id: str) -> Question | None:
        question: Question | None = _read(self._file(id, "question"), Question)
        return replace(question, id=id) if question and question.expires > time.time() else None

    def answer(self, id: str, done: bool, note: str = "") -> None:
        self._write(id, "answer", Answer(done, note))

    def answer_to(self, id: str) -> Answer | None:
        answer: Answer | None = _read(self._file(id, "answer"), Answer)
        return answer

    @property
    def watched(self) -> bool:
        """A TUI has looked for questions in the last few seconds."""
        try:
            return time.time() - (self._folder / "watched").stat().st_mtime < _WATCHED_SECONDS
        except OSError:
            return False

    def names(self) -> list[str]:
        """Cheap to poll: read `proposals` again only when this changes."""
        return [file.name for file in self._files("proposal")]

    def _vetted(self, proposal: P) -> P:
        flows = self._project.flows
        if isinstance(proposal, Draft):
            return replace(proposal, steps=blanked(proposal.steps, flows, self._project.plan_line))
        check_repair(proposal, flows)
        return proposal

    def _file(self, id: str, kind: str) -> Path:
        if not id.replace("-", "").isalnum():
            raise InvalidInput(Fault(f"{id!r} is not the id of a proposal or a question"))
        return self._folder / f"{id}.{kind}"

    def _files(self, kind: str) -> list[Path]:
        files = self._folder.glob(f"*.{kind}")
        return sorted(file for file in files if file.stem.replace("-", "").isalnum())

    def _write(self, id: str, kind: str, value: object) -> None:
        self._project.work.made()
        write_whole(self._file(id, kind), msgspec.json.encode(value))


def _new_id() -> str:
    return f"{time.time_ns() // 1000:x}-{uuid.uuid4().hex[:4]}"


def _read(file: Path, kind: Any) -> Any:
    """None for a file that is gone, too large or not of this kind."""
    with suppress(OSError, msgspec.DecodeError, UnicodeDecodeError):
        if file.is_file() and file.stat().st_size <= LARGEST_BYTES:
            return msgspec.json.decode(file.read_bytes(), type=kind)
    return None
