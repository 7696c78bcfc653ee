"""The travel limits. Each holds for the worst place that the robot could be in."""

import math
from functools import reduce
from typing import NamedTuple

from console.tasks.chase.protocol import Action, ChaseProtocol
from console.tasks.chase.reckoning import Whereabouts, after_leg, pieces
from console.tasks.chase.track import Track

SLACK_M = 0.01  # a limit this near counts as reached


class Room(NamedTuple):
    seconds: float  # for which the action can run, up to a whole step
    toward: bool  # whether that can bring the robot nearer the child
    blocked: str = ""  # why the action is unavailable, if it is


class Limits:
    def __init__(self, protocol: ChaseProtocol) -> None:
        self._limits, self._step_s = protocol.track, protocol.step_s
        self._fastest_m_s = protocol.fastest_mm_s / 1000

    def room(self, track: Track, action: Action) -> Room:
        if not action.mm_s:  # standing, or turning on the spot
            return Room(self._step_s, False)
        # The last motion goes on until the robot hears of this one.
        other = (leg for leg in track.to_come if (leg.mm_s, leg.deg_s) != (action.mm_s, action.deg_s))
        at = reduce(after_leg, other, track.at)
        seconds, toward, margins = 0.0, False, self._margins(track, at)
        for piece_s, reached in pieces(at, action.mm_s, action.deg_s, self._step_s, sure=True):
            toward = toward or reached.along[1] > at.along[1]
            at, before, margins = reached, margins, self._margins(track, reached)
            met = [
                (max(was, 0.0) / (was - now), limit)
                for limit, (was, now) in enumerate(zip(before, margins, strict=True))
                if now < min(was, 0.0)
            ]
            if met:
                share, limit = min(met)
                seconds += share * piece_s
                too_short = seconds * abs(action.mm_s) / 1000 < SLACK_M
                return Room(seconds, toward, self._reasons(track)[limit] if too_short else "")
            seconds += piece_s
        return Room(self._step_s, toward)

    def at_end(self, track: Track) -> bool:
        return min(self._margins(track, track.at)[2:]) <= SLACK_M

    def approach_m(self, track: Track) -> float:
        """How much nearer the child the robot may come. Negative if it must first back away."""
        return min(self._margins(track, track.at)[:2])

    def _margins(self, track: Track, at: Whereabouts) -> tuple[float, ...]:
        """Metres left before the line, the forward limit, the track's end and its two sides."""
        reserve = (track.overrun_s or 0.0) * self._fastest_m_s  # what the robot would drive if the console died there
        length = self._limits.length_m - reserve
        return (
            math.inf if at.past_line is None else -at.past_line - reserve,
            self._limits.forward_m - at.ahead - reserve,
            length + at.along[0],
            length + at.aside[0],
            length - at.aside[1],
        )

    def _reasons(self, track: Track) -> tuple[str, ...]:
        return (
            track.line_because.format(self._limits.back_off_m),
            f"the robot may come only {self._limits.forward_m:g} m ahead of its furthest point back",
            "the robot is at the end of the track",
            *["the robot is at the side of the track"] * 2,
        )
