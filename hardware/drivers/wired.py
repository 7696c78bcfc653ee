"""The driver for robots that speak the wire protocol, over any byte stream."""

import re
import time
from collections.abc import Callable
from threading import Event
from typing import Protocol

from hardware import wire
from hardware.commands import Command, Do, Drive, RobotError, Say
from hardware.drivers.driver import Connect, Driver, Reply

HELLO_FOR_S = 3.0  # opening its port resets an Arduino, which then takes this long to listen
HELLO_EVERY_S = 0.2

_ANSWER = re.compile(r"(\d{1,10}) (OK|ERR|EVENT) (\d{1,10})(?: (.*))?", re.ASCII)
_DONE = re.compile(r"done (\d{1,10})", re.ASCII)


class Stream(Protocol):
    """Bytes to and from a robot. A broken stream raises OSError."""

    def write(self, data: bytes) -> int:
        """Never blocks. Returns how many bytes were taken."""

    def read(self) -> bytes:
        """Waits POLL_S at most, and returns nothing if nothing came."""

    def close(self) -> None: ...


class WireDriver:
    def __init__(self, stream: Stream) -> None:
        self.name = ""
        self.verbs: frozenset[str] = frozenset()
        self._stream = stream
        self._lines = wire.Lines()
        self._sent = 0
        self._robot_clock = 0

    def greet(self, cancelled: Event) -> None:
        """Repeat HELLO until it is answered. Anything else is passed over: a board may print a banner as it boots."""
        began = time.monotonic()
        heard = False
        while (waited := time.monotonic() - began) < HELLO_FOR_S and not cancelled.is_set():
            if waited >= self._sent * HELLO_EVERY_S:
                self._write(f"HELLO {wire.VERSION}")
            data = self._read()
            heard = heard or bool(data)
            for body in self._lines.feed(data):
                answer = _ANSWER.fullmatch(body or "")
                if not answer or not 1 <= int(answer[1]) <= self._sent:
                    continue
                if answer[2] == "ERR":
                    raise RobotError(f"The robot refused wire protocol {wire.VERSION}: {answer[4]}.")
                if words := (answer[4] or "").split():
                    self.name, self.verbs = words[0], frozenset(words[1:])
                    self._robot_clock = int(answer[3])
                    return
        if heard:
            raise RobotError("The robot answers, but not in the wire protocol. Check its firmware and baud rate.")
        raise RobotError("The robot is silent. Check that it is switched on and runs the wire protocol.")

    def send(self, command: Command) -> int:
        match command:
            case Drive():
                # Counted from the last reading heard, so that a command held up on the way has expired on arrival.
                until = (self._robot_clock + wire.LEASE_MS) % wire.CLOCK_WRAP
                return self._write(f"DRIVE {command.mm_s} {command.deg_s} {until}")
            case Say(words) | Do(words):
                return self._write(f"{command.verb} {words}")
            case _:
                return self._write(command.verb)

    def receive(self) -> list[Reply]:
        return [self._parse(body) for body in self._lines.feed(self._read())]

    def close(self) -> None:
        self._stream.close()

    def _parse(self, body: str | None) -> Reply:
        answer = _ANSWER.fullmatch(body or "")
        if not answer:  # it may have been a bump, so it cannot be passed over
            raise RobotError("The robot sent a garbled line. Check the cable.")
        number, kind, clock, text = int(answer[1]), answer[2], int(answer[3]), answer[4] or ""
        if kind == "EVENT":
            done = _DONE.fullmatch(text)
            return Reply("done", int(done[1])) if done else Reply("event", text=text)
        if wire.ms_between(self._robot_clock, clock) < 0:
            raise RobotError("The robot restarted. Check its battery.")
        self._robot_clock = clock
        return Reply("ok" if kind == "OK" else "refused", number, text)

    def _write(self, body: str) -> int:
        self._sent += 1
        line = wire.frame(f"{self._sent} {body}")
        try:
            taken = self._stream.write(line)
        except OSError as error:
            raise _broken(error) from error
        if taken < len(line):
            raise RobotError("The robot stopped reading its commands.")
        return self._sent

    def _read(self) -> bytes:
        try:
            return self._stream.read()
        except OSError as error:
            raise _broken(error) from error


def _broken(error: OSError) -> RobotError:
    return RobotError(f"The connection to the robot broke ({error.strerror or error}). Check its cable and power.")


def over(open_stream: Callable[[], Stream]) -> Connect:
    """A way to connect to a wire-protocol robot through the streams that `open_stream` makes."""

    def connect(cancelled: Event) -> Driver:
        driver = WireDriver(open_stream())
        try:
            driver.greet(cancelled)
        except RobotError:
            driver.close()
            raise
        return driver

    return connect
