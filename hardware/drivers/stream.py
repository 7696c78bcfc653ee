"""Bytes to and from a robot, whatever they mean."""

from typing import Protocol

from hardware.commands import RobotError
from hardware.drivers.driver import broken


class Stream(Protocol):
    """A broken stream raises OSError."""

    def write(self, data: bytes) -> int:
        """Never blocks. Returns how many bytes were taken."""

    def read(self) -> bytes:
        """Waits POLL_S at most, and returns nothing if nothing came."""

    def close(self) -> None: ...


def write_to(stream: Stream, data: bytes) -> None:
    """All of it now, or raise: nothing is kept to be sent later."""
    try:
        taken = stream.write(data)
    except OSError as error:
        raise broken(error) from error
    if taken < len(data):
        raise RobotError("The robot stopped reading its commands.")


def read_from(stream: Stream) -> bytes:
    try:
        return stream.read()
    except OSError as error:
        raise broken(error) from error
