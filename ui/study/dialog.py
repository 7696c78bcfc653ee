"""A small form that stays open, with what was typed, until its action succeeds or is given up."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QDialog, QLineEdit, QPlainTextEdit, QWidget

from console.basics.errors import USER_ERRORS, explain
from ui.desktop import preferences, theme
from ui.widgets.buttons import Button
from ui.widgets.page import form, offer
from ui.widgets.panel import Label, column, row

BY = "Your name"
Values = dict[str, str]


def choice(options: dict[str, str], chosen: str = "") -> QComboBox:
    return offer(QComboBox(), options, chosen)


def text(hint: str = "") -> QLineEdit:
    return QLineEdit(placeholderText=hint, maxLength=1000)


class FormDialog(QDialog):
    """`act` gets each field's value by its label, and the operator's name as BY."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        explanation: str,
        fields: dict[str, QLineEdit | QComboBox],
        act: Callable[[Values], None],
        listing: str = "",
    ) -> None:
        super().__init__(parent)
        self.fields = fields | {BY: QLineEdit(preferences.recall("operator"), maxLength=80)}
        self.problem = Label("", "alarm", wrap=True)
        self.listing = QPlainTextEdit(listing, readOnly=True, tabChangesFocus=True)
        self._act = act
        self.setWindowTitle(f"{title} · hridesk")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        buttons = row(
            None, Button("Cancel", self.reject, "Esc"), Button(title, self.submit, "Enter", "solid", "accent")
        )
        listed = [self.listing] if listing else []
        layout = column(Label(explanation, wrap=True), *listed, form({**self.fields}), self.problem, buttons, gap=12)
        layout.setContentsMargins(18, 16, 18, 14)
        self.setLayout(layout)
        self.setMinimumWidth(theme.px(720 if listing else 520))
        next(iter(self.fields.values())).setFocus()

    def submit(self) -> None:
        values = {k: f.currentData() if isinstance(f, QComboBox) else f.text().strip() for k, f in self.fields.items()}
        try:
            self._act(values)
        except USER_ERRORS as error:
            self.problem.say(explain(error))
        else:
            preferences.remember("operator", values[BY])
            self.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.submit()
        else:
            super().keyPressEvent(event)
