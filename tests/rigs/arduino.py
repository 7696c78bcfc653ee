"""The reference firmware, compiled for an Uno and run in simavr."""

import atexit
import shutil
import socket
import subprocess
import tempfile
import threading
import time
from functools import cache
from pathlib import Path

import pytest

from tests.rigs.program import ROOT

TOOLS = ("/usr/share/arduino/Arduino.mk", "/usr/include/simavr/sim_avr.h")


@cache
def _built():
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    sketch = ROOT / "hardware" / "firmware" / "two_wheel_base"
    subprocess.run(["make", "-j2", f"OBJDIR={folder}", "TARGET=base"], cwd=sketch, check=True, capture_output=True)
    source = Path(__file__).with_name("avr_board.c")
    subprocess.run(["cc", "-O1", source, "-o", folder / "board", "-lsimavr", "-lelf"], check=True)
    return folder / "board", folder / "base.elf"


class Arduino:
    def __init__(self):
        if not all(Path(tool).exists() for tool in TOOLS):
            pytest.skip("needs arduino-mk and libsimavr-dev")
        self.motors = [(0.0, 0, 0, 0)]  # (time, the board's milliseconds, left duty, right duty)
        self._uart, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                [*_built(), str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                bufsize=0,
            )
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()

    @property
    def duties(self):
        return self.motors[-1][2:]

    @property
    def moving(self):
        return any(self.duties)

    @property
    def orders(self):
        return sum(any(change[2:]) for change in self.motors)

    def dial(self):
        return self._uart.dup()

    def switch(self, letter):
        self._process.stdin.write(letter.encode())

    def bump(self):
        self.switch("B")

    def reboot(self):
        self.switch("r")

    def close(self):
        self._process.stdin.close()
        self._process.wait()
        self._thread.join()
        self._process.stdout.close()
        self._uart.close()

    def _watch(self):
        for line in self._process.stdout:
            if line.startswith(b"motors"):
                self.motors.append((time.monotonic(), *map(int, line.split()[1:])))
