"""Teaching's part of a session."""

from typing import Literal

from msgspec import Struct, field

from console import events as ev
from console.learners.teaching import Outcomes
from console.series import Series
from console.session import Session


class Tally(Struct, frozen=True, gc=False):
    """How far a phase has come."""

    placed: int = 0  # blocks moved on from, over all its rounds
    retrying: bool = False
    last_block: int = -1
    mistakes: int = 0
    missed: int = 0  # blocks missed at the first try
    missed_in_first_round: int = 0


class Ledger(Struct, frozen=True, gc=False):
    """What the placements add up to. Each keeps its own, so a correction works forward from there."""

    tallies: tuple[Tally, ...]
    lessons: Series[int]
    last: int = 0  # the sequence number of the last placement that stands
    mistake: bool = False  # whether that was one


class Given(Struct, frozen=True, gc=False):
    event: ev.Reinforced
    seq: int
    t: float
    stretch: int
    status: Literal["playing", "finished", "refused", "cut short"]


class Placement(Struct, frozen=True, gc=False):
    """One for each code, in step with Session.codes."""

    seq: int
    t: float
    phase: int
    stretch: int
    given: int  # how many reinforcers had been given
    block: int  # as the participant was asked for it, which no later correction changes
    uttered: int  # the sequence number of the wizard's last utterance
    # The rest follows from the codes.
    ledger: Ledger
    response: str | None = None  # None once retracted
    follows: Given | None = None
    flaw: str = ""


class Teaching(Struct, frozen=True):
    opening: Ledger
    ledger: Ledger
    outcomes: Outcomes
    uses: tuple[int, ...]
    phase: int = 0
    # Changes with the phase, and at a gap in the record. A reinforcer's outcome lies in its own stretch or nowhere.
    stretch: int = 0
    scripted: int = 0  # lines of the phase's script that are done with
    begun: frozenset[int] = frozenset()  # the phases that have had a placement
    playing: tuple[ev.Demonstrated | ev.Reinforced | ev.Uttered, ...] = ()
    placements: Series[Placement] = Series()
    given: Series[Given] = Series()
    phases: Series[ev.PhaseEntered] = Series()
    uttered: int = 0
    due: Literal["now", "on approval", ""] = ""  # whether a mistake awaits its reinforcer
    waiting: ev.Waiting | None = None
    proposal: ev.Proposed | None = None
    picked: str = ""  # the wizard's replacement for the coming reinforcer
    overrides: int = 0
    answers: dict[str, str] = field(default_factory=dict)  # in the order given; empty for a skipped question


TeachingSession = Session[Teaching]
