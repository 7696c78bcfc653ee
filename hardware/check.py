"""Tries a robot against the wire protocol, or through its driver if it speaks something else."""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from threading import Event

from msgspec import Struct

from hardware import wire
from hardware.commands import Command, Drive, Halt, Ping, RobotError, Say, Wake
from hardware.drivers.driver import Connect, Driver, Reply, check_fit
from hardware.drivers.wired import WireDriver
from hardware.link import HEARTBEAT_S, SILENCE_S

PINGS = 10
CLOCK_S = 0.5
SPEECH_S = 10.0
NUDGE = Drive(-50, 0, wire.LEASE_MS / 1000)  # away from the participant


class Check(Struct, frozen=True):
    passed: bool
    words: str


def check(connect: Connect, move: bool) -> Iterator[Check]:
    """No wheel turns unless `move` is set. A robot that cannot be reached, or is lost, raises RobotError."""
    driver = connect(Event())
    try:
        yield from _Examiner(driver).findings(move)
    finally:
        with suppress(RobotError):  # the error that is already on its way says why
            driver.send(Halt())
        driver.close()


class _Examiner:
    def __init__(self, driver: Driver) -> None:
        self._driver = driver
        self._heard: list[Reply] = []

    def findings(self, move: bool) -> Iterator[Check]:
        driver = self._driver
        yield Check(True, f"{driver.name} answers, and supports {', '.join(sorted(driver.verbs)) or 'no verb'}")
        yield self._expect("ok", "STOP is accepted", driver.send(Halt()))
        yield self._heartbeat()
        if isinstance(driver, WireDriver):
            yield from self._wire(driver)
        else:
            yield Check(driver.failsafe.by is not None, driver.failsafe.words.rstrip("."))
        if move:
            check_fit(driver, frozenset({Drive.verb}))
            yield self._nudge()

    def _heartbeat(self) -> Check:
        trips = []
        for _ in range(PINGS):
            began = time.perf_counter()
            if not (finding := self._expect("ok", "PING is answered", self._driver.send(Ping()))).passed:
                return finding
            trips.append((time.perf_counter() - began) * 1000)
        return Check(True, f"PING is answered, in {statistics.median(trips):.1f} ms (at worst {max(trips):.1f})")

    def _wire(self, driver: WireDriver) -> Iterator[Check]:
        yield self._clock(driver)
        yield self._expect("refused", "An unknown verb is refused", driver.write("FLY"))
        yield self._expect("refused", "An unknown version is refused", driver.write("HELLO 99"))
        yield self._expect("ok", "A line may end in CR LF", driver.write("PING", _with_return))
        damaged = driver.write("PING", _with_bad_checksum)
        yield self._expect("ok", "It carries on after a bad checksum", driver.send(Ping()))
        yield Check(Reply("ok", damaged) not in self._heard, "A line with a bad checksum is not obeyed")
        if Drive.verb in driver.verbs:
            for kind, words, ahead_ms in (
                ("ok", "DRIVE at speed 0 is accepted", wire.LEASE_MS),
                ("refused", "An expired lease is refused", -100),
                ("refused", "A lease of over 1 s is refused", 2 * wire.MAX_LEASE_MS),
            ):
                self._ask(Ping())
                until = (driver.robot_clock + ahead_ms) % wire.CLOCK_WRAP
                yield self._expect(kind, words, driver.write(f"DRIVE 0 0 {until}"))
            yield self._expect("refused", "DRIVE without a lease is refused", driver.write("DRIVE 0 0"))
        if Say.verb in driver.verbs:
            number = driver.send(Say("Test"))
            spoken = self._keep_talking(SPEECH_S, lambda: Reply("done", number) in self._heard)
            yield Check(spoken, "SAY is followed by its done event")

    def _clock(self, driver: WireDriver) -> Check:
        self._ask(Ping())
        began, first = time.monotonic(), driver.robot_clock
        self._keep_talking(CLOCK_S, lambda: False)
        ours, theirs = (time.monotonic() - began) * 1000, wire.ms_between(first, driver.robot_clock)
        return Check(ours / 2 < theirs < ours * 2, f"Its clock counts milliseconds ({theirs} in {ours:.0f})")

    def _nudge(self) -> Check:
        self._ask(Wake())
        finding = self._expect("ok", "One DRIVE is accepted. See that it backed about 2 cm", self._driver.send(NUDGE))
        self._keep_talking(2 * NUDGE.seconds, lambda: False)  # no STOP yet, so that the lease is seen to end it
        return finding

    def _keep_talking(self, seconds: float, enough: Callable[[], bool]) -> bool:
        deadline = time.monotonic() + seconds
        while not enough() and time.monotonic() < deadline:
            time.sleep(HEARTBEAT_S)
            self._ask(Ping())
        return enough()

    def _ask(self, command: Command) -> None:
        if not self._answer(self._driver.send(command)):
            raise RobotError("The robot stopped answering. Check its cable and power.")

    def _expect(self, kind: str, words: str, number: int) -> Check:
        answer = self._answer(number)
        if answer is None:
            return Check(False, f"{words}: no answer came in {SILENCE_S * 1000:.0f} ms")
        if answer.kind != kind:
            return Check(False, f"{words}: the robot answered {'OK' if answer.kind == 'ok' else 'ERR'} {answer.text}")
        return Check(True, words)

    def _answer(self, number: int) -> Reply | None:
        deadline = time.monotonic() + SILENCE_S
        while time.monotonic() < deadline:
            self._heard += (replies := self._driver.receive())
            for reply in replies:
                if reply.number == number and reply.kind in ("ok", "refused"):
                    return reply
        return None


def _with_return(body: str) -> bytes:
    return wire.frame(body)[:-1] + b"\r\n"


def _with_bad_checksum(body: str) -> bytes:
    line = wire.frame(body)
    return b"%s%02X\n" % (line[:-3], int(line[-3:-1], 16) ^ 0x55)
