"""Shows what each key would do in a session, so that a wrong keyboard layout or a dead key is found beforehand."""

from collections.abc import Mapping

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent

from ui.desktop.theme import Tone
from ui.input.keys import key_names
from ui.widgets.canvas import Canvas
from ui.widgets.ink import Ink

_MODIFIERS = (Qt.Key.Key_Control, Qt.Key.Key_Shift, Qt.Key.Key_Alt, Qt.Key.Key_Meta, Qt.Key.Key_CapsLock)


class KeyCheck(Canvas[tuple[Tone, str]]):
    def __init__(self) -> None:
        super().__init__("Key test", height=30)
        self._meanings: Mapping[str, str] = {}
        self._heard: set[str] = set()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.use({})

    def use(self, meanings: Mapping[str, str]) -> None:
        self._meanings, self._heard = meanings, set()
        self.present(("muted", "Click here, then press the session’s keys."))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:  # or Ctrl+Enter would open the live screen
            event.accept()
            return True
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.present(("accent", "Press each key that you will use. Tab leaves."))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _MODIFIERS:
            return
        names = key_names(event)
        name = next((each for each in names if each in self._meanings), names[0])
        if meaning := self._meanings.get(name):
            self._heard.add(name)
            self.present(("good", f"✓  {name}: {meaning} · {len(self._heard)} of {len(self._meanings)} tried"))
        else:
            self.present(
                ("alarm", f"✗  {name or 'That key'} does nothing in this protocol. Check the keyboard layout.")
            )

    def draw(self, ink: Ink, value: tuple[Tone, str], width: float, height: float) -> None:
        ink.box((1, 1, width - 2, height - 2), "well", outline="accent" if self.hasFocus() else "line")
        ink.text((10, 0, width - 20, height), value[1], value[0], 13)
