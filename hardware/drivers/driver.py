"""What the link needs from a driver."""

from collections.abc import Callable
from threading import Event
from typing import Literal, Protocol

from msgspec import Struct

from hardware.commands import Command

POLL_S = 0.02


class Reply(Struct, frozen=True):
    """`ok`, `refused` and `done` answer the command `number`; `event` is the robot's own news."""

    kind: Literal["ok", "refused", "done", "event"]
    number: int = 0
    text: str = ""


class Driver(Protocol):
    """One open connection. Every method reports a broken one by raising RobotError."""

    name: str
    verbs: frozenset[str]

    def send(self, command: Command) -> int:
        """Send now or raise, and return the command's number. Never blocks: a stop key waits on this call."""

    def receive(self) -> list[Reply]:
        """Whatever has arrived, waiting POLL_S at most."""

    def close(self) -> None: ...


# Opens a driver, giving up early once the event is set.
Connect = Callable[[Event], Driver]
