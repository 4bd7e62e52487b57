"""Text for people to read."""

MASK = "•••"
"""What stands in the place of a secret."""
_CONTROLS = [*range(0x09), *range(0x0B, 0x20), *range(0x7F, 0xA0)]
_DIRECTION_OVERRIDES = [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_ESCAPES = {code: repr(chr(code))[1:-1] for code in _CONTROLS + _DIRECTION_OVERRIDES}


def printable(text: str) -> str:
    """Spell out what a terminal would obey, keeping line breaks and tabs."""
    return text.translate(_ESCAPES)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
