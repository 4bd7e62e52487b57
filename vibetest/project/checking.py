"""Every error, warning and note of some files and of what they use."""

from vibetest.model.faults import Fault, in_order
from vibetest.project.cautions import cautions
from vibetest.project.library import Library
from vibetest.project.review import reviews
from vibetest.project.sharing import in_shares
from vibetest.project.thresholds import Thresholds


def check(library: Library, names: list[str], processes: int) -> list[Fault]:
    faults, thresholds = library.faults, Thresholds()
    for found, noted in in_shares(_check, library, names, processes):
        faults += found
        thresholds.add(noted)
    return in_order(faults + thresholds.untried(library))


def _check(library: Library, names: list[str]) -> tuple[list[Fault], Thresholds]:
    faults: list[Fault] = []
    thresholds = Thresholds()
    for review in reviews(library, names, faults):
        faults += [*review.lacks, *cautions(review), *(() if review.lacks else review.unsealed)]
        thresholds.note(review)
    return faults, thresholds
