"""The driver for robots that speak the wire protocol, over any byte stream."""

import re
import time
from collections.abc import Callable
from threading import Event

from hardware import wire
from hardware.commands import Command, Do, Drive, RobotError, Say
from hardware.drivers.driver import Driver, Failsafe, Reply
from hardware.drivers.stream import Stream, read_from, write_to

HELLO_FOR_S = 3.0  # opening its port resets an Arduino, which then takes this long to listen
HELLO_EVERY_S = 0.2

_ANSWER = re.compile(r"(\d{1,10}) (OK|ERR|EVENT) (\d{1,10})(?: (.*))?", re.ASCII)
_DONE = re.compile(r"done (\d{1,10})", re.ASCII)


class WireDriver(Driver):
    failsafe = Failsafe("robot", f"If the console dies, the robot stops as its {wire.LEASE_MS} ms lease runs out.", 0.0)

    def __init__(self, stream: Stream) -> None:
        self.name = ""
        self.verbs = frozenset()
        self._stream = stream
        self._lines = wire.Lines()
        self._sent = 0
        self._heard = (0, 0.0)  # the robot's clock in its last answer, and ours when that came

    @property
    def robot_clock(self) -> int:
        return self._heard[0]

    def greet(self, cancelled: Event) -> None:
        """Repeat HELLO until it is answered. Anything else is passed over: a board may print a banner as it boots."""
        began = time.monotonic()
        heard = False
        while (waited := time.monotonic() - began) < HELLO_FOR_S and not cancelled.is_set():
            if waited >= self._sent * HELLO_EVERY_S:
                self.write(f"HELLO {wire.VERSION}")
            data = read_from(self._stream)
            heard = heard or bool(data)
            for body in self._lines.feed(data):
                answer = _ANSWER.fullmatch(body or "")
                if not answer or not 1 <= int(answer[1]) <= self._sent:
                    continue
                if answer[2] == "ERR":
                    raise RobotError(f"The robot refused wire protocol {wire.VERSION}: {answer[4]}.")
                if words := (answer[4] or "").split():
                    self.name, self.verbs = words[0], frozenset(words[1:])
                    self._heard = (int(answer[3]), time.perf_counter())
                    return
        if heard:
            raise RobotError("The robot answers, but not in the wire protocol. Check its firmware and baud rate.")
        raise RobotError("The robot is silent. Check that it is switched on and runs the wire protocol.")

    def send(self, command: Command) -> int:
        match command:
            case Drive():
                # Counted from the last reading heard, so that a command held up on the way has expired on arrival.
                # That reading was already old when it came, so the robot stops a little early and never late.
                clock, heard_at = self._heard
                lease_ms = min(int((time.perf_counter() - heard_at + command.seconds) * 1000), wire.LEASE_MS)
                until = (clock + lease_ms) % wire.CLOCK_WRAP
                return self.write(f"DRIVE {command.mm_s} {command.deg_s} {until}")
            case Say(words) | Do(words):
                return self.write(f"{command.verb} {words}")
            case _:
                return self.write(command.verb)

    def write(self, body: str, frame: Callable[[str], bytes] = wire.frame) -> int:
        self._sent += 1
        write_to(self._stream, frame(f"{self._sent} {body}"))
        return self._sent

    def receive(self) -> list[Reply]:
        return [self._parse(body) for body in self._lines.feed(read_from(self._stream))]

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
        if wire.ms_between(self.robot_clock, clock) < 0:
            raise RobotError("The robot restarted. Check its battery.")
        self._heard = (clock, time.perf_counter())
        return Reply("ok" if kind == "OK" else "refused", number, text)


class Wired:
    """A way to connect to a wire-protocol robot through the streams that `open_stream` makes."""

    def __init__(self, open_stream: Callable[[], Stream]) -> None:
        self._open_stream = open_stream

    def __call__(self, cancelled: Event) -> WireDriver:
        driver = WireDriver(self._open_stream())
        try:
            driver.greet(cancelled)
        except RobotError:
            driver.close()
            raise
        return driver
