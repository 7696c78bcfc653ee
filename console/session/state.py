"""What is true at one moment of a session."""

from collections.abc import Callable
from operator import attrgetter
from typing import Generic, TypeVar

from msgspec import Struct

from console.basics.series import Series
from console.session import events as ev
from console.session.header import Header
from console.session.intents import Mode

S = TypeVar("S")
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
    milestones: Series[Code] = Series()  # such as a goal: marked by key too, and so can be retracted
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
        return self.codes, self.observations, self.milestones

    def code(self, seq: int) -> Code | None:
        """The response, observation or milestone that the event `seq` marked."""
        for codes in self.keyed:
            if (index := index_of(codes, seq)) is not None:
                return codes[index]
        return None

    def is_milestone(self, seq: int) -> bool:
        return index_of(self.milestones, seq) is not None


def index_of(codes: Series[Code], seq: int) -> int | None:
    rank = codes.rank(seq, BY_SEQ)
    return rank - 1 if rank and codes[rank - 1].seq == seq else None
