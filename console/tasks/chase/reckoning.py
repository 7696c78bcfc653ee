"""Dead reckoning on the floor. Each quantity is a range, so whatever is in doubt is carried along, not guessed.

A trial begins with the robot at the origin, facing the child.
"""

import math
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from hardware.meter import Leg

# A robot may clamp what it is told. These are the reference firmware's clamps, and anything over them is in doubt.
SURE_MM_S, SURE_DEG_S = 300, 90
# A curve is followed in pieces this small, which keeps each within 3 mm of a straight line.
PIECE_DEG, PIECE_MM = 10, 100

Range = tuple[float, float]


class Whereabouts(Struct, frozen=True, gc=False):
    along: Range = (0.0, 0.0)  # metres toward the child
    aside: Range = (0.0, 0.0)  # metres to the left
    heading: Range = (0.0, 0.0)  # radians to the left
    ahead: float = 0.0  # at most this far ahead of its furthest point back
    past_line: float | None = None  # after "too close": at most this far past the line that it must keep behind


def after_leg(start: Whereabouts, leg: Leg) -> Whereabouts:
    if not leg.deg_s:  # nearly every leg, so it is done in one go
        least, most = min(abs(leg.mm_s), SURE_MM_S) * leg.least_s / 1000, abs(leg.mm_s) * leg.most_s / 1000
        return _moved(start, (least, most) if leg.mm_s > 0 else (-most, -least), (0.0, 0.0))
    end = start
    for seconds, sure in ((leg.least_s, True), (leg.most_s - leg.least_s, False)):
        for _, reached in pieces(end, leg.mm_s, leg.deg_s, seconds, sure):
            end = reached
    return end


def pieces(at: Whereabouts, mm_s: int, deg_s: int, seconds: float, sure: bool) -> Iterator[tuple[float, Whereabouts]]:
    """The length of each piece of a motion, and where it leaves the robot. Unless `sure`, it may stop at any point."""
    if seconds <= 0:
        return
    count = math.ceil(seconds * max(abs(deg_s) / PIECE_DEG, abs(mm_s) / PIECE_MM)) if mm_s and deg_s else 1
    piece_s = seconds / count
    turn = _scaled(_rate(deg_s, SURE_DEG_S, sure), math.radians(piece_s))
    half_turn = math.radians(deg_s * piece_s) / 2
    chord_share = math.sin(half_turn) / half_turn if half_turn else 1.0
    distance = _scaled(_rate(mm_s, SURE_MM_S, sure), piece_s / 1000 * chord_share)
    for _ in range(count):
        at = _moved(at, distance, turn)
        yield piece_s, at


def _moved(at: Whereabouts, distance: Range, turn: Range) -> Whereabouts:
    """After a straight line along the chord of that turn."""
    (along, aside, heading), (least_turn, most_turn) = (at.along, at.aside, at.heading), turn
    cosines, sines = _components(heading[0] + least_turn / 2, heading[1] + most_turn / 2)
    (least_toward, most_toward), left = _product(distance, cosines), _product(distance, sines)
    return Whereabouts(
        (along[0] + least_toward, along[1] + most_toward),
        (aside[0] + left[0], aside[1] + left[1]),
        (heading[0] + least_turn, heading[1] + most_turn),
        max(at.ahead + most_toward, 0.0),
        None if at.past_line is None else at.past_line + most_toward,
    )


def with_line(at: Whereabouts, behind_m: float) -> Whereabouts:
    """Draws a line this far behind the robot. An earlier one that lies further back stands."""
    return replace(at, past_line=behind_m if at.past_line is None else max(at.past_line, behind_m))


def either(a: Whereabouts, b: Whereabouts) -> Whereabouts:
    """What is known if the robot is at one of the two."""
    lines = [line for line in (a.past_line, b.past_line) if line is not None]
    whole_turns = math.tau * round((sum(a.heading) - sum(b.heading)) / 2 / math.tau)
    return Whereabouts(
        _cover(*a.along, *b.along),
        _cover(*a.aside, *b.aside),
        _cover(*a.heading, b.heading[0] + whole_turns, b.heading[1] + whole_turns),
        max(a.ahead, b.ahead),
        max(lines, default=None),
    )


def _rate(told: int, clamp: int, sure: bool) -> Range:
    return _cover(told, max(-clamp, min(told, clamp)) if sure else 0)


@lru_cache(maxsize=16)
def _components(first: float, last: float) -> tuple[Range, Range]:
    """The cosines and the sines of a range of directions."""
    return _cosines(first, last), _cosines(first - math.pi / 2, last - math.pi / 2)


def _cosines(first: float, last: float) -> Range:
    low, high = _cover(math.cos(first), math.cos(last))
    if (math.pi - first) % math.tau <= last - first:
        low = -1.0
    if -first % math.tau <= last - first:
        high = 1.0
    return low, high


def _cover(*values: float) -> Range:
    return min(values), max(values)


def _scaled(a: Range, factor: float) -> Range:
    return a[0] * factor, a[1] * factor


def _product(a: Range, b: Range) -> Range:
    if b[0] == b[1] >= 0:  # the usual case: a heading that is known
        return a[0] * b[0], a[1] * b[0]
    corners = sorted([a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]])
    return corners[0], corners[3]
