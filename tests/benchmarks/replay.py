"""Opening a log in the replay screen, and seeking in it, with every panel drawn."""

import os
import random
import subprocess
import sys
import time
from pathlib import Path

from tests.benchmarks.commands import long_chase, long_teaching
from tests.benchmarks.measure import median, memory_mb, p99, report
from tests.rigs.program import environment

FRAME_MS = 1000 / 60


def replay(desktop, folder):
    for name, make in (("chase", long_chase), ("teaching", long_teaching)):
        for events in (1_000, 100_000):
            log = make(folder / f"{name}-{events}.jsonl", events)
            label = f"{name}, {events:,} events ({log.stat().st_size / 1e6:.1f} MB)"
            subprocess.run([sys.executable, "-m", __name__, log, label], env=environment(**desktop.env), check=True)


def measure(log, label):
    from PySide6.QtWidgets import QApplication

    from ui.shell.window import Window
    from ui.widgets import turns

    application, window = QApplication([]), Window()
    window.show()
    for module in ("ui.screens.replay", "ui.tasks.chase.board", "ui.tasks.teaching.board"):
        __import__(module)
    began = time.perf_counter()
    window.show_replay(log)
    screen = window.centralWidget()
    while screen.view is None:
        application.processEvents()
        time.sleep(0.002)
    application.processEvents()
    report(f"Open {label}", time.perf_counter() - began, "s", target="about 1 s")
    playhead, luck, seeks = screen.view.playhead, random.Random(1), []
    for _ in range(300):
        began = time.perf_counter()
        playhead.seek(luck.uniform(0, playhead.recording.length))
        while application.processEvents() or turns._waiting:
            pass
        application.processEvents()
        seeks.append((time.perf_counter() - began) * 1000)
    report("  seek and draw, median", median(seeks), "ms", FRAME_MS, "1x of a frame")
    report("  seek and draw, p99", p99(seeks), "ms", FRAME_MS, "1x of a frame")
    report("  memory", memory_mb(os.getpid()), "MB")
    window.close()


if __name__ == "__main__":
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    measure(Path(sys.argv[1]), sys.argv[2])
