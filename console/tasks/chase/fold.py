"""Folds events into the chase."""

from msgspec.structs import replace

from console.session import events as ev
from console.session.state import index_of
from console.tasks.chase import track as account
from console.tasks.chase.child import with_gap
from console.tasks.chase.events import MarkedTooClose, Repositioning, StepEnded, StepStarted, TrialEnded, TrialStarted
from console.tasks.chase.protocol import ChaseProtocol
from console.tasks.chase.state import Chase, ChaseSession
from console.tasks.chase.steps import Steps
from console.tasks.chase.track import Restart
from console.tasks.chase.trials import Trials


class ChaseFold:
    def __init__(self, protocol: ChaseProtocol, steps: Steps, trials: Trials) -> None:
        self._protocol, self._steps, self._trials = protocol, steps, trials

    def evolve(self, session: ChaseSession, event: ev.Event) -> Chase:
        chase, codes, steps, trials = session.task, session.codes, self._steps, self._trials
        match event:
            case ev.Proposed():
                return replace(chase, proposal=event)
            case StepStarted():
                return steps.start(session, event)
            case ev.Acknowledged():
                return steps.acknowledge(session, event)
            case ev.Metered():
                return trials.move(session, event)
            case StepEnded():
                return steps.end(replace(chase, track=trials.step_over(chase, event.t)), codes, event.t, event.cause)
            case ev.Coded():
                return steps.recode(chase, codes, len(codes) - 1)
            case ev.Corrected() if session.is_milestone(event.target):
                return trials.retract(session, event)
            case ev.Corrected():
                return steps.recode(chase, codes, index_of(codes, event.target))
            case ev.Waiting():
                return replace(chase, waiting=event)
            case ev.Held() | ev.NoteOpened():
                return _broken_off(session, event.t)
            case TrialStarted():
                return trials.start(session, event)
            case TrialEnded():
                return trials.end(session, event)
            case MarkedTooClose():
                return trials.mark_too_close(session, event)
            case Repositioning():
                return replace(chase, track=replace(chase.track, restart=Restart(event.seq)))
            case ev.Linked():
                return replace(chase, track=replace(chase.track, overrun_s=event.overrun_s))
            case ev.Damaged():
                track = trials.after_a_gap(chase, self._protocol.step_s)
                return replace(_broken_off(session, event.t), running=None, track=track)
            case ev.Resumed():
                track = trials.after_a_gap(chase, account.UNLOGGED_S)
                return replace(steps.end(chase, codes, round(event.t - event.gap, 4), "fault"), track=track)
        return chase


def _broken_off(session: ChaseSession, t: float) -> Chase:
    chase = replace(session.task, at_rest=True, proposal=None, waiting=None)
    return with_gap(chase, t) if session.started is not None or session.codes else chase
