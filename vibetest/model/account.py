"""Who is at this computer."""

import getpass


def account_name() -> str:
    try:
        return getpass.getuser()
    except (ImportError, KeyError, OSError):  # A container's user may have no name.
        return "unknown"
