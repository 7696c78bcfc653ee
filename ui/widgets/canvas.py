"""The base of every widget that paints itself."""

import sys
from html import escape
from typing import Generic, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from ui.desktop import theme
from ui.widgets.ink import Ink
from ui.widgets.turns import in_turn

T = TypeVar("T")


class Canvas(QWidget, Generic[T]):
    """Draws one value, in units of the 1366 × 768 design, and repaints only when that value changes."""

    ground = "panel"
    heavy = False

    def __init__(self, name: str, height: int = 0, least: tuple[int, int] = (40, 20)) -> None:
        """A `height` is fixed. Without one the widget takes what room there is, and at least `least`."""
        super().__init__()
        self.value: T | None = None
        self.least = (least[0], height or least[1])
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Expanding, policy.Fixed if height else policy.Expanding)

    def present(self, value: T) -> None:
        if value != self.value:
            self.value = value
            if self.heavy:
                in_turn(self, self.repaint)
            else:
                self.update()

    def draw(self, ink: Ink, value: T, width: float, height: float) -> None:
        raise NotImplementedError

    def click(self, x: float, y: float) -> None:
        """A press of the mouse, in drawing units."""

    def sizeHint(self) -> QSize:
        return QSize(theme.px(self.least[0]), theme.px(self.least[1]))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with Ink(self) as ink:
            try:
                self.paint(ink)
            except Exception as error:  # left pending inside repaint(), it would break every other widget's drawing
                sys.excepthook(type(error), error, error.__traceback__)

    def paint(self, ink: Ink) -> None:
        ink.fillRect(self.rect(), theme.colour(self.ground))
        if self.value is not None:
            self.draw(ink, self.value, self.width() / theme.scale, self.height() / theme.scale)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.click(event.position().x() / theme.scale, event.position().y() / theme.scale)


def set_tip(widget: QWidget, words: str) -> None:
    """Qt would take a tool tip that looks like markup for markup."""
    widget.setToolTip(f"<p>{escape(words)}</p>" if words else "")
