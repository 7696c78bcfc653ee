"""Runs a live session in a thread of its own, so the window never waits on a disk, a port or a solver."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

from console import clock, intents
from console import events as ev
from console.conductor import Conductor
from console.learner_thread import Answer, LearnerThread
from console.log.writer import LogWriter
from console.session import Session, Snapshot
from console.tasks.task import AnyTask
from hardware.drivers.driver import Connect
from hardware.link import Link
from hardware.reports import Report

STALE_KEY_S = 0.5  # a key that waited this long, as behind a frozen window, moves nothing
LEARNER_S = 5.0
RETRY_S = 1.0
_STOPS = (intents.Stop, intents.Pause, intents.Fault, intents.End)
_MOVES = (intents.Arm, intents.Approve, intents.Override, intents.Perform)


class Runner:
    """Every public method may be called from any thread. `on_change` is called from the runner's own."""

    def __init__(self, task: AnyTask, session: Session[Any], log: LogWriter, connect: Connect, start_at: float):
        self.task, self.log = task, log
        self._began = clock.elapsed() - start_at
        self.link = Link(connect, task.protocol.verbs(), self._on_report, self.now)
        self.on_change: Callable[[], None] = lambda: None
        self.listeners: list[Callable[[ev.Event], None]] = []  # hear each event as it happens, and must not block
        self.snapshot = Snapshot(session, None)
        self._conductor = Conductor(task, session, self._record, self.link)
        self._inbox: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._learner = LearnerThread(task.learn, lambda answer: self._inbox.put(partial(self._learned, answer)))
        self._answer = Answer(None)
        self._asked: object = None
        self._answer_due: float | None = None
        self._closing = False
        self._thread = Thread(target=self._run, name="runner", daemon=True)

    def now(self) -> float:
        """The session's clock."""
        return round(clock.elapsed() - self._began, 4)

    @property
    def zero(self) -> float:
        """What to take from a perf_counter reading, such as a key's stamp, to put it on the session's clock."""
        return time.perf_counter() - (clock.elapsed() - self._began)

    def start(self) -> None:
        self.log.on_failure = lambda: self._inbox.put(lambda: None)
        self._learner.start()
        self._thread.start()
        self.link.start()

    def post(self, intent: intents.Intent, t: float | None = None, origin: ev.Origin = "operator") -> None:
        """Ask for something, as of the key's own time. A stop reaches the robot before this returns."""
        if isinstance(intent, _STOPS):
            self.link.stop()
        self.link.frozen()  # so that a freeze is on record ahead of the keys that waited behind it
        self._inbox.put(partial(self._handle, intent, self.now() if t is None else t, origin, self.link.stops))

    def close(self, reason: str) -> None:
        """Stop the robot, end the session and close the log. Waits for all three."""
        self.post(intents.End(reason))
        self._inbox.put(partial(setattr, self, "_closing", True))
        self._thread.join(timeout=5.0)

    def _record(self, event: ev.Event) -> None:
        self.log.append(event)
        for listener in self.listeners:
            listener(event)

    def _on_report(self, report: Report, t: float) -> None:
        self._inbox.put(partial(self._conductor.hear, report, round(t, 4)))

    def _run(self) -> None:
        with ExitStack() as clean_up:  # each step runs even if another fails, the link's first
            for close in (self._learner.close, self.log.close, self.link.close):
                clean_up.callback(close)
            while not (self._closing or self._conductor.session.ended):
                for stage in (self._settle, self._save, self._work):
                    try:
                        stage()
                    except Exception as error:
                        self._fail(error)
        self._publish(closed=True)

    def _work(self) -> None:
        with suppress(Empty):
            self._inbox.get(timeout=self._patience())()
        self.link.frozen()  # if the whole process was suspended, learn of it before closing any step
        for _ in range(self._inbox.qsize()):
            self._inbox.get()()

    def _patience(self) -> float | None:
        now = self.now()
        retry = now + RETRY_S if self.log.failure else None
        due = [t for t in (self.task.deadline(self._conductor.session), self._answer_due, retry) if t is not None]
        return max(min(due) - now, 0.0) if due else None

    def _settle(self) -> None:
        conductor, now = self._conductor, self.now()
        current = self._answer.evidence is self.task.evidence(conductor.session)
        conductor.advance(now, self._answer.belief if current else None)
        if (evidence := self.task.evidence(conductor.session)) is not self._asked:
            self._asked, self._answer_due = evidence, self._answer_due or now + LEARNER_S
            self._learner.ask(evidence)
        if self._answer_due is not None and now >= self._answer_due:
            self._answer_due = None
            self._fault(f"The learner has not answered for {LEARNER_S:g} s.")

    def _save(self) -> None:
        if not self.log.flush() and self._conductor.session.armed:
            self._fault(self.log.failure)
        self._publish()

    def _publish(self, closed: bool = False) -> None:
        old, new = self.snapshot, Snapshot(self._conductor.session, self._answer.belief, self.log.failure)
        if closed or new.session is not old.session or new.belief is not old.belief or new.unsaved != old.unsaved:
            self.snapshot = new
            self.on_change()

    def _handle(self, intent: intents.Intent, t: float, origin: ev.Origin, stops: int) -> None:
        session = self._conductor.session
        refusal = ""
        if isinstance(intent, _MOVES) and self.now() - t > STALE_KEY_S:
            refusal = "it was held up on the way, so press it again"
        elif isinstance(intent, intents.Arm) and not session.armed and not session.ended:
            refusal = self._arm(stops, t)
        if not refusal:
            self._conductor.handle(intent, t, origin)
        elif not session.ended:
            request = "Ctrl+Enter" if isinstance(intent, intents.Arm) else "A robot key"
            self._conductor.emit([ev.Ignored(t=t, origin=origin, request=request, reason=refusal)], t)

    def _arm(self, stops: int, t: float) -> str:
        """Lift the link's latch, or say why not."""
        if not self.log.flush():
            return "the log cannot be written"
        if not isinstance(link := self._conductor.session.link, ev.Linked) or t < link.t - 0.002:
            return "the robot was not linked"
        if not self.link.arm(stops):
            return "a stop came after it"
        if self._answer.evidence is not self._asked and self._answer_due is None:  # it failed or hung: another try
            self._asked = None
            self._learner.start()
        return ""

    def _learned(self, answer: Answer) -> None:
        if answer.evidence is self._asked:
            self._answer_due = None
        if answer.error:
            self._fault(f"The learner failed: {answer.error!r}.")
        else:
            self._answer = answer

    def _fault(self, reason: str) -> None:
        self.link.stop()
        self._conductor.handle(intents.Fault(reason), self.now())

    def _fail(self, error: Exception) -> None:
        """Hold the session without consulting the task's rules, since they may be what failed."""
        self.link.stop()
        logging.getLogger(__name__).error("The session is paused by an unexpected error", exc_info=error)
        reason = f"Unexpected error: {error!r}."
        now = self.now()
        events: list[ev.Event] = []
        with suppress(Exception):
            events = self.task.interrupt(self._conductor.session, now, "fault")
        if (hold := self._conductor.session.hold) is None or hold.reason != reason:
            self._conductor.emit([*events, ev.Held(t=now, origin="console", cause="fault", reason=reason)], now)
            self._inbox.put(lambda: None)  # so that it is saved and shown at once
