"""What the link needs from a driver."""

from collections.abc import Callable, Mapping
from threading import Event
from typing import Literal, Protocol

from msgspec import Struct

from hardware import wire
from hardware.commands import Command, Drive, Ping, RobotError, Stand

POLL_S = 0.02
LEASE_S = wire.LEASE_MS / 1000


class Reply(Struct, frozen=True):
    """`ok`, `refused` and `done` answer the command `number`; `event` is the robot's own news."""

    kind: Literal["ok", "refused", "done", "event"]
    number: int = 0
    text: str = ""


class Failsafe(Struct, frozen=True):
    """Who ends a motion if the console dies, and how, in a sentence. With nobody, the link refuses to drive."""

    by: Literal["robot", "person"] | None
    words: str
    overrun_s: float = LEASE_S  # how long one Drive can outlast its `seconds`; 0 if the robot itself ends it on time


class Driver(Protocol):
    """One open connection. Every method reports a broken one by raising RobotError.

    Calls of `send` never overlap, but one may come from any thread while `receive` is under way.
    """

    name: str
    verbs: frozenset[str]
    failsafe: Failsafe
    withheld: Mapping[str, str] = {}  # for a verb that the user could make available, how

    def send(self, command: Command) -> int:
        """Send now or raise, and return the command's number. Never blocks: a stop key waits on this call."""

    def receive(self) -> list[Reply]:
        """Whatever has arrived, waiting POLL_S at most."""

    def close(self) -> None: ...


# Opens a driver, giving up early once the event is set.
Connect = Callable[[Event], Driver]


def check_fit(driver: Driver, needed: frozenset[str]) -> None:
    """Raise unless this robot can safely carry out these verbs."""
    if missing := sorted(needed - driver.verbs - {Stand.verb, Ping.verb}):
        advice = " ".join(driver.withheld[verb] for verb in missing if verb in driver.withheld)
        raise RobotError(
            f"The robot {driver.name} does not support {', '.join(missing)}, which this protocol uses. "
            + (advice or "Choose another robot, or take those commands out of the protocol.")
        )
    if Drive.verb in needed and driver.failsafe.by is None:
        raise RobotError(driver.failsafe.words)


def broken(cause: object) -> RobotError:
    return RobotError(
        f"The connection to the robot broke ({getattr(cause, 'strerror', None) or cause}). Check its cable and power."
    )


def unreachable(host: str, port: int, cause: object) -> RobotError:
    return RobotError(
        f"Cannot reach the robot at {host}:{port} ({getattr(cause, 'strerror', None) or cause}). "
        "Check the address, and that the robot is on."
    )
