"""What is true at any moment of a session: a pure fold of its events."""

from collections.abc import Callable
from operator import attrgetter
from pathlib import Path
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from console import events as ev
from console.header import Header
from console.intents import Mode
from console.series import Series

S = TypeVar("S")
GOAL = "goal reached"  # no id has a space, so no code can be taken for it
BY_SEQ: Callable[[object], float] = attrgetter("seq")
BY_TIME: Callable[[object], float] = attrgetter("t")


class Code(Struct, frozen=True, gc=False):
    seq: int
    t: float
    value: str | None  # as corrected; None once retracted
    live: str  # as first keyed


class Session(Struct, Generic[S], frozen=True):
    """The frame that every task shares. `task` is the task's own part."""

    header: Header
    task: S
    mode: Mode
    seq: int = 0
    t: float = 0.0
    started: float | None = None
    armed: bool = False
    hold: ev.Held | None = None
    note_opened: float | None = None
    asked_to_end: bool = False
    ended: ev.Ended | None = None
    uttering: ev.Uttered | None = None
    link: ev.Linked | ev.Unlinked | None = None
    setback: ev.Ignored | ev.Refused | ev.TimedOut | ev.SubscriberFailed | None = None
    reminder: ev.Reminded | None = None
    resumed: ev.Resumed | None = None
    failed_subscribers: tuple[str, ...] = ()
    syncs: int = 0
    codes: Series[Code] = Series()
    observations: Series[Code] = Series()
    goals: Series[Code] = Series()  # a goal is marked by key too, and so can be retracted
    proposals: Series[ev.Proposed] = Series()
    feed: Series[ev.Event] = Series()  # the events worth an operator's glance
    marks: Series[ev.Event] = Series()  # those worth a mark on the timeline

    @property
    def may_act(self) -> bool:
        return self.armed and self.note_opened is None

    @property
    def robot(self) -> str:
        return self.resumed.robot if self.resumed else self.header.robot

    @property
    def keyed(self) -> tuple[Series[Code], ...]:
        """All that a correction can go to."""
        return self.codes, self.observations, self.goals

    def code(self, seq: int) -> Code | None:
        """The response or observation that the event `seq` coded."""
        for codes in self.keyed:
            if (index := index_of(codes, seq)) is not None:
                return codes[index]
        return None


def index_of(codes: Series[Code], seq: int) -> int | None:
    rank = codes.rank(seq, BY_SEQ)
    return rank - 1 if rank and codes[rank - 1].seq == seq else None


_QUIET = frozenset({ev.Proposed, ev.Acknowledged, ev.Finished, ev.NoteOpened, ev.Moved})
_MARKED = frozenset({ev.Held, ev.Noted, ev.Synced, ev.Observed, ev.Uttered, ev.Damaged, ev.Resumed})


def fold_frame(session: Session[S], event: ev.Event) -> Session[S]:
    """The shared frame after one more event. Task.fold adds the task's own part."""
    kind = type(event)
    change = _CHANGES.get(kind)
    return replace(
        change(session, event) if change else session,
        seq=event.seq,
        t=max(session.t, event.t),
        feed=session.feed if kind in _QUIET else session.feed.add(event),
        marks=session.marks.add(event) if kind in _MARKED else session.marks,
    )


def _with_code(codes: Series[Code], event: ev.Coded | ev.Observed) -> Series[Code]:
    t = max(event.t, codes.last.t) if codes.last else event.t  # keeps them sorted by time as well as by number
    return codes.add(Code(event.seq, t, event.code, event.code))


def _with_goal(session: Session[S], event: ev.TrialEnded) -> Session[S]:
    goal = Code(event.seq, event.t, GOAL, GOAL)
    return replace(session, goals=session.goals.add(goal)) if event.outcome == "goal" else session


def _correct(session: Session[S], event: ev.Corrected) -> Session[S]:
    codes, observations, goals = (_corrected(each, event) for each in session.keyed)
    return replace(session, codes=codes, observations=observations, goals=goals)


def _corrected(codes: Series[Code], event: ev.Corrected) -> Series[Code]:
    index = index_of(codes, event.target)
    return codes if index is None else codes.put(index, replace(codes[index], value=event.code))


def _uttered(session: Session[S], event: ev.Finished | ev.Refused) -> Session[S]:
    return replace(session, uttering=None) if session.uttering and session.uttering.seq == event.target else session


def _armed(session: Session[S], event: ev.Armed) -> Session[S]:
    started = event.t if session.started is None else session.started
    return replace(session, armed=True, hold=None, started=started, asked_to_end=False)


def _resumed(session: Session[S], event: ev.Resumed) -> Session[S]:
    started = None if session.started is None else session.started + event.gap  # the gap brings no reminder nearer
    return replace(
        session, resumed=event, started=started, note_opened=None, link=None, asked_to_end=False, failed_subscribers=()
    )


_CHANGES: dict[type[ev.Event], Callable[[Session[Any], Any], Session[Any]]] = {
    ev.Armed: _armed,
    ev.EndAsked: lambda s, e: replace(s, asked_to_end=e.stands),
    ev.SubscriberFailed: lambda s, e: replace(s, setback=e, failed_subscribers=(*s.failed_subscribers, e.name)),
    ev.Held: lambda s, e: replace(s, armed=False, hold=e, uttering=None),
    ev.Ended: lambda s, e: replace(s, armed=False, ended=e, note_opened=None),
    ev.ModeSet: lambda s, e: replace(s, mode=e.mode),
    ev.Coded: lambda s, e: replace(s, codes=_with_code(s.codes, e)),
    ev.Observed: lambda s, e: replace(s, observations=_with_code(s.observations, e)),
    ev.Corrected: _correct,
    ev.TrialEnded: _with_goal,
    ev.Ignored: lambda s, e: replace(s, setback=e),
    ev.TimedOut: lambda s, e: replace(s, setback=e),
    ev.Refused: lambda s, e: replace(_uttered(s, e), setback=e),
    ev.Finished: _uttered,
    ev.Uttered: lambda s, e: replace(s, uttering=e, note_opened=s.note_opened if e.entry else None),
    ev.Synced: lambda s, e: replace(s, syncs=e.number),
    ev.NoteOpened: lambda s, e: replace(s, note_opened=e.t, uttering=None),
    ev.Noted: lambda s, e: replace(s, note_opened=None),
    ev.Proposed: lambda s, e: replace(s, proposals=s.proposals.add(e)),
    ev.Linked: lambda s, e: replace(s, link=e),
    ev.Unlinked: lambda s, e: replace(s, link=e),
    ev.Resumed: _resumed,
    ev.Reminded: lambda s, e: replace(s, reminder=e),
}


class Snapshot(Struct, frozen=True, eq=False):
    """All that a screen draws. Its events are in the log, unless `unsaved` says why not."""

    session: Session[Any]
    belief: Any
    unsaved: str = ""
    rescued: Path | None = None  # while they are unsaved, a copy that has them all
    closed: bool = False  # the session is over, and all of it is on the disk
