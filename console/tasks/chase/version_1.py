"""Upgrades a chase from log format 1, which did not record the actions that a proposal could not choose.

They are worked out as release 0.1.0 did: along one line, from the steps as planned. Nothing here guards a robot.
"""

from typing import Any

from msgspec import UNSET
from msgspec.structs import replace

from console.session import events as ev
from console.tasks.chase.events import MarkedTooClose, StepEnded, StepStarted, TrialEnded, TrialStarted
from console.tasks.chase.protocol import USUAL_MAX_MM_S, ChaseProtocol

_SLACK_M = 0.005


def with_speed_cap(settings: dict[str, Any]) -> dict[str, Any]:
    """There was no cap, so the protocol's own speeds stand."""
    speeds = (abs(action["mm_s"]) for action in settings["actions"])
    return settings | {"max_mm_s": max(USUAL_MAX_MM_S, *speeds)}


def with_limits(protocol: ChaseProtocol, events: list[ev.Event]) -> list[ev.Event]:
    track = _Track(protocol)
    upgraded: list[ev.Event] = []
    forward = tuple(action.id for action in protocol.actions if action.mm_s > 0)
    for event in events:
        if type(event) is ev.Proposed and event.unavailable is UNSET:
            event = replace(event, unavailable=forward if track.bars_forward() else ())
        elif type(event) not in (ev.Acknowledged, ev.Coded):  # the commonest that have no bearing
            track.follow(event)
        upgraded.append(event)
    return upgraded


class _Track:
    def __init__(self, protocol: ChaseProtocol) -> None:
        self._limits = protocol.track
        self._speeds = {action.id: action.mm_s / 1000 for action in protocol.actions}
        self._position = self._furthest_back = 0.0
        self._clear_at: float | None = None
        self._step: StepStarted | None = None
        self._last_trial: TrialEnded | None = None
        self._in_a_trial = self._too_close_between_trials = False

    def bars_forward(self) -> bool:
        return self._clear_at is not None or self._position - self._furthest_back >= self._limits.forward_m - _SLACK_M

    def follow(self, event: ev.Event) -> None:
        match event:
            case StepStarted():
                self._step = event
            case StepEnded() | ev.Damaged() | ev.Resumed() if self._step:
                self._position, self._step = self._position_at(event.t), None
                self._furthest_back = min(self._furthest_back, self._position)
                if self._clear_at is not None and self._position <= self._clear_at + _SLACK_M:
                    self._clear_at = None
            case MarkedTooClose():
                self._clear_at = self._position_at(event.t) - self._limits.back_off_m
                self._too_close_between_trials = not self._in_a_trial
            case TrialEnded():
                self._last_trial, self._in_a_trial = event, False
                self._step = self._step and replace(self._step, until=min(self._step.until, event.t))
            case ev.Corrected() if self._last_trial and event.target == self._last_trial.seq:
                self._last_trial = replace(self._last_trial, outcome="unfinished")
            case TrialStarted():
                if not (self._last_trial and self._last_trial.outcome == "unfinished"):
                    self._position = self._furthest_back = 0.0
                    self._clear_at = -self._limits.back_off_m if self._too_close_between_trials else None
                self._in_a_trial, self._too_close_between_trials = True, False

    def _position_at(self, t: float) -> float:
        step = self._step
        return self._position + (self._speeds[step.action] * max(min(t, step.until) - step.t, 0) if step else 0)
