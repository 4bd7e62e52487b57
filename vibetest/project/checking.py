"""Checking files, shared among processes when there are enough to repay starting them."""

from pathlib import Path
from typing import TYPE_CHECKING

from vibetest.model.faults import Fault
from vibetest.project.cautions import Cautions

if TYPE_CHECKING:
    from vibetest.project.project import File, Project

SMALLEST_SHARE = 250


def check(project: "Project", files: "list[File]", processes: int) -> list[Fault]:
    count = min(processes, len(files) // SMALLEST_SHARE)
    if count < 2:
        faults, cautions = _check_share(project, files)
    else:
        from concurrent.futures import ProcessPoolExecutor

        with ProcessPoolExecutor(count - 1) as pool:
            shares = (files[first::count] for first in range(1, count))
            others = [pool.submit(_check_apart, project.root, share) for share in shares]
            faults, cautions = _check_share(project, files[::count])
            for more, noted in (other.result() for other in others):
                faults += more
                cautions.add(noted)
    return faults + cautions.untried_thresholds(project.library())


def _check_apart(root: Path, files: "list[File]") -> tuple[list[Fault], Cautions]:
    from vibetest.project.project import Project

    return _check_share(Project(root), files)


def _check_share(project: "Project", files: "list[File]") -> tuple[list[Fault], Cautions]:
    faults: list[Fault] = []
    cautions = Cautions()
    for review in project.reviews(files, faults):
        faults += [*review.lacks, *cautions.of(review), *(() if review.lacks else review.unsealed)]
    return faults, cautions
