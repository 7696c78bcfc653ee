"""What a robot can be told to do, whichever driver carries it."""

from typing import ClassVar

from msgspec import Struct

# What is left of the wire's 512-byte and 64-byte lines after the sequence number, verb and checksum.
MAX_SAY_BYTES = 490
MAX_GESTURE_BYTES = 40


class RobotError(Exception):
    """The robot cannot be reached or trusted. The message is fit to show an operator."""


class Drive(Struct, frozen=True):
    """Move, positive toward the participant. The link renews the robot's lease for `seconds` at most."""

    verb: ClassVar[str] = "DRIVE"
    mm_s: int
    deg_s: int
    seconds: float


class Stand(Struct, frozen=True):
    """Stop wheels, speech and gestures."""

    verb: ClassVar[str] = "STOP"


class Say(Struct, frozen=True):
    verb: ClassVar[str] = "SAY"
    text: str


class Do(Struct, frozen=True):
    """A named gesture, reward or demonstration move."""

    verb: ClassVar[str] = "DO"
    name: str


class Ping(Struct, frozen=True):
    verb: ClassVar[str] = "PING"


Command = Drive | Stand | Say | Do | Ping


def check_verbs(robot: str, supported: frozenset[str], needed: frozenset[str]) -> None:
    if missing := ", ".join(sorted(needed - supported - {Stand.verb, Ping.verb})):
        raise RobotError(
            f"The robot {robot} does not support {missing}, which this protocol uses. "
            "Choose another robot, or take those commands out of the protocol."
        )
