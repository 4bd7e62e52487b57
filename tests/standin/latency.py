"""What calls cost on a phone. This is a model, from public reports and partly estimated."""

import time
from dataclasses import dataclass

# Milliseconds for each call, and for each node of the tree.
_COSTS = {
    "android": {
        "source": (150, 0),
        "untuned source": (300, 0),
        "find": (100, 0),
        "tap": (80, 0),
        "attribute": (40, 0),
        "text": (300, 0),
        "screenshot": (400, 0),
        "launch": (800, 0),
    },
    "ios": {
        "source": (150, 2),
        "source with visibility": (150, 10),
        "find": (130, 0.9),
        "tap": (900, 0),
        "attribute": (100, 0),
        "text": (1000, 0),
        "screenshot": (200, 0),
        "launch": (800, 0),
    },
}


@dataclass(frozen=True)
class Latency:
    name: str
    on_phone: bool
    round_trip: float = 0.0

    def seconds(self, platform: str, call: str, nodes: int = 0) -> float:
        fixed, each = _COSTS[platform][call]
        return (fixed + each * nodes) / 1000 if self.on_phone else 0.0

    def spend(self, platform: str, call: str, nodes: int = 0, at_least: float = 0.0) -> None:
        """`at_least` is the time that a gesture itself asks for."""
        if self.on_phone:
            time.sleep(max(self.seconds(platform, call, nodes), at_least))


NONE = Latency("none", on_phone=False)
CABLE = Latency("cable", on_phone=True)
CLOUD = Latency("cloud", on_phone=True, round_trip=0.15)
LATENCIES = {one.name: one for one in (NONE, CABLE, CLOUD)}
