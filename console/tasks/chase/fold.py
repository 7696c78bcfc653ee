"""Folds events into the chase: steps, trials, the track and the learner's counts."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from console import events as ev
from console.learners.mdp import Mdp
from console.protocols.chase import UNSEEN, ChaseProtocol
from console.series import Series
from console.session import BY_SEQ, BY_TIME, Code, index_of
from console.tasks.chase import track as account
from console.tasks.chase.state import Chase, ChaseSession, Counts, Step
from console.tasks.chase.track import Restart, Track
from hardware.meter import Leg

_CUT_SHORT: dict[str | None, str] = {
    "stop": "cut short by a stop",
    "pause": "cut short by a pause",
    "fault": "cut short by a fault",
    "note": "cut short by a note",
    "too close": "cut short as too close",
    "end": "cut short by the end",
}
_ROUNDING_S = 1e-4


class ChaseFold:
    def __init__(self, protocol: ChaseProtocol, mdp: Mdp) -> None:
        self._protocol, self._mdp = protocol, mdp
        self._actions = {action.id: action for action in protocol.actions}
        self._progress = {response.id for response in protocol.responses if response.progress}
        self._resting, self._first_response = (item.id for item in protocol.states()[protocol.start])
        self._changes: dict[type[ev.Event], Callable[[ChaseSession, Any], Chase]] = {
            ev.StepStarted: self._start_step,
            ev.StepEnded: lambda s, e: self._end_step(s.task, s.codes, e.t, e.cause),
            ev.Acknowledged: self._acknowledge,
            ev.Coded: lambda s, _: self._recode(s.task, s.codes, len(s.codes) - 1),
            ev.Corrected: self._correct,
            ev.Proposed: lambda s, e: replace(s.task, proposal=e),
            ev.Waiting: lambda s, e: replace(s.task, waiting=e),
            ev.Held: self._break_off,
            ev.NoteOpened: self._break_off,
            ev.Damaged: self._lose_step,
            ev.Resumed: self._resume,
            ev.TrialStarted: self._start_trial,
            ev.TrialEnded: self._end_trial,
            ev.MarkedTooClose: self._mark_too_close,
            ev.Moved: self._move,
            ev.Linked: lambda s, e: replace(s.task, track=replace(s.task.track, overrun_s=e.overrun_s)),
            ev.Repositioning: lambda s, _: replace(s.task, track=replace(s.task.track, restart=Restart())),
        }

    def evolve(self, session: ChaseSession, event: ev.Event) -> Chase:
        change = self._changes.get(type(event))
        return change(session, event) if change else session.task

    def track_at(self, chase: Chase, t: float) -> Track:
        """The account as it will be if the running step goes as planned until `t`. No live limit rests on this."""
        return account.changed(chase.track, *self._unread(chase, t, sure=True))

    def _unread(self, chase: Chase, t: float, sure: bool) -> list[Leg]:
        """The running step's motion from the meter's last reading until `t`."""
        if not (step := chase.running):
            return []
        action = self._actions[step.began.action]
        seconds = min(min(t, step.until) - max(step.t, chase.track.read_at), self._protocol.step_s)
        return [Leg(action.mm_s, action.deg_s, seconds if sure else 0.0, seconds)] if seconds > 0 else []

    def child_at(self, chase: Chase, codes: Series[Code], t: float, uncoded: str | None = None) -> str | None:
        """The child's state at `t`: the last code, unless the operator has lost sight of the child since."""
        rank = codes.rank(t, BY_TIME)
        since, value = (codes[rank - 1].t, codes[rank - 1].value) if rank else (0.0, uncoded)
        gaps = chase.gaps.rank(t - _ROUNDING_S / 2, float)
        return None if value == UNSEEN or (gaps and chase.gaps[gaps - 1] >= since) else value

    def next_state(self, session: ChaseSession) -> tuple[int, bool]:
        """Where the next step will begin and whether that is known. If not, the child is taken as last seen."""
        chase, codes = session.task, session.codes
        last = chase.steps.last
        action = self._resting if chase.at_rest or last is None else last.began.action
        if child := self.child_at(chase, codes, session.t + _ROUNDING_S, self._uncoded(len(chase.steps))):
            return self._mdp.arrival(action, child), True
        seen = (value for i in reversed(range(len(codes))) if (value := codes[i].value) and value != UNSEEN)
        return self._mdp.arrival(action, next(seen, self._first_response)), False

    def with_lesson(self, counts: Counts, state: int, action: str, response: str, weight: int = 1) -> Counts:
        row = list(counts[state])
        row[self._mdp.actions[action] * len(self._mdp.responses) + self._mdp.responses[response]] += weight
        return (*counts[:state], tuple(row), *counts[state + 1 :])

    def _uncoded(self, index: int) -> str | None:
        """The starting state counts as known. In timed pace that holds for the first step only."""
        return self._first_response if index == 0 or self._protocol.pace == "key" else None

    def _start_step(self, session: ChaseSession, event: ev.StepStarted) -> Chase:
        chase = session.task
        trial = chase.trial.trial if chase.trial else len(chase.trials) + 1
        step = Step(event, event.seq, event.t, event.until, trial, chase.at_rest)
        return replace(
            chase,
            running=replace(step, state=self._state_of(chase, session.codes, step, len(chase.steps))),
            at_rest=False,
            proposal=None,
            waiting=None,
            overrides=chase.overrides + (event.chosen_by == "wizard"),
        )

    def _end_step(self, chase: Chase, codes: Series[Code], t: float, cause: ev.StepCause) -> Chase:
        if chase.running is None:  # its start was on a damaged line
            return chase
        step = self._judge(chase, codes, replace(chase.running, end=t, cause=cause), len(chase.steps))
        track = self.track_at(chase, t) if chase.track.overrun_s is None else chase.track
        chase = replace(chase, steps=chase.steps.add(step), running=None, waiting=None, track=track)
        if chase.trial is None:  # the pair is about to be repositioned
            chase = _with_gap(chase, t)
        return self._tally(chase, step, 1)

    def _acknowledge(self, session: ChaseSession, event: ev.Acknowledged) -> Chase:
        chase = session.task
        if chase.running and chase.running.seq == event.target:
            return replace(chase, running=replace(chase.running, acknowledged=True))
        index = chase.steps.rank(event.target, BY_SEQ) - 1
        if index < 0 or (step := chase.steps[index]).seq != event.target:
            return chase
        chase = replace(chase, steps=chase.steps.put(index, replace(step, acknowledged=True)))
        return self._rejudge(chase, session.codes, index, len(chase.steps))

    def _recode(self, chase: Chase, codes: Series[Code], index: int | None) -> Chase:
        """Judge again the steps that the code at `index` bears on: those from it to the next code."""
        if index is None:
            return chase
        t, last = codes[index].t, chase.steps.last
        if chase.proposal:
            chase = replace(chase, proposal=None)
        first = stop = len(chase.steps)
        if last and last.end is not None and t <= last.end:
            first = max(0, chase.steps.rank(t - _ROUNDING_S, BY_TIME) - 1)
            stop = chase.steps.rank(codes[index + 1].t, BY_TIME) if index + 1 < len(codes) else stop
        elif not chase.running or t > chase.running.t:
            return chase
        return self._rejudge(chase, codes, first, stop)

    def _rejudge(self, chase: Chase, codes: Series[Code], first: int, stop: int) -> Chase:
        for index in range(first, stop):
            old = chase.steps[index]
            if (new := self._judge(chase, codes, old, index)) != old:
                chase = self._tally(self._tally(chase, old, -1), new, 1)
                chase = replace(chase, steps=chase.steps.put(index, new), proposal=None)
        if step := chase.running:
            chase = replace(chase, running=replace(step, state=self._state_of(chase, codes, step, len(chase.steps))))
        return chase

    def _state_of(self, chase: Chase, codes: Series[Code], step: Step, index: int) -> int | None:
        action = self._resting
        if index and not step.from_rest:
            if not (before := chase.steps[index - 1]).acknowledged:
                return None
            action = before.began.action
        child = self.child_at(chase, codes, step.t, self._uncoded(index))
        return self._mdp.arrival(action, child) if child else None

    def _judge(self, chase: Chase, codes: Series[Code], step: Step, index: int) -> Step:
        assert step.end is not None
        step_s, ran = self._protocol.step_s, step.end - step.t
        state = self._state_of(chase, codes, step, index)
        timed = self._protocol.pace == "timed"
        response = self.child_at(chase, codes, step.end) if timed or step.cause == "code" else None
        moved = min(ran, step.until - step.t)
        if step.cause in _CUT_SHORT:
            flaw = _CUT_SHORT[step.cause]
        elif (timed or moved < ran) and moved < step_s / 2 - _ROUNDING_S:
            flaw = "under half of it ran"
        elif response is None:
            flaw = "response unknown"
        elif state is None:
            flaw = "starting state unknown"
        elif ran > 2 * step_s:
            flaw = "coded too late"
        else:
            flaw = "" if step.acknowledged else "the robot never acknowledged it"
        return replace(step, state=state, response=response, flaw=flaw)

    def _tally(self, chase: Chase, step: Step, weight: int) -> Chase:
        if step.response is None:
            return chase
        counts = chase.counts
        if not step.flaw and step.state is not None:
            counts = self.with_lesson(counts, step.state, step.began.action, step.response, weight)
        progressed = chase.progressed + weight * (step.response in self._progress)
        return replace(chase, counts=counts, seen=chase.seen + weight, progressed=progressed)

    def _break_off(self, session: ChaseSession, event: ev.Event) -> Chase:
        chase = replace(session.task, at_rest=True, proposal=None, waiting=None)
        return _with_gap(chase, event.t) if session.started is not None or session.codes else chase

    def _lose_step(self, session: ChaseSession, event: ev.Event) -> Chase:
        track = self._after_a_gap(session.task, self._protocol.step_s)
        return replace(self._break_off(session, event), running=None, track=track)

    def _resume(self, session: ChaseSession, event: ev.Resumed) -> Chase:
        chase = self._end_step(session.task, session.codes, round(event.t - event.gap, 4), "fault")
        return replace(chase, track=self._after_a_gap(session.task, account.UNLOGGED_S))

    def _after_a_gap(self, chase: Chase, seconds: float) -> Track:
        """Nobody knows how much of its last step the robot drove, nor what it was told after that."""
        track = account.changed(chase.track, *self._unread(chase, math.inf, sure=False))
        return account.after_a_gap(track, self._protocol, seconds + (track.overrun_s or 0.0), chase.trial is not None)

    def _move(self, session: ChaseSession, event: ev.Moved) -> Chase:
        track = account.changed(session.task.track, *event.driven)
        return replace(session.task, track=replace(track, read_at=event.t, to_come=event.to_come))

    def _correct(self, session: ChaseSession, event: ev.Corrected) -> Chase:
        chase = session.task
        if index_of(session.goals, event.target) is None:
            return self._recode(chase, session.codes, index_of(session.codes, event.target))
        index = chase.trials.rank(event.target, BY_SEQ) - 1
        if index < 0 or (goal := chase.trials[index]).seq != event.target:  # it has been retracted already
            return chase
        without = next(
            (end for end in chase.track_ends if end.trial == goal.trial), replace(goal, outcome="unfinished")
        )
        track = account.reconsidered(chase.track, partial(_slipped, session))
        return replace(chase, trials=chase.trials.put(index, without), track=track, proposal=None)

    def _start_trial(self, session: ChaseSession, event: ev.TrialStarted) -> Chase:
        track = account.restarted(session.task.track, partial(_slipped, session))
        return replace(session.task, trial=event, track=track, proposal=None)

    def _end_trial(self, session: ChaseSession, event: ev.TrialEnded) -> Chase:
        chase = session.task
        if (last := chase.trials.last) and last.trial == event.trial:  # the child arrived after the robot
            return replace(chase, trials=chase.trials.put(-1, event), track_ends=chase.track_ends.add(last))
        step = chase.running  # in key pace it still awaits its code, but its motion is over
        running = replace(step, until=min(step.until, event.t)) if step else None
        track = replace(chase.track, restart=Restart(event.seq if event.outcome == "goal" else 0))
        return replace(chase, trial=None, trials=chase.trials.add(event), running=running, track=track)

    def _mark_too_close(self, session: ChaseSession, event: ev.MarkedTooClose) -> Chase:
        """The line goes behind where the robot was at the key's press, which is a little before it was heard."""
        chase = session.task
        since_the_press_m = max(chase.track.read_at - event.t, 0.0) * self._protocol.fastest_mm_s / 1000
        behind_m = self._protocol.track.back_off_m + since_the_press_m
        track = account.line_drawn(chase.track, behind_m, account.TOO_CLOSE, chase.trial is not None)
        return replace(chase, track=track, proposal=None)


def _slipped(session: ChaseSession, goal: int) -> bool:
    code = session.code(goal)
    return code is not None and code.value is None


def _with_gap(chase: Chase, t: float) -> Chase:
    return replace(chase, gaps=chase.gaps.add(max(t, chase.gaps.last or 0.0)))
