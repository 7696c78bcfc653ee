"""What the runner, the log readers and the screens need from a task."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, ClassVar, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from console import events as ev
from console.header import Header, Lesson
from console.intents import Intent
from console.protocols.settings import BaseProtocol
from console.session import Session, fold_frame
from hardware.commands import Command

BLIND = "it is off in a blinded session"

P = TypeVar("P", bound=BaseProtocol)
S = TypeVar("S")  # the task's part of the session
E = TypeVar("E")  # the evidence that its learner rests on
B = TypeVar("B")  # what the learner believes, given that evidence


class StepRow(Struct, frozen=True, kw_only=True):
    """One finished step, corrections applied. What is unknown is empty."""

    step: int
    onset: float
    duration: float
    phase: str
    state: str
    proposed: str
    action: str
    chosen_by: str
    response: str
    learned: bool


class Task(ABC, Generic[P, S, E, B]):
    protocol_type: ClassVar[type[Any]]
    learners: ClassVar[Mapping[str, str]]  # titles by name
    learner_notes: ClassVar[Mapping[str, str]]  # a line on what each gains

    action_names: Mapping[str, str]
    response_names: Mapping[str, str]
    code_names: Mapping[str, str]  # the responses, the observations and any other code

    def __init__(self, protocol: P, seed: int) -> None:
        self.protocol = protocol
        self.seed = seed
        self.observations = {item.id: item.name for item in protocol.observations}

    def begin(self, header: Header) -> Session[S]:
        evidence = self.gather(lesson for visit in header.earlier for lesson in visit.lessons)
        return Session(header, self.initial(evidence), header.mode)

    def fold(self, session: Session[S], event: ev.Event) -> Session[S]:
        """The one fold: the session after one more event."""
        session = fold_frame(session, event)
        state = self.evolve(session, event)
        return session if state is session.task else replace(session, task=state)

    def in_mid_step(self, session: Session[S], now: float) -> bool:
        """Whether the robot is doing something that the clock will not yet end, so that its place can wait."""
        return False

    def propose_again(self, session: Session[S], logged: ev.Proposed, belief: B) -> ev.Proposed:
        """The learner's choice under the limits that a logged proposal was made under."""
        return self.propose(session, logged.t, belief)

    def praise_off(self, session: Session[S]) -> str:
        """Why the palette's praise may not be used now, or nothing."""
        return ""

    def remark(self, session: Session[S], code: ev.Coded) -> str:
        """What the task made of a code, in a few words."""
        return ""

    @abstractmethod
    def initial(self, evidence: E) -> S: ...

    @abstractmethod
    def evolve(self, session: Session[S], event: ev.Event) -> S:
        """The task's part after `event`, which the session's frame already includes."""

    @abstractmethod
    def respond(self, session: Session[S], intent: Intent, t: float) -> list[ev.Event]:
        """The events for an intent that the shared rules leave to the task."""

    @abstractmethod
    def interrupt(self, session: Session[S], t: float, cause: ev.StepCause) -> list[ev.Event]:
        """The events that close whatever a hold, a note or the end cuts short."""

    @abstractmethod
    def advance(self, session: Session[S], now: float, belief: B | None) -> list[ev.Event]:
        """The next events that need no operator, if any are due. `belief` is None while the learner is at work."""

    @abstractmethod
    def deadline(self, session: Session[S]) -> float | None:
        """When the clock alone will next make something due."""

    @abstractmethod
    def commands(self, session: Session[S], event: ev.Event, now: float) -> tuple[Command, ...]:
        """What the robot is told when `event` happens live, besides a performance's own words and gesture."""

    @abstractmethod
    def evidence(self, session: Session[S]) -> E:
        """The same object for as long as the learner has nothing new to learn."""

    @abstractmethod
    def gather(self, lessons: Iterable[Lesson]) -> E:
        """The evidence in steps that come from outside a session."""

    @abstractmethod
    def learn(self, evidence: E) -> B:
        """Pure, and the only slow call: live, it runs in the learner's thread."""

    @abstractmethod
    def propose(self, session: Session[S], t: float, belief: B) -> ev.Proposed:
        """The learner's choice at this point, a pure function of the seed and the events so far."""

    @abstractmethod
    def rows(self, session: Session[S]) -> Iterator[StepRow]: ...

    @abstractmethod
    def describe(self, session: Session[S], event: ev.Event) -> str:
        """Words for one of the task's own events."""

    @abstractmethod
    def model(self, belief: B) -> dict[str, Any]:
        """The belief as plain data, for `fit --json`."""

    @abstractmethod
    def model_table(self, belief: B) -> list[list[str]]:
        """The belief as a table for people, headings first."""

    @abstractmethod
    def states(self) -> list[str]:
        """The names of the states, the starting one first. Empty if steps do not depend on a state."""

    @abstractmethod
    def state_after(self, action: str, response: str) -> str: ...


AnyTask = Task[Any, Any, Any, Any]
