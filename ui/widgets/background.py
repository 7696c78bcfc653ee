"""Runs slow work off the window's thread, and hands back only the newest result."""

from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from console.basics.errors import USER_ERRORS, explain

T = TypeVar("T")


class Background(QObject):
    failed = Signal(str)
    _arrived = Signal(int, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._job = 0
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(self, work: Callable[[], T], done: Callable[[T], None]) -> None:
        self._job += 1
        Thread(target=self._work, args=(self._job, work, done), daemon=True).start()

    def cancel(self) -> None:
        self._job += 1

    def _work(self, job: int, work: Callable[[], T], done: Callable[[T], None]) -> None:
        try:
            result = work()
        except Exception as error:
            problem = explain(error) if isinstance(error, USER_ERRORS) else f"Unexpected error: {error!r}."
            self._send(job, lambda: self.failed.emit(problem))
        else:
            self._send(job, lambda: done(result))

    def _send(self, job: int, call: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # the screen that asked has gone
            self._arrived.emit(job, call)

    def _deliver(self, job: int, call: Callable[[], None]) -> None:
        if job == self._job:
            call()
