"""The robot's side of the wire protocol: bytes and time in, bytes out."""

import re
import time
from collections.abc import Callable

from hardware import wire

VERBS = ("PING", "DRIVE", "STOP", "SAY", "DO")
MAX_MM_S = 500
MAX_DEG_S = 180
MAX_COMMAND_BYTES = 64
SPEECH_MS_PER_LETTER = 45
GESTURE_MS = 700

_COMMAND = re.compile(r"(\d{1,10}) (\S+)(?: (.*))?", re.ASCII)
_DRIVE = re.compile(r"(-?\d+) (-?\d+) (\d+)", re.ASCII)


def _uptime_ms() -> int:
    return int(time.perf_counter() * 1000)


class _RefusalError(Exception):
    pass


class EmulatedRobot:
    """`tell` hears each change in what the robot is doing, in words."""

    def __init__(
        self,
        name: str = "emulator",
        tell: Callable[[str], None] = lambda _: None,
        clock: Callable[[], int] = _uptime_ms,
        verbs: tuple[str, ...] = VERBS,
    ) -> None:
        self.velocity = (0, 0)
        self._name, self._tell, self._clock, self._verbs = name, tell, clock, verbs
        self._lines = wire.Lines()
        self._lease_ends = self._heard_at = clock()
        self._playing: dict[int, int] = {}  # when each SAY or DO ends, by its sequence number

    def run(self, data: bytes = b"") -> bytes:
        """Catch up with the clock, obey the lines that `data` completes, and return what the robot sends."""
        now = self._clock()
        if now >= self._lease_ends:
            self._move((0, 0), "lease expired")
        if now - self._heard_at > wire.LEASE_MS:
            self._hush()
        done = [number for number, ends in self._playing.items() if now >= ends]
        for number in done:
            del self._playing[number]
        events = [self.event(f"done {number}") for number in done]
        return b"".join(events + [self._answer(body, now) for body in self._lines.feed(data)])

    def event(self, name: str) -> bytes:
        return wire.frame(f"0 EVENT {self._clock() % wire.CLOCK_WRAP} {name}")

    def _answer(self, body: str | None, now: int) -> bytes:
        command = _COMMAND.fullmatch(body or "")
        if not command:
            self._move((0, 0), "bad line")
            self._hush()
            return self.event("garbled")
        self._heard_at = now
        number, verb, clock = int(command[1]), command[2], now % wire.CLOCK_WRAP
        try:
            if verb != "SAY" and len(wire.frame(command[0])) > MAX_COMMAND_BYTES:
                raise _RefusalError("too long")
            return wire.frame(f"{number} OK {clock}{self._obey(number, verb, command[3] or '', now)}")
        except _RefusalError as refusal:
            return wire.frame(f"{number} ERR {clock} {refusal}")

    def _obey(self, number: int, verb: str, arguments: str, now: int) -> str:
        if verb == "HELLO":
            if arguments != str(wire.VERSION):
                raise _RefusalError("unknown version")
            return f" {self._name} {' '.join(self._verbs)}"
        if verb not in self._verbs:
            raise _RefusalError("unknown verb")
        if verb == "DRIVE" and (drive := _DRIVE.fullmatch(arguments)):
            self._drive(*map(int, drive.groups()), now=now)
        elif verb == "STOP" and not arguments:
            self._move((0, 0), "told to stop")
            self._hush()
        elif verb == "SAY" and arguments:
            self._playing[number] = now + SPEECH_MS_PER_LETTER * len(arguments)
            self._tell(f"saying {arguments}")
        elif verb == "DO" and arguments:
            self._playing[number] = now + GESTURE_MS
            self._tell(f"doing {arguments}")
        elif verb != "PING" or arguments:
            raise _RefusalError("bad arguments")
        return ""

    def _drive(self, mm_s: int, deg_s: int, until: int, *, now: int) -> None:
        lease = wire.ms_between(now, until)
        if until >= wire.CLOCK_WRAP or not 0 < lease <= wire.MAX_LEASE_MS:
            raise _RefusalError("lease expired" if lease <= 0 else "lease too long")
        self._lease_ends = now + lease
        self._move((max(-MAX_MM_S, min(MAX_MM_S, mm_s)), max(-MAX_DEG_S, min(MAX_DEG_S, deg_s))), "speed 0")

    def _move(self, velocity: tuple[int, int], why_still: str) -> None:
        if velocity != self.velocity:
            self.velocity = velocity
            self._tell("moving {} mm/s {} deg/s".format(*velocity) if any(velocity) else f"still ({why_still})")

    def _hush(self) -> None:
        if self._playing:
            self._playing.clear()
            self._tell("cut short")
