"""Collects garbage on the window's thread only.

Left to itself, Python collects in whichever thread happens to allocate. That destroys a closed screen's Qt objects
there, which can deadlock against the window.
"""

import gc
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

YOUNG = 5000  # new objects that call for a look at the young
FULL_AFTER = 20


class Collector(QObject):
    """Its timer also lets Python run a signal's handler, which happens only while Python code runs."""

    def __init__(self, parent: QObject, may_pause: Callable[[], bool]) -> None:
        """A full collection would hold up a key for tens of milliseconds, so it waits until `may_pause`."""
        super().__init__(parent)
        self._may_pause = may_pause
        self._since_full = 0
        gc.disable()
        timer = QTimer(self, interval=200)
        timer.timeout.connect(self._collect)
        timer.start()

    def _collect(self) -> None:
        if gc.get_count()[0] < YOUNG:
            return
        full = self._since_full >= FULL_AFTER and self._may_pause()
        gc.collect(2 if full else 1)
        self._since_full = 0 if full else self._since_full + 1
