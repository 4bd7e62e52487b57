"""Where our own servers listen."""

import socket
import threading
from collections import deque

LOOPBACK = "127.0.0.1"
_given: deque[int] = deque(maxlen=1000)
_giving = threading.Lock()


def free_ports(count: int) -> list[int]:
    """None that was given lately, which the system would offer again until it is in use.

    Two sessions that forwarded one port would both drive the same phone.
    """
    ports: list[int] = []
    with _giving:
        while len(ports) < count:
            with socket.create_server((LOOPBACK, 0)) as probe:
                port = probe.getsockname()[1]
            if port not in _given:
                _given.append(port)
                ports.append(port)
    return ports
