"""Why a reading of a line is given up."""


class Misfit(Exception):
    """This rule isn't the one that was meant. There is nothing to tell the writer."""


class Unclear(Misfit):
    """What to tell the writer, should no other reading fit."""

    def __init__(self, message: str, position: int, advice: str, fix: str | None = None) -> None:
        super().__init__(message)
        self.message, self.position, self.advice, self.fix = message, position, advice, fix


class Ambiguous(Unclear):
    """Two things could be meant, so no other reading is tried."""
