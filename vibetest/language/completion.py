"""What could be typed next."""

from collections.abc import Sequence

from msgspec import Struct


class Completion(Struct, frozen=True):
    text: str
    start: int
    """Accepting it replaces `prefix[start:]` with `text`."""
    kind: str
    """`phrase`, `flow` or `name`."""


def complete(prefix: str, flows: Sequence[str] = (), names: Sequence[str] = ()) -> list[Completion]:
    """Ways to go on from `prefix`, the line up to the cursor. Never an expected value."""
    return [
        Completion(flow, 0, "flow") for flow in flows if flow.lower().startswith(prefix.lower())
    ]
