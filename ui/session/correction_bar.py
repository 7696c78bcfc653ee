"""The choices for an earlier code that the operator has selected."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from console.basics.wording import clock_text
from console.session import intents
from console.session.state import Code
from console.session.task import AnyTask
from ui.widgets.buttons import Button
from ui.widgets.controls import Controls
from ui.widgets.panel import Label, row


class CorrectionBar(QWidget):
    dismissed = Signal()

    def __init__(self, task: AnyTask, controls: Controls) -> None:
        super().__init__()
        self._task = task
        self._label = Label("", "accent", 13, bold=True)
        self._buttons: dict[str | None, Button] = {}
        for code, name in (*task.code_names.items(), (None, "Retract")):
            intent = intents.Correct(code)
            self._buttons[code] = Button(name, partial(controls.asked.emit, intent), controls.key(intent))
        leave = Button("Leave it", self.dismissed.emit, "Down")
        for button in (*self._buttons.values(), leave):
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.fields = row()
        self.setLayout(row(self._label, *self._buttons.values(), leave, (self.fields, 4), None, gap=6))

    def show_code(self, code: Code, only_retract: bool) -> None:
        self._label.say(f"Correct the code at {clock_text(code.t, tenths=True)}")
        observations = self._task.observations
        for value, button in self._buttons.items():
            alike = not only_retract and (value in observations) == (code.live in observations)
            button.setVisible(value is None or alike)
            button.show_state(lit=value == code.value)
