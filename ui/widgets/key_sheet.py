"""The sheet of keys that F1 lays over a screen. It takes no key, so every one of them still works under it."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QWidget

from ui.desktop import theme
from ui.widgets.canvas import Canvas
from ui.widgets.ink import RIGHT, Ink

Keys = tuple[tuple[str, str], ...]  # a key, and what it does
ROW = 24
CLEAR_ABOVE = 104  # the stop button and the banner stay in view


class KeySheet(Canvas[Keys]):
    def __init__(self, window: QWidget) -> None:
        super().__init__("Key sheet")
        self.setParent(window)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.hide()
        window.installEventFilter(self)

    def toggle(self, keys: Keys) -> None:
        self.present(keys)
        self.setAccessibleDescription(". ".join(f"{key}: {words}" for key, words in keys))
        self._fit()
        self.setVisible(not self.isVisible())
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def _fit(self) -> None:
        if window := self.parentWidget():
            self.setGeometry(window.rect().adjusted(12, theme.px(CLEAR_ABOVE), -12, -8))

    def click(self, x: float, y: float) -> None:
        self.hide()

    def draw(self, ink: Ink, value: Keys, width: float, height: float) -> None:
        ink.box((1, 1, width - 2, height - 2), None, radius=2, outline="accent", width=2)
        ink.text((24, 12, 200, 28), "Keys", size=18, bold=True)
        ink.text((width - 324, 12, 300, 28), "F1 or a click closes this", "muted", align=RIGHT)
        columns = max(2, -(-len(value) // int((height - 64) // ROW)))
        rows, wide = -(-len(value) // columns), (width - 48) / columns
        for number, (key, words) in enumerate(value):
            x, y, split = 24 + number // rows * wide, 52 + number % rows * ROW, min(190, wide * 0.42)
            ink.text((x, y, split - 14, ROW), key, "accent", 13, True, RIGHT)
            ink.text((x + split, y, wide - split, ROW), words, size=13)
