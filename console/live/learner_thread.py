"""Runs the learner in the background: one solve for each change of evidence, and asleep otherwise."""

from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread

from msgspec import Struct


class Solution(Struct, frozen=True, eq=False):
    evidence: object
    belief: object = None
    error: Exception | None = None


class LearnerThread:
    def __init__(self, learn: Callable[[object], object], deliver: Callable[[Solution], None]) -> None:
        self._learn, self._deliver = learn, deliver
        self._questions: SimpleQueue[object] = SimpleQueue()
        self._thread: Thread | None = None

    def start(self) -> None:
        """Starting again leaves a thread that is stuck to itself."""
        self._questions.put(None)
        self._questions = SimpleQueue()
        self._thread = Thread(target=self._run, args=(self._questions,), name="learner", daemon=True)
        self._thread.start()

    def ask(self, evidence: object) -> None:
        self._questions.put(evidence)

    def close(self) -> None:
        self._questions.put(None)
        if self._thread:
            self._thread.join(timeout=1.0)  # a hung learner must not keep the log open

    def _run(self, questions: SimpleQueue[object]) -> None:
        while (evidence := questions.get()) is not None:
            if questions.empty():  # else a newer question has made this one moot
                try:
                    self._deliver(Solution(evidence, self._learn(evidence)))
                except Exception as error:
                    self._deliver(Solution(evidence, error=error))
