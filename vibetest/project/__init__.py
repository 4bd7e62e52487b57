"""Settings, scenario files, requirements, answer keys and seals."""

from vibetest.project.answers import Answer
from vibetest.project.authority import Sealer, person
from vibetest.project.changes import Change, changes
from vibetest.project.document import Document, Spot
from vibetest.project.project import Project
from vibetest.project.requirements import Requirement
from vibetest.project.review import Review
from vibetest.project.saving import Conflict
from vibetest.project.sealing import answered, editable
from vibetest.project.sharing import EVERY_CORE
from vibetest.project.state import Unfinished

__all__ = [
    "EVERY_CORE",
    "Answer",
    "Change",
    "Conflict",
    "Document",
    "Project",
    "Requirement",
    "Review",
    "Sealer",
    "Spot",
    "Unfinished",
    "answered",
    "changes",
    "editable",
    "person",
]
