"""The robot's part of set-up: which one, and whether it answers."""

from functools import partial
from threading import Event

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox
from serial.tools import list_ports

from console import preflight
from console.protocols import AnyProtocol
from ui import preferences
from ui.background import Background
from ui.widgets.buttons import Button
from ui.widgets.panel import Label, Panel, row


class RobotPanel(Panel):
    changed = Signal()

    def __init__(self) -> None:
        self.address = QComboBox(editable=True)
        self.status = Label("", "muted", wrap=True)
        super().__init__("Robot", row((self.address, 1), Button("Check", self.check)), self.status, None)
        self._needs: frozenset[str] = frozenset()
        self._cancelled = Event()
        self._background = Background(self)
        self._background.failed.connect(partial(self.status.say, tone="alarm"))
        self.address.setAccessibleName("Robot")
        self.address.addItems(["sim", *(f"serial:{port.device}" for port in list_ports.comports())])
        self.url = preferences.recall("robot", "sim")
        self.address.editTextChanged.connect(self._forget)
        self._forget()

    @property
    def url(self) -> str:
        return self.address.currentText().strip()

    @url.setter
    def url(self, url: str) -> None:
        self.address.setEditText(url)

    def use_protocol(self, protocol: AnyProtocol | None) -> None:
        self._needs = protocol.verbs() if protocol else frozenset()
        self._forget()

    def release(self) -> None:
        """Let go of the robot, so that the session can have it."""
        self._background.cancel()
        self._cancelled.set()

    def check(self) -> None:
        self.release()
        self._cancelled = Event()
        self.status.say("Asking…", "muted")
        ask = partial(preflight.check_robot, self.url, self._needs, self._cancelled)
        self._background.run(ask, partial(self.status.say, tone="good"))

    def _forget(self) -> None:
        self.release()
        self.status.say("sim is for practice. A real robot is serial:PORT or tcp://HOST:PORT.", "muted")
        self.changed.emit()
