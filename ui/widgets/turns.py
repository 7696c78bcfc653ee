"""Spreads heavy drawing over turns of the event loop, so a key waits for one panel and never for a whole frame."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

_waiting: dict[QWidget, Callable[[], None]] = {}


def in_turn(widget: QWidget, draw: Callable[[], None]) -> None:
    """A widget holds one place in the queue, with the newest work given for it."""
    if not _waiting:
        QTimer.singleShot(0, _next)
    _waiting[widget] = draw


def _next() -> None:
    widget = next(iter(_waiting))
    draw = _waiting.pop(widget)
    if _waiting:
        QTimer.singleShot(0, _next)
    if isValid(widget):
        draw()
