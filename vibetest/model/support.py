"""What a platform can't do, so that `check` can say so before any run."""

from vibetest.model import steps
from vibetest.model.platforms import Platform
from vibetest.model.steps import Key, Step


def unsupported(step: Step, platform: Platform) -> str | None:
    """Why the platform can't do the step, or None if it can."""
    match platform, step:
        case Platform.IOS, steps.Network():
            return "iOS gives tests no way to turn the network on or off"
        case Platform.WEB, steps.SwitchApp():
            return "a browser has no other app to switch to"
        case Platform.WEB, steps.PressKey(key=Key.VOLUME_UP | Key.VOLUME_DOWN):
            return "a browser has no volume keys"
    return None
