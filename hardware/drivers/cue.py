"""`cue`: a robot that a person drives with its own remote, told what to do by a window and a voice."""

import time
from collections import deque
from collections.abc import Callable
from itertools import count
from threading import Event
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from hardware.commands import Command, Do, Drive, Halt, Ping, RobotError, Say, Stand, Wake
from hardware.drivers.address import Address
from hardware.drivers.driver import POLL_S, Connect, Driver, Failsafe, Reply
from hardware.voice import Voice

SPEECH_S_PER_LETTER = 0.07
_HIDDEN = "The cue window is not on screen. Bring it back."


class Options(Struct, frozen=True):
    gesture_s: Annotated[float, Meta(ge=0.1, le=600)] = 3.0  # how long the person is given for a gesture


class Cue(Struct, frozen=True):
    """What the person is to do now. `number` is that of the last command which it shows."""

    number: int = 0
    motion: Drive | Stand = Halt()
    expressions: tuple[tuple[int, Say | Do], ...] = ()
    no_sound: str = ""


def wording(command: Drive | Stand | Say | Do) -> str:
    match command:
        case Drive(mm_s, deg_s):
            way = "Forward" if mm_s > 0 else "Back" if mm_s < 0 else "Turn" if deg_s else "Stand"
            return way + (" left" if deg_s > 0 else " right" if deg_s < 0 else "")
        case Say(text):
            return f"Say: {text}"
        case Do(name):
            return name.replace("_", " ").capitalize()
    return "Stop" if isinstance(command, Halt) else "Stand"


class CueBoard:
    """Where the driver and the window meet. The link connects by calling it."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.cue = Cue()
        self.on_change: Callable[[], None] = lambda: None  # called from any thread, and must not block
        self.visible = False
        self.shown = 0
        self.stirred = Event()
        self.numbers = count(1)

    def __call__(self, cancelled: Event) -> Driver:
        deadline = time.monotonic() + 3.0
        while not self.visible:
            if cancelled.wait(POLL_S) or time.monotonic() > deadline:
                raise RobotError(_HIDDEN)
        return CueDriver(self)

    def post(self, cue: Cue) -> None:
        self.cue = cue
        self.on_change()

    def painted(self, cue: Cue) -> None:
        """The window has drawn this cue, which is what acknowledges it."""
        self.shown = cue.number
        self.stirred.set()


class CueDriver(Driver):
    name = "cue"
    verbs = frozenset({Drive.verb, Say.verb, Do.verb})
    failsafe = Failsafe("person", "If the console dies, nothing stops the robot but the person who drives it.")

    def __init__(self, board: CueBoard) -> None:
        self._board = board
        self._voice = Voice()
        self._no_sound = ""
        self._unshown: deque[tuple[int, int, str]] = deque()  # a command, the cue that shows it, and its words if new
        self._ends: dict[int, float] = {}
        self._done: deque[int] = deque()

    def send(self, command: Command) -> int:
        board, number = self._board, next(self._board.numbers)
        cue, words = self._without_finished(board.cue), ""
        if isinstance(command, Wake):
            cue = replace(cue, motion=Stand())
        elif isinstance(command, Say | Do):
            seconds = board.options.gesture_s if isinstance(command, Do) else SPEECH_S_PER_LETTER * len(command.text)
            self._ends[number] = time.monotonic() + seconds
            cue, words = replace(cue, expressions=(*cue.expressions, (number, command))), wording(command)
        elif not isinstance(command, Ping):
            interrupts = isinstance(command, Stand) and bool(self._ends)
            if interrupts:
                self._ends.clear()
                cue = replace(cue, expressions=())
            if interrupts or _motion(command) != cue.motion:
                self._voice.hush()
                cue, words = replace(cue, motion=_motion(command)), wording(command)
        if words:
            self._voice.say(words, self._spoken)
        if (cue := replace(cue, no_sound=self._no_sound)) != board.cue:
            board.post(replace(cue, number=number))
        self._unshown.append((number, board.cue.number, words))
        board.stirred.set()
        return number

    def receive(self) -> list[Reply]:
        board = self._board
        board.stirred.wait(POLL_S)
        board.stirred.clear()
        if not board.visible:
            raise RobotError(_HIDDEN)
        replies = []
        while self._unshown and self._unshown[0][1] <= board.shown:
            number, _, words = self._unshown.popleft()
            replies += [Reply("ok", number), *([Reply("event", text=f"cued: {words}")] if words else [])]
        while self._done and self._done[0] <= board.shown:
            replies.append(Reply("done", self._done.popleft()))
        return replies

    def close(self) -> None:
        self._voice.close()  # and not hushed, since its last word may be a stop

    def _without_finished(self, cue: Cue) -> Cue:
        now = time.monotonic()
        for number in [number for number, ends in self._ends.items() if ends <= now]:
            del self._ends[number]
            self._done.append(number)
        return replace(cue, expressions=tuple(each for each in cue.expressions if each[0] in self._ends))

    def _spoken(self, problem: str) -> None:
        self._no_sound = problem


def _motion(command: Drive | Stand) -> Drive | Stand:
    """The same for every renewal of one motion."""
    return Drive(command.mm_s, command.deg_s, 0) if isinstance(command, Drive) else command


def parse(address: Address) -> Connect:
    if address.url.lower().partition("?")[0] != "cue":
        raise ValueError(address.url)
    return CueBoard(address.options(Options))
