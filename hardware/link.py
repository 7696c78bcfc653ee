"""The one supervised link to a robot: the stop latch, the lease, the heartbeat and reconnection.

Commands are written by the thread that asks, without blocking, so nothing queues ahead of a stop.
The link's own thread connects, listens and renews.
"""

import math
from collections.abc import Callable, Iterable
from contextlib import suppress
from threading import Event, RLock, Thread

from msgspec.structs import replace

from hardware.commands import Command, Drive, Halt, Ping, RobotError, Stand, Wake
from hardware.drivers.driver import LEASE_S, Connect, Driver, Reply, check_fit
from hardware.meter import Meter, Reading
from hardware.reports import Alarm, Linked, Report, Sensed, Unlinked
from hardware.tickets import Tickets

HEARTBEAT_S = 0.06  # with one poll on top, still under the 100 ms that the robot is promised
SILENCE_S = 0.5
FROZEN_S = 0.35
RETRY_S = 0.5
HANDOVER_S = 0.05  # the STOP after a motion waits this long, in case the next motion takes over
EXPIRY_S = 0.02  # a lease sent this near its end may have run out on the way
ALARMS = {
    "bump": "The robot bumped into something.",
    "cliff": "The robot sensed an edge.",
    "fall": "The robot fell over.",
    "estop": "The robot's stop button was pressed.",
}


def _why(error: Exception) -> str:
    return str(error) if isinstance(error, RobotError) else f"The robot's driver failed: {error!r}."


class Link:
    """`report` gets each piece of news with the time it happened, from any thread, and must not block."""

    def __init__(
        self,
        connect: Connect,
        needs: frozenset[str],
        report: Callable[[Report, float], None],
        clock: Callable[[], float],
    ) -> None:
        self.round_trip_s = 0.0
        self.stops = 0
        self.connect = connect
        self._needs, self._report, self._clock = needs, report, clock
        self._lock = RLock()
        self._closing = Event()
        self._thread = Thread(target=self._run, name="link", daemon=True)
        self._driver: Driver | None = None
        self._down_because = ""
        self._armed = False
        self._drive: Drive | None = None
        self._drive_ends = 0.0
        self._leased_to_end = False
        self._bars = 0
        self._meter = Meter()
        self._worked_at = math.inf
        self._unanswered: dict[int, tuple[float, Command]] = {}
        self._tickets = Tickets()
        self._sent_at = self._answered_at = self._pulsed_at = clock()

    @property
    def failsafe(self) -> str:
        """What ends the linked robot's motion if the console dies."""
        driver = self._driver
        return driver.failsafe.words if driver else ""

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self.stop()
        self._closing.set()
        self._thread.join(timeout=1.0)  # a name look-up cannot be interrupted, and no robot is open during one

    def pulse(self) -> None:
        """The window says that it is alive. Motion and the heartbeat last only while it keeps saying so."""
        with self._lock:
            now = self._clock()
            if self.frozen():
                self._answered_at = now  # the robot was asked nothing meanwhile, so its silence means nothing
            self._pulsed_at = now

    def work(self) -> None:
        """The thread that runs the session says that it is alive. Once it has, it must keep saying so."""
        with self._lock:
            self.frozen()
            self._worked_at = self._clock()

    @property
    def stalled(self) -> bool:
        return self._clock() > self._worked_at + FROZEN_S

    def frozen(self) -> bool:
        """Whether the window has gone quiet. If it or the session has, the robot is stopped before this returns."""
        with self._lock:
            since = self._pulsed_at + FROZEN_S
            frozen = self._clock() > since
            if self._armed and frozen:
                self._alarm("The window froze or the computer slept, so the stop key could not be heard.", since)
            elif self._armed and self.stalled:
                self._alarm("The console stalled, so it could not follow the robot.", self._worked_at + FROZEN_S)
            return frozen

    def stop(self) -> None:
        """Stop and latch, from any thread. Voids every request to arm that was made before it."""
        with self._lock:
            self.stops += 1
            self._armed = False
            self._write(Halt())

    def bar_approach(self) -> None:
        """End any motion toward the participant, from any thread, and send no more until `lift_bar`."""
        with self._lock:
            self._bars += 1
            if self._drive and self._drive.toward:
                self._write(Stand())

    def lift_bar(self) -> None:
        with self._lock:
            self._bars -= 1

    def read_meter(self) -> Reading | None:
        with self._lock:
            return self._meter.read(self._clock())

    def arm(self, stops: int) -> bool:
        """Lift the latch, unless the link is down or a stop has come since `self.stops` read `stops`."""
        with self._lock:
            self._armed = self._driver is not None and stops == self.stops
            if self._armed:
                self._write(Wake())
            return self._armed

    def disarm(self) -> None:
        """Stop and latch in the owner's own order of events, which leaves later requests to arm valid."""
        with self._lock:
            if self._armed:
                self._armed = False
                self._write(Halt())

    def send(self, ticket: int, commands: Iterable[Command], since: float | None = None) -> None:
        """Send now or never: while the latch is down, commands are dropped and so go unacknowledged.

        Ticket 0 asks for no reports. A Drive's seconds count from `since`, or else from now.
        """
        with self._lock:
            for command in commands:
                if self.frozen() or not self._armed or self._driver is None:
                    return
                if isinstance(command, Drive):
                    if self._driver.failsafe.by is None:
                        self._alarm(self.failsafe, self._clock())
                        return
                    ends = (self._clock() if since is None else since) + command.seconds
                    if (command.toward and self._bars) or ends <= self._clock():
                        self._write(Stand())
                        return
                    self._drive, self._drive_ends = command, ends
                if (number := self._write(command)) and ticket:
                    self._tickets.add(ticket, number, command)

    def _write(self, command: Command) -> int | None:
        if self._driver is None:
            return None
        now = self._clock()
        if isinstance(command, Drive):
            command = replace(command, seconds=self._drive_ends - now)
        try:
            number = self._driver.send(command)
        except Exception as error:  # this may be the stop key's own thread
            self._lose(_why(error))
            return None
        self._sent_at, self._unanswered[number] = now, (now, command)
        if isinstance(command, Drive):
            self._meter.sent(number, command, now, *self._lease(now))
        elif isinstance(command, Stand):
            self._meter.sent(number, command, now, now, now)
            self._drive = None
            self._tickets.cut_short()
        return number

    def _lease(self, now: float) -> tuple[float, float]:
        """The earliest and the latest at which the Drive just sent would end by itself."""
        if overrun_s := self._meter.overrun_s:  # it carries no date, so only a later command's answer shows it ended
            self._leased_to_end = False
            return now + min(overrun_s, LEASE_S), math.inf
        ends = min(self._answered_at + LEASE_S, self._drive_ends)
        self._leased_to_end = ends == self._drive_ends
        return ends - self.round_trip_s, min(now + LEASE_S, self._drive_ends)

    def _alarm(self, reason: str, when: float) -> None:
        self.stop()
        self._report(Alarm(reason), when)

    def _lose(self, reason: str) -> None:
        with self._lock:
            driver, self._driver = self._driver, None
            self.stops += 1
            self._armed, self._drive = False, None
            self._meter.lose(self._clock())
            if driver is not None:
                with suppress(Exception):  # a last try on a link known to be bad; the lease is the guarantee
                    driver.send(Halt())
            if reason != self._down_because and not self._closing.is_set():
                self._down_because = reason
                self._report(Unlinked(reason), self._clock())

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                self._serve(self.connect(self._closing))
            except Exception as error:
                self._lose(_why(error))
            self._closing.wait(RETRY_S)

    def _serve(self, driver: Driver) -> None:
        try:
            self._adopt(driver)
            while self._driver is driver and not self._closing.is_set():
                self._attend(driver.receive())
        except Exception as error:
            self._lose(_why(error))  # while the connection is still open for a last STOP
        finally:
            with self._lock:
                self._driver, self._armed = None, False
            driver.close()

    def _attend(self, replies: list[Reply]) -> None:
        with self._lock:
            for reply in replies:
                self._hear(reply)
            self._keep_alive()

    def _adopt(self, driver: Driver) -> None:
        check_fit(driver, self._needs)
        with self._lock:
            self._driver, self._down_because = driver, ""
            self._unanswered, self._tickets, self._answered_at = {}, Tickets(), self._clock()
            self._meter.overrun_s = overrun_s = driver.failsafe.overrun_s
            self._report(Linked(driver.name, driver.verbs, overrun_s), self._answered_at)
            self.stop()

    def _hear(self, reply: Reply) -> None:
        now = self._clock()
        if reply.kind == "event":
            name = reply.text.partition(" ")[0].lower()
            if name in ALARMS or name == "garbled":
                self._meter.doubt(now)
            if name in ALARMS:
                self._alarm(ALARMS[name], now)
            self._report(Sensed(reply.text), now)
            return
        if report := self._tickets.settle(reply):
            self._report(report, now)
        if reply.kind != "done" and (asked := self._unanswered.pop(reply.number, None)):
            sent_at, command = asked
            self._answered_at, self.round_trip_s = now, now - sent_at
            if reply.kind == "ok":
                self._meter.accepted(reply.number, sent_at, now)
            elif isinstance(command, Drive | Stand):
                self._meter.doubt(now)
                expired = isinstance(command, Drive) and now > sent_at + command.seconds - EXPIRY_S
                if self._armed and not expired:
                    self._alarm(f"The robot refused {command.verb}: {reply.text}.", now)

    def _keep_alive(self) -> None:
        now = self._clock()
        if self.frozen():
            return
        if now - self._answered_at > SILENCE_S:
            raise RobotError("The robot stopped answering. Check its cable and power.")
        if self._drive and now >= self._drive_ends + HANDOVER_S:
            self._write(Stand())
        elif now - self._sent_at >= HEARTBEAT_S:
            renews = now < self._drive_ends and not self._leased_to_end
            self._write(self._drive if self._drive and renews else Ping())
