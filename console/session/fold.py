"""Folds events into the part of a session that every task shares."""

from typing import TypeVar

from msgspec.structs import replace

from console.basics.series import Series
from console.session import events as ev
from console.session.state import Code, Session, index_of

S = TypeVar("S")
_QUIET = frozenset({ev.Proposed, ev.Acknowledged, ev.Finished, ev.NoteOpened, ev.Metered})  # kept out of the feed
_MARKED = frozenset({ev.Held, ev.Noted, ev.Synced, ev.Observed, ev.Uttered, ev.Damaged, ev.Resumed})


def fold_shared(session: Session[S], event: ev.Event) -> Session[S]:
    """The session after one more event. Task.fold adds the task's own part."""
    kind = type(event)
    return replace(
        _after(session, event),
        seq=event.seq,
        t=max(session.t, event.t),
        feed=session.feed if kind in _QUIET else session.feed.add(event),
        marks=session.marks.add(event) if kind in _MARKED else session.marks,
    )


def _after(session: Session[S], event: ev.Event) -> Session[S]:
    match event:
        case ev.Acted() | ev.Acknowledged() | ev.Metered():  # the commonest, so they are passed over first
            return session
        case ev.Proposed():
            return replace(session, proposals=session.proposals.add(event))
        case ev.Coded():
            return replace(session, codes=_with_code(session.codes, event))
        case ev.Observed():
            return replace(session, observations=_with_code(session.observations, event))
        case ev.Milestone() if reached := event.reached:
            return replace(session, milestones=session.milestones.add(Code(event.seq, event.t, reached, reached)))
        case ev.Corrected():
            codes, observations, milestones = (_corrected(each, event) for each in session.keyed)
            return replace(session, codes=codes, observations=observations, milestones=milestones)
        case ev.Armed():
            started = event.t if session.started is None else session.started
            return replace(session, armed=True, hold=None, started=started, asked_to_end=False)
        case ev.Held():
            return replace(session, armed=False, hold=event, uttering=None)
        case ev.EndAsked():
            return replace(session, asked_to_end=event.stands)
        case ev.Ended():
            return replace(session, armed=False, ended=event, note_opened=None)
        case ev.Resumed():
            return _resumed(session, event)
        case ev.ModeSet():
            return replace(session, mode=event.mode)
        case ev.Ignored() | ev.TimedOut():
            return replace(session, setback=event)
        case ev.SubscriberFailed():
            return replace(session, setback=event, failed_subscribers=(*session.failed_subscribers, event.name))
        case ev.Uttered():
            typed = not event.entry
            return replace(session, uttering=event, note_opened=None if typed else session.note_opened)
        case ev.Finished():
            return _done_uttering(session, event.target)
        case ev.Refused():
            return replace(_done_uttering(session, event.target), setback=event)
        case ev.Synced():
            return replace(session, syncs=event.number)
        case ev.NoteOpened():
            return replace(session, note_opened=event.t, uttering=None)
        case ev.Noted():
            return replace(session, note_opened=None)
        case ev.Linked() | ev.Unlinked():
            return replace(session, link=event)
        case ev.Reminded():
            return replace(session, reminder=event)
    return session


def _with_code(codes: Series[Code], event: ev.Coded | ev.Observed) -> Series[Code]:
    t = max(event.t, codes.last.t) if codes.last else event.t  # keeps them sorted by time as well as by number
    return codes.add(Code(event.seq, t, event.code, event.code))


def _corrected(codes: Series[Code], event: ev.Corrected) -> Series[Code]:
    index = index_of(codes, event.target)
    return codes if index is None else codes.put(index, replace(codes[index], value=event.code))


def _done_uttering(session: Session[S], target: int) -> Session[S]:
    return replace(session, uttering=None) if session.uttering and session.uttering.seq == target else session


def _resumed(session: Session[S], event: ev.Resumed) -> Session[S]:
    started = None if session.started is None else session.started + event.gap  # the gap brings no reminder nearer
    return replace(
        session, resumed=event, started=started, note_opened=None, link=None, asked_to_end=False, failed_subscribers=()
    )
