"""`python -m tests.rigs.disk ...` is hridesk on a disk that the test can stall or fill.

While the file $DISK_SWITCH exists, writes under $DISK_UNDER wait if it says `stalled`, and find no room if it says
`full`. The program says each change of its banner on standard error.
"""

import errno
import io
import os
import sys
import time
from pathlib import Path

from ui.cli import main
from ui.widgets.bars import Banner


def state():
    try:
        with io.FileIO(os.environ["DISK_SWITCH"]) as switch:
            return switch.read().decode()
    except FileNotFoundError:
        return ""


class File(io.FileIO):
    def write(self, data):
        while state() == "stalled":
            time.sleep(0.01)
        if state() == "full":
            raise OSError(errno.ENOSPC, "No space left on device")
        return super().write(data)


def open_on_the_disk(path, mode="r", *arguments, real=Path.open, **options):
    ours = str(path).startswith(os.environ["DISK_UNDER"]) and mode in ("xb", "wb", "r+b")
    return File(path, mode) if ours else real(path, mode, *arguments, **options)


def tell(banner, value, real=Banner.present):
    if value != banner.value:
        print(f"banner: {value[1]}", file=sys.stderr, flush=True)
    real(banner, value)


if __name__ == "__main__":
    Path.open, Banner.present = open_on_the_disk, tell
    main()
