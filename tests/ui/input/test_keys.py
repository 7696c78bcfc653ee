import pytest
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent

from ui.input.keys import KeyClock, KeyRouter


@pytest.mark.parametrize("uptime", [100.0, 2**32 / 1000 + 100])
def test_on_a_shared_clock_even_the_first_late_key_gets_its_own_time(uptime):
    assert KeyClock(shared=True).pressed_at(100_000, uptime + 0.9) == pytest.approx(uptime, abs=0.001)


def test_on_another_clock_the_promptest_key_sets_the_offset():
    clock = KeyClock(shared=False)
    clock.pressed_at(5_000, 905.001)
    assert clock.pressed_at(7_000, 907.8) == pytest.approx(907.001)
    assert clock.pressed_at(3, 5000.0) == 5000.0  # its clock wrapped


def test_a_repeat_that_qt_did_not_mark_is_neither_a_press_nor_a_release(qtbot):
    heard, parent = [], QObject()
    router = KeyRouter(parent, lambda name, _: heard.append(name) or True)
    router.on_release = lambda name, _: heard.append(f"{name} up")
    down, up = QEvent.Type.KeyPress, QEvent.Type.KeyRelease
    for kind, stamp in ((down, 100), (up, 700), (down, 700), (up, 740), (down, 740), (up, 760)):
        event = QKeyEvent(kind, Qt.Key.Key_G, Qt.KeyboardModifier.NoModifier)
        event.setTimestamp(stamp)
        router.eventFilter(parent, event)
    qtbot.waitUntil(lambda: heard == ["G", "G up"])
