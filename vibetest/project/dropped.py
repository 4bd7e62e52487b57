"""What a project has dropped or weakened since a commit, and a person's sealed say-so for it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from vibetest.model.faults import Place, refusal
from vibetest.model.folder import DROPPED, Folder
from vibetest.model.platforms import Platform
from vibetest.model.settings import Settings
from vibetest.project import covering, limits, rules
from vibetest.project.authority import Sealer
from vibetest.project.document import seal_fields
from vibetest.project.expansion import flattened, origins
from vibetest.project.git import Commit
from vibetest.project.library import Library
from vibetest.project.review import Review, reviews
from vibetest.project.saving import Swap, exchange, on_disk
from vibetest.project.seals import Covered, Seal, digest, mark
from vibetest.project.settings_file import load_settings
from vibetest.project.signing import SIGNERS_FILE
from vibetest.project.splice import splice
from vibetest.project.yaml_file import YamlFile

_HEADING = b"# What people have agreed to drop. `vibetest seal --dropped REF` writes this file.\n"


class Loss(Struct, frozen=True):
    what: str
    was: str = ""
    """A digest of what was lost, so that a say-so excuses that and nothing later."""

    @property
    def line(self) -> str:
        return f"{self.what} ({mark([self.what, self.was])})"


def unexcused(now: Library, ref: str) -> list[Loss]:
    commit = Commit(now.folder.root, ref)
    then = Library(commit, load_settings(commit))
    tables = commit.listing(".", (".csv", ".tsv"))
    commit.preload([*commit.scenarios(), *commit.flows(), *tables])
    losses = [
        *_of_scenarios(then, now),
        *(Loss(what) for what in _of_settings(then.settings, now.settings)),
        *_of_signers(commit, now.folder),
    ]
    # A say-so that the base already held was given for an earlier change.
    excused = _say_sos(now) - _say_sos(then)
    lines = {line for _, line in excused}
    return [loss for loss in losses if loss.line not in lines]


def excuse(library: Library, losses: Sequence[Loss], reason: str, sealer: Sealer) -> None:
    if not reason.strip():
        raise refusal("dropping needs a reason", Place(DROPPED), "Say why it is no longer needed.")
    lines = tuple(loss.line for loss in losses)
    seal = Seal.make(Covered(lines), sealer, library.signers, reason=reason)
    old, key = on_disk(library.folder, DROPPED), seal.digest[:12]
    new = splice(DROPPED, old or _HEADING, {key: {"dropped": lines, "seal": seal.fields()}}, [key])
    exchange(library.folder, Swap(DROPPED, old, new))


def _say_sos(library: Library) -> set[tuple[str, str]]:
    """Each line that a sound seal covers, with that seal's digest."""
    if not library.folder.exists(DROPPED):
        return set()
    file = YamlFile(DROPPED, library.folder.read(DROPPED, limits.YAML_BYTES))
    found = set()
    for _, _, node in file.entries(file.root):
        entry = file.mapping(node, ("dropped", "seal"))
        lines = tuple(one.text for one in file.texts(entry.get("dropped")))
        seal = Seal.read(seal_fields(file, entry.get("seal")))
        if seal.covers(Covered(lines)) and seal.genuine(library.signers):
            found |= {(seal.digest, line) for line in lines}
    return found


def _by_content(library: Library) -> list[tuple[str, Review]]:
    """Each scenario, with a digest of its steps and examples."""
    return [
        (digest([covering.steps(review.document), review.examples.covered()]), review)
        for review in reviews(library, library.folder.scenarios(), [])
    ]


def _of_scenarios(then: Library, now: Library) -> Iterator[Loss]:
    """A scenario lives on with the same content, or else in the same file or under its name."""
    before, after = _by_content(then), _by_content(now)
    known, same = dict(before), dict(after)
    # A copy of another scenario is no successor, whatever it is called.
    edited = [review for content, review in after if content not in known]
    by_file = {review.document.file: review for review in edited}
    taken = {review.document.file for _, review in before}
    by_name = {one.document.name: one for one in edited if one.document.file not in taken}
    means_the_same = (then.file, then.flows) == (now.file, now.flows)
    for content, old in before:
        if means_the_same and content in same:
            continue
        file, name = old.document.file, old.document.name
        new = same.get(content) or by_file.get(file) or by_name.pop(name, None)
        for what in _weakenings(old, new) if new else [f'the scenario "{name}" is gone']:
            yield Loss(f"{file}: {what}", content)


def _weakenings(old: Review, new: Review) -> Iterator[str]:
    shared: list[Platform | None] = [
        one for one in old.library.platforms if one in new.library.platforms
    ]
    for platform in shared or [None]:
        before, after = _checks(old, platform), _checks(new, platform)
        if after < before:
            yield f"its checks{f' on {platform}' if platform else ''} fell from {before} to {after}"
    for text in sorted(_waived(new).intersection(old.library.settings.never) - _waived(old)):
        yield f'it now waives "{text}"'
    inputs = sorted(_inputs(old) & _inputs(new))
    left = Counter(_row_inputs(new, inputs))
    for label, row in zip(old.key.labels, _row_inputs(old, inputs), strict=False):
        left[row] -= 1
        if left[row] < 0:
            yield f'the row "{label}" is gone'


def _checks(review: Review, platform: Platform | None) -> int:
    own = rules.own_checks(review.expansion.steps)
    return sum(not platform or check.runs_on(platform) for check in own)


def _waived(review: Review) -> set[str]:
    never = review.library.settings.never
    return set(never) - set(never).intersection(
        *(rules.still_forbidden(steps, never) for _, steps in review.rows)
    )


def _inputs(review: Review) -> set[str]:
    used = {one.name for one in origins(flattened(review.expansion.steps))}
    return used.intersection(review.examples.table.columns) - review.key.columns


def _row_inputs(review: Review, columns: Iterable[str]) -> list[tuple[str, ...]]:
    rows = map(review.examples.cells, review.examples.table.rows)
    return [tuple(cells[column] for column in columns) for cells in rows] or [()]


def _of_settings(then: Settings, now: Settings) -> Iterator[str]:
    for name in then.gate.devices or then.devices:
        if name not in (now.gate.devices or now.devices):
            yield f"the gate no longer requires the device {name}"
        elif name in then.devices and then.devices[name].platform != now.devices[name].platform:
            yield f"the device {name} is now {now.devices[name].platform}"
    if then.devices:
        yield from (
            f"the gate now accepts any {one}"
            for one in now.gate.accept
            if one not in then.gate.accept
        )
    yield from (f'"{text}" is no longer forbidden' for text in then.never if text not in now.never)
    was, budget = then.gate.accessibility_budget, now.gate.accessibility_budget
    if was is not None and (budget is None or budget > was):
        yield f"the accessibility budget went from {was} to {'none' if budget is None else budget}"
    if then.build.marker and not now.build.marker:
        yield "the build marker is gone"
    if then.build.debuggable and not now.build.debuggable:
        yield "the build need no longer be debuggable"
    if then.devices and now.quiet < then.quiet:
        yield f"quiet fell from {then.quiet:g} s to {now.quiet:g} s"


def _of_signers(then: Folder, now: Folder) -> Iterator[Loss]:
    before, after = (on_disk(folder, SIGNERS_FILE) for folder in (then, now))
    if before is not None and before.split() != (words := (after or b"").split()):
        yield Loss(f"{SIGNERS_FILE} has changed", digest([word.hex() for word in words]))
