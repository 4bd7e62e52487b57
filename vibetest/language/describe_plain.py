"""The lines of steps that name nothing on the screen."""

from vibetest.language.tokens import quote
from vibetest.model import steps as s

_FIXED: dict[s.Step, str] = {
    s.Launch(): "Open the app",
    s.Close(): "Close the app",
    s.Restart(): "Restart the app",
    s.Background(): "Send the app to the background",
    s.Foreground(): "Return to the app",
    s.KillInBackground(): "Kill the app in the background",
    s.ResetData(): "Reset the app's data",
    s.Back(): "Go back",
    s.Home(): "Press the home button",
    s.Rotate(): "Rotate the device",
    s.Network(True): "Turn on the network",
    s.Network(False): "Turn off the network",
    s.DarkMode(True): "Switch the device to dark mode",
    s.DarkMode(False): "Switch the device to light mode",
    s.AnswerDialog(True): "Accept the system dialog",
    s.AnswerDialog(False): "Dismiss the system dialog",
    s.HideKeyboard(): "Hide the keyboard",
    s.PullToRefresh(): "Pull to refresh",
    s.Screenshot(): "Take a screenshot",
    s.Clear(): "Clear the text",
}


def plain_line(step: s.Step) -> str | None:
    if step in _FIXED:
        return _FIXED[step]
    match step:
        case s.Launch(arguments):
            pairs = " and ".join(quote(f"{name}={value}") for name, value in arguments)
            return f"Open the app with {pairs}"
        case s.Background(seconds):
            return f"Send the app to the background for {seconds} seconds"
        case s.OpenLink(url):
            return f"Open the URL {quote(url)}"
        case s.SwitchApp(app):
            return f"Switch to the app {quote(app)}"
        case s.Rotate(orientation):
            return f"Rotate to {orientation}"
        case s.Location(latitude, longitude):
            return f"Set the location to {latitude}, {longitude}"
        case s.Permission(name, allow):
            return f"{'Grant' if allow else 'Deny'} the {quote(name)} permission"
        case s.PressKey(key):
            return f"Press the {key} key"
    return None
