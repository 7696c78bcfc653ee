"""What a robot can be told to do, whichever driver carries it."""

from typing import ClassVar

from msgspec import Struct

# What is left of the wire's 512-byte and 64-byte lines after the sequence number, verb and checksum.
MAX_SAY_BYTES = 490
MAX_GESTURE_BYTES = 40


class RobotError(Exception):
    """The robot cannot be reached or trusted. The message is fit to show an operator."""


class Drive(Struct, frozen=True):
    """Move for `seconds`, positive ahead and to the left. The link renews it, each time with the seconds left."""

    verb: ClassVar[str] = "DRIVE"
    mm_s: int
    deg_s: int
    seconds: float
    toward: bool = False  # whether it can bring the robot nearer the participant, whichever way the robot faces

    @property
    def velocity(self) -> tuple[int, int]:
        return self.mm_s, self.deg_s


class Stand(Struct, frozen=True):
    """Stop wheels, speech and gestures."""

    verb: ClassVar[str] = "STOP"
    velocity: ClassVar[tuple[int, int]] = (0, 0)


class Halt(Stand, frozen=True):
    """The stop that latches. A driver with nothing more to do about it treats it as Stand."""


class Say(Struct, frozen=True):
    verb: ClassVar[str] = "SAY"
    text: str


class Do(Struct, frozen=True):
    """A named gesture, reward or demonstration move."""

    verb: ClassVar[str] = "DO"
    name: str


class Ping(Struct, frozen=True):
    verb: ClassVar[str] = "PING"


class Wake(Ping, frozen=True):
    """The operator has lifted the latch, so motors may now be switched on. To most drivers it is a Ping."""


Command = Drive | Stand | Say | Do | Ping
