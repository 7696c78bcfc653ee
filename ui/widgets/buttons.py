"""Buttons that show their key, and flash when it is pressed."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from ui.desktop import theme
from ui.desktop.theme import Tone
from ui.widgets.ink import CENTRE, Ink, text_width
from ui.widgets.panel import row

FLASH_MS = 160
Look = Literal["tile", "chip", "solid", "tab"]


class Button(QAbstractButton):
    """A `tile` has its key above its name; the others are one line. `lit` marks the present state."""

    def __init__(
        self,
        words: str,
        on_click: Callable[[], object] | None = None,
        key: str = "",
        look: Look = "chip",
        tone: Tone = "text",
        height: int = 0,
    ) -> None:
        super().__init__()
        self.words, self.key, self.look, self.tone = words, key, look, tone
        self.lit = False
        self.dimmed = False
        self._flashing = False
        self._height = height or {"tile": 56, "tab": 20}.get(look, 30)
        self._size = 11 if look == "tab" else 14 if self._height > 36 and look != "tile" else 12
        self.setAccessibleName(f"{words} ({key})" if key else words)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Ignored if look == "tile" else policy.Preferred, policy.Fixed)
        if on_click:
            self.clicked.connect(lambda: on_click())

    def show_state(self, lit: bool = False, dimmed: bool = False) -> None:
        if (lit, dimmed) != (self.lit, self.dimmed):
            self.lit, self.dimmed = lit, dimmed
            self.update()

    def rename(self, words: str) -> None:
        if words != self.words:
            self.words = words
            self.setAccessibleName(words)
            self.updateGeometry()
            self.update()

    def flash(self, on: bool = True) -> None:
        self._flashing = on
        self.update()
        if on:
            QTimer.singleShot(FLASH_MS, self, partial(self.flash, False))

    def sizeHint(self) -> QSize:
        words, key = self._widths()
        return QSize(theme.px(words + key + (12 if self.look == "tab" else 24)), theme.px(self._height))

    def minimumSizeHint(self) -> QSize:
        return QSize(min(self.sizeHint().width(), theme.px(56)), theme.px(self._height))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def _widths(self) -> tuple[float, float]:
        bold = self.look in ("solid", "tab")
        return text_width(self.words, self._size, bold), text_width(self.key, self._size, True) + 8 * bool(self.key)

    def paintEvent(self, event: QPaintEvent) -> None:
        width, height = self.width() / theme.scale, self.height() / theme.scale
        frame = (1, 1, width - 2, height - 2)
        with Ink(self) as ink:
            if self.dimmed or not self.isEnabled():
                ink.setOpacity(0.45)
            words_tone: Tone = "text"
            key_tone = self.tone
            if self.look == "solid":
                ink.box(frame, self.tone, radius=7)
                words_tone = key_tone = "white" if self.tone == "stop" else "panel"
            elif self.look == "tab":
                ink.box(frame, "line" if self.lit else None, radius=5)
                words_tone = "text" if self.lit else "muted"
            else:
                ink.box(frame, "well", radius=7, outline="line")
                if self.lit:
                    ink.box(frame, self.tone, 0.2, radius=7, outline=self.tone, width=2)
            if self._flashing or self.isDown():
                ink.box(frame, "text", 0.3, radius=7)
            if self.hasFocus():
                ink.box(frame, None, radius=7, outline="text" if self.look == "solid" else "accent", width=2)
            if self.look == "tile":
                ink.text((2, 4, width - 4, height * 0.5), self.key or "·", key_tone, 18, True, CENTRE)
                ink.text((4, height * 0.54, width - 8, height * 0.38), self.words, words_tone, 12, align=CENTRE)
                return
            words, key = self._widths()
            words = min(words, width - key - 6)
            left = (width - words - key) / 2
            bold = self.look == "solid" or (self.lit and self.look == "tab")
            ink.text((left - 1, 0, words + 2, height), self.words, words_tone, self._size, bold, CENTRE)
            ink.text((left + words + 8, 0, key, height), self.key, key_tone, self._size, True)


class Tabs(QWidget):
    """A choice of view, with no pop-up to take the keyboard away."""

    chosen = Signal(str)

    def __init__(self, titles: Mapping[str, str], key: str = "") -> None:
        """`key` is the one that turns to the next view."""
        super().__init__()
        self.buttons = {name: Button(title, partial(self.choose, name), look="tab") for name, title in titles.items()}
        shown = [*self.buttons.values(), *([Button("", self.turn, key, "tab", "muted")] if key else [])]
        for button in shown:
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus if key else Qt.FocusPolicy.TabFocus)
        self.setLayout(row(*shown, gap=0))
        self.current = ""
        self.choose(next(iter(titles)))

    def choose(self, name: str) -> None:
        self.current = name
        for each, button in self.buttons.items():
            button.show_state(lit=each == name)
        self.chosen.emit(name)

    def turn(self) -> None:
        names = list(self.buttons)
        self.choose(names[(names.index(self.current) + 1) % len(names)])
