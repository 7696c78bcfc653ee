"""How long the robot has driven at each velocity, from the commands really sent and their answers.

A command takes effect at some moment between its sending and its answer, so each length is a least and a most.
"""

import math
from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta, Struct

from hardware.commands import Drive, Stand

MAX_LEG_S = 3600  # far over any step, so that only a sleeping computer or a forged log can reach it


class Leg(Struct, frozen=True, array_like=True, gc=False):
    mm_s: Annotated[int, Meta(ge=-1000, le=1000)]
    deg_s: Annotated[int, Meta(ge=-360, le=360)]
    least_s: Annotated[float, Meta(ge=0, le=MAX_LEG_S)]
    most_s: Annotated[float, Meta(ge=0, le=MAX_LEG_S)]


class Reading(Struct, frozen=True, gc=False):
    t: float
    driven: tuple[Leg, ...]  # since the last reading, in order
    to_come: tuple[Leg, ...]  # what the commands already sent may still bring


@dataclass
class _Motion:
    """One velocity, from its first command until the robot has surely left it."""

    mm_s: int
    deg_s: int
    may_until: float = -math.inf
    sure_until: float = -math.inf
    unanswered: dict[int, float] = field(default_factory=dict)  # until when each command would keep it going
    replaced_by: set[int] = field(default_factory=set)
    least_s: float = 0.0
    most_s: float = 0.0
    unproven_s: float = 0.0  # counted as sure, though the robot has not answered since
    disproven_s: float = 0.0


class Meter:
    def __init__(self) -> None:
        self.overrun_s = 0.0  # how long the robot goes on by itself after a command that has no end
        self._motions: list[_Motion] = []
        self._counted_to = 0.0

    def sent(self, number: int, command: Drive | Stand, now: float, sure_until: float, may_until: float) -> None:
        """If the robot accepts a Drive and hears nothing more, it stops between those two times."""
        self._count(now)
        velocity = command.velocity
        current = self._motions[-1] if self._motions and not self._motions[-1].replaced_by else None
        if current and (current.mm_s, current.deg_s) != velocity:
            current.sure_until, current.unanswered, current = now, {}, None
        for motion in self._motions:
            if motion is not current:
                motion.replaced_by.add(number)
        if any(velocity):
            if current is None:
                self._motions.append(current := _Motion(*velocity))
            current.unanswered[number] = sure_until
            current.sure_until = min(current.sure_until, sure_until)
            current.may_until = max(current.may_until, may_until)

    def accepted(self, number: int, sent_at: float, now: float) -> None:
        self._count(now)
        for motion in self._motions:
            motion.unproven_s = min(motion.unproven_s, max(min(now, motion.sure_until) - sent_at, 0.0))
            if number in motion.replaced_by:
                motion.may_until = min(motion.may_until, now)
            elif number in motion.unanswered:
                motion.sure_until = min(motion.unanswered.values())
                del motion.unanswered[number]

    def doubt(self, now: float) -> None:
        """The robot may have stopped by itself, at any moment since its last answer."""
        self._count(now)
        for motion in self._motions:
            motion.disproven_s += motion.unproven_s
            motion.sure_until, motion.unanswered, motion.unproven_s = -math.inf, {}, 0.0

    def lose(self, now: float) -> None:
        """No more answers will come, so the robot may have stopped already, or may use up all that it was sent."""
        self.doubt(now)
        for motion in self._motions:
            motion.most_s += self._left_s(motion, now)
            motion.may_until = now

    def read(self, now: float) -> Reading | None:
        """None if there has been no motion since the last reading."""
        self._count(now)
        driven, to_come = [], []
        for motion in self._motions:
            mm_s, deg_s = motion.mm_s, motion.deg_s
            if motion.most_s:
                driven.append(Leg(mm_s, deg_s, _rounded(motion.least_s), _rounded(motion.most_s)))
            if motion.disproven_s:  # not having driven is the same as having driven back again
                driven.append(Leg(-mm_s, -deg_s, 0.0, _rounded(motion.disproven_s)))
            if left_s := self._left_s(motion, now):
                to_come.append(Leg(mm_s, deg_s, 0.0, _rounded(left_s)))
            motion.least_s = motion.most_s = motion.disproven_s = 0.0
        self._motions = [motion for motion in self._motions if motion.may_until > now or motion.unproven_s]
        return Reading(round(now, 4), tuple(driven), tuple(to_come)) if driven else None

    def _left_s(self, motion: _Motion, now: float) -> float:
        return self.overrun_s if motion.may_until == math.inf else max(motion.may_until - now, 0.0)

    def _count(self, now: float) -> None:
        since, self._counted_to = self._counted_to, now
        for motion in self._motions:
            sure_s = max(min(now, motion.sure_until) - since, 0.0)
            motion.least_s += sure_s
            motion.unproven_s += sure_s
            motion.most_s += max(min(now, motion.may_until) - since, 0.0)


def _rounded(seconds: float) -> float:
    return round(min(seconds, MAX_LEG_S), 4)
