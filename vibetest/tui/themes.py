"""The dark and the light theme."""

from textual.theme import Theme

DARK = Theme(
    name="vibetest-dark",
    primary="#5b9cf5",
    secondary="#3fb8b0",
    accent="#b58cf7",
    success="#4fc47f",
    warning="#f0b449",
    error="#f2606c",
    foreground="#dde1ea",
    background="#13151b",
    surface="#1c1f28",
    panel="#272b37",
)
LIGHT = Theme(
    name="vibetest-light",
    primary="#2166d6",
    secondary="#0e8f8a",
    accent="#8348e0",
    success="#189a4c",
    warning="#b86e00",
    error="#d92b3c",
    foreground="#161a23",
    background="#fcfcfd",
    surface="#f0f2f6",
    panel="#e1e5ed",
    dark=False,
)
