"""Routes keys to the live session from anywhere in the program, each with the time at which it was pressed."""

import time
from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit, QPlainTextEdit, QTextEdit

_NAMES: dict[int, str] = {Qt.Key.Key_Escape: "Esc", Qt.Key.Key_Return: "Enter", Qt.Key.Key_Enter: "Enter"}
_CONTROL = Qt.KeyboardModifier.ControlModifier
_FOREIGN = Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.MetaModifier
_KEY_PRESS = QEvent.Type.KeyPress
_WHILE_TYPING = ("Esc", "Ctrl+Enter", "Ctrl+E")
_WRAP_S = 2**32 / 1000
_PLAUSIBLE_S = 30.0


def key_name(event: QKeyEvent) -> str:
    """Such as `G`, `Ctrl+G` or `Esc`. Shift and Caps Lock change nothing, and no modifier disguises a stop key."""
    key, modifiers = event.key(), event.modifiers()
    name = _NAMES.get(key) or QKeySequence(key).toString()
    if name in ("Esc", "Space"):
        return name
    if modifiers & _FOREIGN:
        return ""
    return f"Ctrl+{name}" if modifiers & _CONTROL else name


class KeyClock:
    """Maps the window system's millisecond stamps onto perf_counter, since a handler can run late."""

    def __init__(self, shared: bool) -> None:
        """`shared` says that the stamps may come from this machine's own monotonic clock, as on X11 and Wayland."""
        self._shared = shared
        self._offsets: deque[float] = deque(maxlen=50)

    def pressed_at(self, stamp_ms: int, now: float) -> float:
        if not stamp_ms:
            return now
        offset = now - stamp_ms / 1000
        if self._shared and (wait := offset % _WRAP_S) < _PLAUSIBLE_S:
            return now - max(wait - 0.0005, 0.0)  # stamps are rounded down
        if self._offsets and abs(offset - min(self._offsets)) > _PLAUSIBLE_S:  # a clock wrapped, or the machine slept
            self._offsets.clear()
        self._offsets.append(offset)
        return now - (offset - min(self._offsets))  # the key handled soonest shows how the two clocks stand


class KeyRouter(QObject):
    """`press` gets a key's name and perf_counter time, and says whether it used the key."""

    def __init__(self, parent: QObject, press: Callable[[str, float], bool], repeating: tuple[str, ...] = ()) -> None:
        super().__init__(parent)
        self._press, self._repeating = press, repeating
        self._clock = KeyClock(QGuiApplication.platformName() in ("xcb", "wayland"))
        self._used = ""

    def listen(self, on: bool) -> None:
        if application := QApplication.instance():
            (application.installEventFilter if on else application.removeEventFilter)(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != _KEY_PRESS or not isinstance(event, QKeyEvent):
            return False
        name = key_name(event)
        if event.isAutoRepeat() and name not in self._repeating:
            return name == self._used or not _typing()
        self._used = ""
        if name not in _WHILE_TYPING and _typing():
            return False
        in_dialog = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        if in_dialog and name not in ("Esc", "Space"):
            return False
        if self._press(name, self._clock.pressed_at(event.timestamp(), time.perf_counter())):
            self._used = name
        return bool(self._used) and not (in_dialog and name == "Esc")  # Esc goes on to close the dialog


def _typing() -> bool:
    return isinstance(QApplication.focusWidget(), QLineEdit | QTextEdit | QPlainTextEdit | QAbstractSpinBox)
