from concurrent.futures import ThreadPoolExecutor

from vibetest.device.ports import free_ports


def test_sessions_that_start_together_never_get_the_same_port():
    """Among this many, the system alone repeats itself almost every time."""
    with ThreadPoolExecutor(8) as threads:
        ports = [port for pair in threads.map(free_ports, [2] * 400) for port in pair]
    assert len(set(ports)) == 800
