"""`stopwatch.py hridesk|boris ARGUMENTS...` runs either program, and prints how long each piece of handling a key took.

Neither figure includes painting. It imports only the program that it runs, since each has an environment of its own.
"""

import os
import sys
import time


def timed(owner, method, label):
    original = getattr(owner, method)

    def wrapper(*arguments):
        began = time.perf_counter()
        result = original(*arguments)
        os.write(2, f"timed {label} {time.monotonic()} {(time.perf_counter() - began) * 1000}\n".encode())
        return result

    setattr(owner, method, wrapper)


if sys.argv.pop(1) == "boris":
    from boris import core, dialog

    dialog.MessageDialog = lambda *_, **__: "No"  # asked whether to delete the events that are already there
    timed(core.MainWindow, "keyPressEvent", "key")
    core.main()
else:
    from console.live.runner import Runner
    from ui.cli import main
    from ui.input.keys import KeyRouter
    from ui.live.screen import LiveScreen

    timed(KeyRouter, "_route", "key")
    for stage in ("_handle", "_settle", "_save"):
        timed(Runner, stage, "log")
    timed(LiveScreen, "_refresh", "panels")
    main()
