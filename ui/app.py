"""Starts Qt, and makes sure that every way out of the program stops the robot and closes the log."""

import gc
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

import assets
from ui.window import Window

ENDINGS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")


def open_window(show: Callable[[Window], None]) -> None:
    """Run the window until it closes. `show` chooses its first screen."""
    sys.setswitchinterval(0.0005)  # how long a busy thread can keep a key waiting
    previous = qInstallMessageHandler(_while_starting)
    application = QApplication(["hridesk"])
    qInstallMessageHandler(previous)
    application.setWindowIcon(QIcon(str(assets.FOLDER / "icon.svg")))
    window = Window()
    printed: set[str] = set()

    def uncaught(error: BaseException | None) -> None:
        window.fault(f"Unexpected error: {error!r}.")
        if repr(error) not in printed:  # a panel that fails does so at every drawing
            printed.add(repr(error))
            traceback.print_exception(error)

    def end(number: int, _frame: object) -> None:
        # Left to the event loop, since a handler can run in the middle of anything, a write to the robot included.
        QTimer.singleShot(0, lambda: window.quit(f"ended by {signal.Signals(number).name}"))

    sys.excepthook = lambda _type, error, _trace: uncaught(error)
    threading.excepthook = lambda arguments: uncaught(arguments.exc_value)
    for name in ENDINGS:
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), end)
    try:
        show(window)
        window.show()
        window.activateWindow()
        gc.freeze()  # the libraries' own objects never need looking at
        application.exec()
    finally:
        window.quit("ended by an error")
        sys.excepthook = sys.__excepthook__


def _while_starting(kind: QtMsgType, _context: QMessageLogContext, message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:  # Qt would abort and dump core
        print(
            "hridesk: no window can open. Check the display, and on Linux the libraries that ./run lists.",
            file=sys.stderr,
        )
        os._exit(1)
    print(message, file=sys.stderr)
