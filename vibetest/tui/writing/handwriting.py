"""Which characters of the steps a person typed, as against pasted, completed or loaded."""

from collections.abc import Iterable

from vibetest.model.placeholders import name_key

TYPED, OTHER = "t", "-"


def cell_key(column: str, value: str) -> str:
    """Stands for a cell of the examples. No step's line has a line break."""
    return f"{name_key(column)}\n{value}"


class Handwriting:
    """Keeps a mask for each line, looked up by the line's text.

    So undo, redo and moving a line need no bookkeeping, and an unknown line was not typed.
    """

    def __init__(self, masks: dict[str, str] | None = None) -> None:
        self._masks = dict(masks or {})

    def typed(self, line: str, start: int, end: int) -> bool:
        return OTHER not in self._mask(line)[start:end]

    def edited(self, first: str, start: int, last: str, end: int, text: str, typed: bool) -> None:
        """Note that `text` replaced all from `first[start]` to `last[end]`."""
        whole = first[:start] + text + last[end:]
        middle = (TYPED if typed else OTHER) * len(text)
        mask = self._mask(first)[:start] + middle + self._mask(last)[end:]
        offset = 0
        for line in whole.split("\n"):
            self._add(line, mask[offset : offset + len(line)])
            offset += len(line) + 1

    def vouch(self, lines: Iterable[str]) -> None:
        """Count these lines as typed, as those of a sealed scenario were."""
        self._masks.update((line, TYPED * len(line)) for line in lines)

    def masks(self, lines: Iterable[str]) -> dict[str, str]:
        """What must be kept to know the same of these lines, and of the cells, later."""
        wanted = set(lines)
        return {line: mask for line, mask in self._masks.items() if line in wanted or "\n" in line}

    def _mask(self, line: str) -> str:
        return self._masks.get(line) or OTHER * len(line)

    def _add(self, line: str, mask: str) -> None:
        if TYPED in mask:
            pairs = zip(mask, self._mask(line), strict=True)
            self._masks[line] = "".join(TYPED if TYPED in pair else OTHER for pair in pairs)
