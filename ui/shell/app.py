"""Starts Qt, and makes sure that every way out of the program stops the robot and closes the log."""

import gc
import logging
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

import assets
from console.basics.errors import InputError
from ui.shell.window import Window

ENDINGS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
_STAYING = "hridesk: the session is not saved yet, and hridesk will quit once it is. Ctrl+C now quits without it."


def open_window(show: Callable[[Window], None]) -> None:
    """Run the window until it closes. `show` chooses its first screen."""
    sys.setswitchinterval(0.0005)  # how long a busy thread can keep a key waiting
    previous = qInstallMessageHandler(_while_starting)
    application = QApplication(["hridesk"])
    qInstallMessageHandler(previous)
    application.setWindowIcon(QIcon(str(assets.FOLDER / "icon.svg")))
    window = Window()
    printed: set[str] = set()
    warned: list[str] = []

    def uncaught(error: BaseException | None) -> None:
        window.fault(f"Unexpected error: {error!r}.")
        if repr(error) not in printed:  # a panel that fails does so at every drawing
            printed.add(repr(error))
            traceback.print_exception(error)

    def quit_by(name: str) -> None:
        if name == "SIGINT" and warned:
            window.quit_now()
            return
        window.quit(f"ended by {name}")
        if window.live:
            warned.append(name)
            logging.getLogger(__name__).warning(_STAYING)

    def end(number: int, _frame: object) -> None:
        # Left to the event loop, since a handler can run in the middle of anything, a write to the robot included.
        QTimer.singleShot(0, partial(quit_by, signal.Signals(number).name))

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
        window.quit_now()  # with the event loop over, there is nobody left to ask
        sys.excepthook = sys.__excepthook__
    if window.left_unsaved:
        raise InputError(window.left_unsaved)


def _while_starting(kind: QtMsgType, _context: QMessageLogContext, message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:  # Qt would abort and dump core
        print(
            "hridesk: no window can open. Check the display, and on Linux the libraries that ./run lists.",
            file=sys.stderr,
        )
        os._exit(1)
    print(message, file=sys.stderr)
