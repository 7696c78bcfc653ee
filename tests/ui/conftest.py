import pytest

from ui.window import Window


@pytest.fixture
def window(qtbot):
    window = Window()
    window.resize(1366, 768)
    window.show()
    qtbot.addWidget(window)
    yield window
    window.close()
