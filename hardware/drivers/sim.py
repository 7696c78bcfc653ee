"""`sim`: the emulated robot inside this process, reached through the same wire protocol and no socket."""

from queue import Empty, SimpleQueue
from threading import Lock

from hardware.drivers.address import Address
from hardware.drivers.driver import POLL_S, Connect
from hardware.drivers.wired import Wired
from hardware.emulator.robot import EmulatedRobot


class SimStream:
    def __init__(self) -> None:
        self._robot = EmulatedRobot("sim")
        self._answers: SimpleQueue[bytes] = SimpleQueue()
        self._lock = Lock()

    def write(self, data: bytes) -> int:
        with self._lock:
            if answer := self._robot.run(data):
                self._answers.put(answer)
        return len(data)

    def read(self) -> bytes:
        try:
            return self._answers.get(timeout=POLL_S)
        except Empty:
            self.write(b"")  # lets the robot's time pass
            return b""

    def close(self) -> None:
        """There is nothing to release."""


def parse(address: Address) -> Connect:
    if address.url.lower() != "sim":
        raise ValueError(address.url)
    return Wired(SimStream)
