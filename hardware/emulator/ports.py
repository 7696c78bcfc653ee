"""Where the emulated robot can be reached: a loopback socket, or a pseudo-terminal that acts as a serial port."""

import os
import select
import socket
import sys
from contextlib import suppress
from threading import Event
from typing import Protocol

from hardware.commands import RobotError
from hardware.emulator.robot import EmulatedRobot

TICK_S = 0.005


class Port(Protocol):
    url: str

    def read(self) -> bytes:
        """Whatever the console sent, waiting TICK_S at most."""

    def write(self, data: bytes) -> None:
        """Like a UART, drops what nobody is there to read."""

    def close(self) -> None: ...


class LoopbackPort:
    """Serves one console at a time, and hangs up on a second."""

    def __init__(self, port: int = 0) -> None:
        try:
            self._server = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            raise RobotError(f"Cannot listen on port {port} ({error.strerror}). Choose another port.") from error
        self._console: socket.socket | None = None
        self.url = f"tcp://127.0.0.1:{self._server.getsockname()[1]}"

    def read(self) -> bytes:
        ready = select.select([self._server, *([self._console] if self._console else [])], [], [], TICK_S)[0]
        if self._console and self._console in ready:
            with suppress(OSError):
                if data := self._console.recv(4096):
                    return data
            self._console.close()
            self._console = None
        if self._server in ready:
            caller = self._server.accept()[0]
            if self._console:
                caller.close()
            else:
                caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                caller.setblocking(False)
                self._console = caller
        return b""

    def write(self, data: bytes) -> None:
        if self._console:
            with suppress(OSError):
                self._console.send(data)

    def close(self) -> None:
        if self._console:
            self._console.close()
        self._server.close()


class PtyPort:
    def __init__(self) -> None:
        if sys.platform == "win32":
            raise RobotError("Windows has no pseudo-terminals. Leave out --pty to use a loopback socket.")
        import tty

        # The console's end stays open here too, so that a console can come and go.
        self._ours, self._theirs = os.openpty()
        tty.setraw(self._theirs)
        os.set_blocking(self._ours, False)
        self.url = f"serial:{os.ttyname(self._theirs)}"

    def read(self) -> bytes:
        return os.read(self._ours, 4096) if select.select([self._ours], [], [], TICK_S)[0] else b""

    def write(self, data: bytes) -> None:
        with suppress(BlockingIOError):
            os.write(self._ours, data)

    def close(self) -> None:
        os.close(self._ours)
        os.close(self._theirs)


def serve(robot: EmulatedRobot, port: Port, until: Event) -> None:
    try:
        while not until.is_set():
            if answer := robot.run(port.read()):
                port.write(answer)
    finally:
        port.close()
