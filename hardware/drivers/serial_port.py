"""`serial:PORT[?baud=N]`, through pyserial."""

import errno
import re

import serial

from hardware.commands import RobotError
from hardware.drivers import wired
from hardware.drivers.driver import POLL_S, Connect

DEFAULT_BAUD = 115200
# Enough for the longest line to leave the UART. With a time-out of 0, pyserial spins for ever on a full buffer.
WRITE_S = 0.05

_URL = re.compile(r"serial:(?://)?([^?\0]+)(?:\?baud=([1-9]\d{1,6}))?", re.IGNORECASE)
_BUSY = "is in use. Close the other program that has it open"
_ADVICE = {
    errno.ENOENT: "does not exist. Check the cable and the port's name",
    errno.EACCES: "is not open to this user. On Linux, join the dialout group",
    errno.EBUSY: _BUSY,
    errno.EAGAIN: _BUSY,
}


class SerialStream:
    def __init__(self, port: str, baud: int) -> None:
        try:
            self._port = serial.Serial(port, baud, timeout=POLL_S, write_timeout=WRITE_S, exclusive=True)
        except (OSError, ValueError) as error:
            advice = _ADVICE.get(
                getattr(error, "errno", 0), f"cannot be opened ({error}). Check that no other program has it open"
            )
            raise RobotError(f"The serial port {port} {advice}.") from error

    def write(self, data: bytes) -> int:
        return self._port.write(data) or 0

    def read(self) -> bytes:
        return self._port.read(self._port.in_waiting or 1)

    def close(self) -> None:
        self._port.close()


def parse(url: str) -> Connect:
    parts = _URL.fullmatch(url)
    if not parts:
        raise ValueError(url)
    return wired.over(lambda: SerialStream(parts[1], int(parts[2] or DEFAULT_BAUD)))
