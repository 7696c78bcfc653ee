"""Real parts to test against: an X server, a robot on a socket or pty, and the program as a process."""

import time
from pathlib import Path

DATA = Path(__file__).parents[1] / "data"


def eventually(condition, seconds=10.0):
    """The condition's first true value. The limit is generous, since it only bounds a failure."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return value
