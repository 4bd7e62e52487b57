def describe(step: object) -> str:
    return repr(step)
