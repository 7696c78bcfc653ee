"""Everything that can happen in a session. Each class is one kind of line in the log: see docs/log-format.md."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from console.intents import Mode, Purpose
from hardware.meter import Leg

Seconds = Annotated[float, Meta(ge=-60, le=1e10)]
Origin = Literal["operator", "learner", "robot", "clock", "console", "simulation"]
HoldCause = Literal["stop", "pause", "fault", "trial"]
StepCause = Literal["time", "code", "limit", "override", "trial", "stop", "pause", "fault", "note", "too close", "end"]
Chooser = Literal["learner", "wizard"]


class Event(Struct, frozen=True, kw_only=True, tag_field="type", gc=False):
    seq: Annotated[int, Meta(ge=0, le=2**40)] = 0
    t: Seconds  # when it happened; a key is stamped with its press, so `t` may step back a little between lines
    origin: Origin = "operator"

    @property
    def type(self) -> str:
        return str(self.__struct_config__.tag)


class Armed(Event, frozen=True, kw_only=True, tag="armed"):
    pass


class Held(Event, frozen=True, kw_only=True, tag="held"):
    """The robot is stopped and latched until the next Armed."""

    cause: HoldCause
    reason: str = ""


class Ended(Event, frozen=True, kw_only=True, tag="end"):
    reason: str


class EndAsked(Event, frozen=True, kw_only=True, tag="end_asked"):
    """The question stands until the robot is armed, or until this comes again with `stands` false."""

    stands: bool = True


class ModeSet(Event, frozen=True, kw_only=True, tag="mode"):
    mode: Mode


class Coded(Event, frozen=True, kw_only=True, tag="code"):
    code: str
    block: Annotated[int, Meta(ge=0)] | UnsetType = (
        UNSET  # teaching: the one on screen, over the phase's rounds, from 0
    )


class Observed(Event, frozen=True, kw_only=True, tag="observation"):
    code: str


class Corrected(Event, frozen=True, kw_only=True, tag="correction"):
    target: int
    code: str | None
    by: str = ""
    why: str = ""
    when: str = ""  # the wall clock, if it was made after the session


class Ignored(Event, frozen=True, kw_only=True, tag="ignored"):
    request: str
    reason: str


class Synced(Event, frozen=True, kw_only=True, tag="sync"):
    number: int
    wall_clock: str


class NoteOpened(Event, frozen=True, kw_only=True, tag="note_opened"):
    purpose: Purpose = "note"


class Noted(Event, frozen=True, kw_only=True, tag="note"):
    opened: Seconds
    text: str


class Proposed(Event, frozen=True, kw_only=True, tag="proposal"):
    """The learner's choice, and the values that it chose by."""

    origin: Origin = "learner"
    step: int
    action: str
    basis: Literal["best", "tie", "explore", "weighted", "uniform", "optimistic"]
    state: str = ""
    epsilon: float = 0.0
    values: tuple[float, ...]
    unavailable: tuple[str, ...] | UnsetType = UNSET  # the actions that limits barred, in a task that has limits


class Waiting(Event, frozen=True, kw_only=True, tag="waiting"):
    origin: Origin = "clock"
    on: Literal["approval", "wizard", "code"]


class Linked(Event, frozen=True, kw_only=True, tag="linked"):
    origin: Origin = "robot"
    name: str
    verbs: tuple[str, ...]
    overrun_s: Seconds | None = None  # how long a motion can outlast its command. None in a version 1 log


class Unlinked(Event, frozen=True, kw_only=True, tag="unlinked"):
    origin: Origin = "robot"
    reason: str


class Moved(Event, frozen=True, kw_only=True, tag="moved"):
    """A reading of the link's meter."""

    origin: Origin = "console"
    driven: tuple[Leg, ...]
    to_come: tuple[Leg, ...] = ()


class SubscriberFailed(Event, frozen=True, kw_only=True, tag="subscriber_failed"):
    origin: Origin = "console"
    name: str
    reason: str


class Acknowledged(Event, frozen=True, kw_only=True, tag="acknowledged"):
    origin: Origin = "robot"
    target: int


class Finished(Event, frozen=True, kw_only=True, tag="finished"):
    origin: Origin = "robot"
    target: int


class Refused(Event, frozen=True, kw_only=True, tag="refused"):
    origin: Origin = "robot"
    target: int
    reason: str


class Sensed(Event, frozen=True, kw_only=True, tag="sensed"):
    origin: Origin = "robot"
    name: str


class TimedOut(Event, frozen=True, kw_only=True, tag="timed_out"):
    origin: Origin = "clock"
    target: int


class Resumed(Event, frozen=True, kw_only=True, tag="resumed"):
    """The session goes on after a crash. Nothing is known of the `gap` seconds before this."""

    gap: Seconds
    robot: str
    program: str


class Performance(Event, frozen=True, kw_only=True):
    """The robot is told to speak, gesture or both."""

    say: str
    do: str

    @property
    def words(self) -> str:
        return " ".join(filter(None, (self.say and f"“{self.say}”", self.do and f"[{self.do}]")))


class Uttered(Performance, frozen=True, kw_only=True, tag="utterance"):
    entry: str  # of the palette; empty for typed words


class Damaged(Event, frozen=True, kw_only=True, tag="damaged"):
    """Stands where a reader could not use some lines. Never written to a log."""

    origin: Origin = "console"


class TrialStarted(Event, frozen=True, kw_only=True, tag="trial_started"):
    trial: int


class TrialEnded(Event, frozen=True, kw_only=True, tag="trial_ended"):
    trial: int
    outcome: Literal["goal", "track end", "unfinished"]
    duration: Seconds


class MarkedTooClose(Event, frozen=True, kw_only=True, tag="too_close"):
    pass


class Repositioning(Event, frozen=True, kw_only=True, tag="repositioning"):
    """The operator is putting the pair back at the start, whatever doubt there was about the robot's place."""


class StepStarted(Event, frozen=True, kw_only=True, tag="step_started"):
    step: int
    action: str
    proposed: str
    chosen_by: Chooser
    until: Seconds  # when its motion ends
    toward: bool | UnsetType = UNSET  # whether that can bring the robot nearer the child


class StepEnded(Event, frozen=True, kw_only=True, tag="step_ended"):
    step: int
    cause: StepCause


class Reminded(Event, frozen=True, kw_only=True, tag="reminder"):
    origin: Origin = "clock"
    minutes: float


class PhaseEntered(Event, frozen=True, kw_only=True, tag="phase"):
    phase: str
    cuts: bool = False  # it stopped the robot in the middle of the last phase's script


class Demonstrated(Performance, frozen=True, kw_only=True, tag="demonstration"):
    origin: Origin = "clock"
    place: int  # of the pattern, from 1; 0 for the words that open a phase


class Picked(Event, frozen=True, kw_only=True, tag="pick"):
    action: str


class Reinforced(Performance, frozen=True, kw_only=True, tag="reinforcer"):
    action: str
    proposed: str
    chosen_by: Chooser


class Answered(Event, frozen=True, kw_only=True, tag="answer"):
    question: str
    answer: str | None  # empty if skipped, and None if undone


def logged_types() -> list[type[Event]]:
    kinds = (*Event.__subclasses__(), *Performance.__subclasses__())
    return [kind for kind in kinds if kind not in (Damaged, Performance)]
