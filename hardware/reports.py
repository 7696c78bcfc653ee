"""What the link tells its owner. A ticket is the owner's own number for a batch of commands."""

from msgspec import Struct


class Linked(Struct, frozen=True):
    name: str
    verbs: frozenset[str]
    overrun_s: float = 0.0  # as in Failsafe


class Unlinked(Struct, frozen=True):
    reason: str


class Alarm(Struct, frozen=True):
    """The link stopped the robot of its own accord."""

    reason: str


class Acknowledged(Struct, frozen=True):
    """The robot accepted every command of the ticket."""

    ticket: int


class Finished(Struct, frozen=True):
    """The robot completed all the speech and gestures of the ticket."""

    ticket: int


class Refused(Struct, frozen=True):
    ticket: int
    reason: str


class Sensed(Struct, frozen=True):
    name: str


Report = Linked | Unlinked | Alarm | Acknowledged | Finished | Refused | Sensed
