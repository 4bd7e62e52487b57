"""Why a reading of a line is given up."""


class Misfit(Exception):
    """This rule isn't the one that was meant. There is nothing to tell the writer."""


class Unclear(Misfit):
    """What to tell the writer, should no other reading fit."""

    def __init__(self, message: str, position: int, advice: str) -> None:
        super().__init__(message)
        self.message, self.position, self.advice = message, position, advice


class Ambiguous(Unclear):
    """Two things could be meant, so no other reading is tried."""


class NotAStep(Unclear):
    """No rule fits the clause that starts here."""

    def __init__(self, position: int) -> None:
        super().__init__("", position, "")
