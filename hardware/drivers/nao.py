"""`nao://HOST[:PORT]`: NAO and Pepper, through the qi library.

A call to a frozen robot never returns, so every call is asynchronous and only answers show that it is alive.
"""

import math
import time
from collections import deque
from collections.abc import Mapping
from functools import partial
from importlib.util import find_spec
from itertools import count
from threading import Event
from typing import Any

from msgspec import Struct

from hardware import wire
from hardware.commands import Command, Do, Drive, Halt, RobotError, Say, Stand, Wake
from hardware.drivers.address import Address, look_up_gesture
from hardware.drivers.driver import POLL_S, Connect, Driver, Failsafe, Reply, broken, unreachable

USUAL_PORT = 9559
ANSWER_S = 3.0
FAREWELL_MS = 100
MOVE_S = wire.LEASE_MS / 1000
MAX_MM_S, MAX_DEG_S = 350, 55
GESTURES = {
    "nod": "animations/Stand/Gestures/Yes_1",
    "smile": "animations/Stand/Gestures/Enthusiastic_5",
    "wave": "animations/Stand/Gestures/Hey_1",
    "reward": "animations/Stand/Gestures/Enthusiastic_4",
    "place": "animations/Stand/Gestures/Explain_1",
}
EVENTS = {
    "LeftBumperPressed": "bump left",
    "RightBumperPressed": "bump right",
    "BackBumperPressed": "bump back",
    "robotHasFallen": "fall",
    "ALMotion/MoveFailed": "move failed",
}
_ASLEEP = "it is not standing. Arming wakes it, so arm it again once it is up"


class _NoOptions(Struct):
    pass


class NaoDriver(Driver):
    name = "NAOqi"
    verbs = frozenset({Drive.verb, Say.verb, Do.verb})
    failsafe = Failsafe(
        "robot", f"If the console dies, the robot ends its {MOVE_S:g} s move, its step, and any gesture or phrase."
    )

    def __init__(self, session: Any, gestures: Mapping[str, str]) -> None:
        self._session, self._gestures = session, gestures
        self._numbers = count(1)
        self._asked: deque[tuple[int, Any]] = deque()  # after each command, whether the robot is awake
        self._calls: deque[tuple[int, Command, Any]] = deque()
        self._news: deque[Reply] = deque()
        self._stirred = Event()
        self._subscriptions: list[tuple[Any, int]] = []
        self._awake = False
        self._rising: Any = None
        self._stance: Any = None
        self._walk: Any = None
        self._stopping: Any = None
        self._move: tuple[int, int] | None = None
        self._moved_at = 0.0
        self._playing: list[tuple[Command, Any]] = []

    def introduce(self, host: str, port: int, cancelled: Event) -> None:
        def answer(future: Any) -> Any:
            deadline = time.monotonic() + ANSWER_S
            while not future.isFinished():
                if cancelled.is_set() or time.monotonic() > deadline:
                    raise unreachable(host, port, "it does not answer")
                future.wait(int(POLL_S * 1000))
            if not future.hasValue(0):
                raise unreachable(host, port, _failure(future))
            return future.value()

        answer(self._session.connect(f"tcp://[{host}]:{port}" if ":" in host else f"tcp://{host}:{port}", _async=True))
        self._motion, self._speech, self._player, memory, life = (
            answer(self._session.service(f"AL{name}", _async=True))
            for name in ("Motion", "TextToSpeech", "AnimationPlayer", "Memory", "AutonomousLife")
        )
        if answer(life.getState(_async=True)) != "disabled":
            raise RobotError(
                "The robot's Autonomous Life is on, so it would move by itself. Press its chest button twice."
            )
        self._awake = answer(self._motion.robotIsWakeUp(_async=True))
        for key, event in EVENTS.items():
            subscriber = answer(memory.subscriber(key, _async=True))
            link = answer(subscriber.signal.connect(partial(self._sense, event), _async=True))
            self._subscriptions.append((subscriber, link))

    def send(self, command: Command) -> int:
        number = next(self._numbers)
        try:
            if refusal := self._obey(command, number):
                self._news.append(Reply("refused", number, refusal))
            else:
                self._asked.append((number, self._motion.robotIsWakeUp(_async=True)))
        except RuntimeError as error:
            raise broken(error) from error
        self._stirred.set()
        return number

    def receive(self) -> list[Reply]:
        if not self._asked:
            self._stirred.wait(POLL_S)
            self._stirred.clear()
        else:
            self._asked[0][1].wait(int(POLL_S * 1000))
        replies = []
        while self._asked and self._asked[0][1].isFinished():
            number, future = self._asked.popleft()
            if not future.hasValue(0):
                raise broken(_failure(future))
            self._awake = future.value()
            replies.append(Reply("ok", number))
        for _ in range(len(self._calls)):
            number, command, future = call = self._calls.popleft()
            if not future.isFinished():
                self._calls.append(call)
            elif isinstance(command, Say | Do):
                replies.append(
                    Reply("done", number) if future.hasValue(0) else Reply("refused", number, _failure(future))
                )
            elif future.hasError(0):
                raise broken(_failure(future))
        return replies + [self._news.popleft() for _ in range(len(self._news))]

    def close(self) -> None:
        if self._asked:
            self._asked[-1][1].wait(FAREWELL_MS)  # so that the last stop leaves before the socket closes
        self._session.close()

    def _obey(self, command: Command, number: int) -> str:
        """Returns why not, if the command is refused."""
        standing = self._awake and not _running(self._rising)
        match command:
            case Stand():
                self._stop(command, number)
            case Wake() if not self._awake and not _running(self._rising):
                self._rising, self._stance = self._call(command, number, self._motion.wakeUp), None
            case Drive() | Do() if not standing:
                return _ASLEEP
            case Drive() if abs(command.mm_s) > MAX_MM_S or abs(command.deg_s) > MAX_DEG_S:
                return f"it goes no faster than {MAX_MM_S} mm/s and {MAX_DEG_S} deg/s"
            case Drive():
                self._drive(command, number)
            case Say(text):  # a backslash would begin an order to the synthesiser
                self._play(command, number, self._speech.say, text.replace("\\", " "))
            case Do(name):
                try:
                    self._play(command, number, self._player.run, _animation(name, self._gestures))
                except RobotError as error:
                    return str(error).rstrip(".")
            case _ if not self._move and _running(self._walk) and not _running(self._stopping):
                self._stop_walking(command, number)  # the last move overtook its stop
        return ""

    def _drive(self, drive: Drive, number: int) -> None:
        """moveToward would go on for ever. Each short moveTo ends by itself, and replaces the one before."""
        self._stance = self._stance or self._call(drive, number, self._motion.moveInit)
        now, velocity = time.monotonic(), drive.velocity
        if self._stance.isRunning() or (velocity == self._move and now - self._moved_at < MOVE_S / 3):
            return
        self._move, self._moved_at = velocity, now
        x, turn = drive.mm_s / 1000 * MOVE_S, math.radians(drive.deg_s) * MOVE_S
        self._walk = self._call(drive, number, self._motion.moveTo, x, 0.0, turn, MOVE_S)

    def _stop(self, command: Stand, number: int) -> None:
        """The robot runs calls side by side, so a needless stop could overtake the command that follows it."""
        everything = isinstance(command, Halt)
        if everything or self._move:
            self._stop_walking(command, number)
        playing = [(what, future) for what, future in self._playing if future.isRunning()]
        self._move, self._playing = None, []
        for what, future in playing:
            if isinstance(what, Do):
                future.cancel()
        if everything or any(isinstance(what, Say) for what, _ in playing):
            self._call(command, number, self._speech.stopAll)

    def _stop_walking(self, command: Command, number: int) -> None:
        self._stopping = self._call(command, number, self._motion.stopMove)  # killMove is quicker, but can topple it

    def _play(self, command: Command, number: int, method: Any, argument: str) -> None:
        self._playing = [(what, future) for what, future in self._playing if future.isRunning()]
        self._playing.append((command, self._call(command, number, method, argument)))

    def _call(self, command: Command, number: int, method: Any, *arguments: object) -> Any:
        future = method(*arguments, _async=True)
        self._calls.append((number, command, future))
        return future

    def _sense(self, event: str, value: object = None) -> None:
        if value or not event.startswith("bump"):  # a bumper also reports its release
            self._news.append(Reply("event", text=event))
            self._stirred.set()


def _running(future: Any) -> bool:
    return future is not None and bool(future.isRunning())


def _failure(future: Any) -> str:
    return " ".join(future.error(0).split()) if future.hasError(0) else "it was cancelled"


def _animation(name: str, gestures: Mapping[str, str]) -> str:
    return name if "/" in name else look_up_gesture(name, gestures)[0]


def parse(address: Address) -> Connect:
    host, port = address.place(USUAL_PORT)
    address.options(_NoOptions, families=("do",))
    gestures = GESTURES | address.family("do")
    for name in address.gestures:
        _animation(name, gestures)
    if not find_spec("qi"):
        raise RobotError('NAO and Pepper need the nao extra. In hridesk\'s folder, run: pip install ".[nao]"')

    def connect(cancelled: Event) -> Driver:
        import qi

        qi.logging.setLevel(qi.logging.SILENT)  # it would print to standard output
        driver = NaoDriver(qi.Session(), gestures)
        try:
            driver.introduce(host, port, cancelled)
        except Exception:
            driver.close()
            raise
        return driver

    return connect
