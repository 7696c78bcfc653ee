"""Dead reckoning along the track, and the travel limits that follow from it."""

import math

from console.protocols.chase import Action, TrackLimits
from console.tasks.chase.state import Track

SLACK_M = 0.005  # a limit this near counts as reached


def travelled(track: Track, mm_s: int, seconds: float) -> Track:
    position = track.position + mm_s * max(seconds, 0) / 1000
    cleared = track.clear_at is None or position <= track.clear_at + SLACK_M
    return Track(position, min(track.furthest_back, position), None if cleared else track.clear_at)


def at_end(track: Track, limits: TrackLimits) -> bool:
    return track.position <= SLACK_M - limits.length_m


def blocked(track: Track, limits: TrackLimits, action: Action) -> str:
    """Why the action is unavailable, or nothing. Only motion toward the child ever is."""
    if action.mm_s <= 0:
        return ""
    if track.clear_at is not None:
        return "too close, until the robot has backed away"
    if track.position - track.furthest_back >= limits.forward_m - SLACK_M:
        return f"the robot is {limits.forward_m:g} m ahead of its furthest point back"
    return ""


def room_s(track: Track, limits: TrackLimits, action: Action) -> float:
    """How long the action can run before it meets a limit."""
    if not action.mm_s:
        return math.inf
    limit = track.furthest_back + limits.forward_m if action.mm_s > 0 else -limits.length_m
    return max(0.0, (limit - track.position) * 1000 / action.mm_s)
