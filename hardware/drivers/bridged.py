"""What the robots behind rosbridge share: confirmation of each command, and speech from this computer."""

from collections import deque
from collections.abc import Callable
from functools import partial
from threading import Event

from hardware import voice
from hardware.commands import Command, RobotError, Say, Stand
from hardware.drivers.driver import Connect, Driver, Reply
from hardware.drivers.rosbridge import Bridge
from hardware.drivers.tcp import TcpStream


class RefusalError(Exception):
    """One command cannot be carried out, though the connection is sound."""


class BridgedDriver(Driver):
    def __init__(self, bridge: Bridge, verb: str) -> None:
        """`verb` is what the robot itself can do."""
        self.bridge = bridge
        self.news: deque[Reply] = deque()
        self.verbs = frozenset({verb, Say.verb} if voice.can_speak() else {verb})
        self.withheld = {Say.verb: voice.ADVICE}
        self._voice = voice.Voice()
        self._endings: deque[Reply] = deque()
        self._confirmed = 0

    def introduce(self) -> None:
        """Look the robot over and take up its topics, moving nothing."""
        raise NotImplementedError

    def obey(self, command: Command, number: int) -> None:
        """Publish whatever the command calls for. It sees every command, the heartbeat included."""
        raise NotImplementedError

    def send(self, command: Command) -> int:
        number = self.bridge.number()
        try:
            self.obey(command, number)
        except RefusalError as refusal:
            self.news.append(Reply("refused", number, str(refusal)))
            return number
        finally:
            if isinstance(command, Stand):
                self._voice.hush()
        self.bridge.confirm(number)
        if isinstance(command, Say):
            self._voice.say(command.text, partial(self.ended, number))
        return number

    def ended(self, number: int, problem: str = "") -> None:
        self._endings.append(Reply("refused" if problem else "done", number, problem))

    def receive(self) -> list[Reply]:
        confirmed = self.bridge.receive()
        self._confirmed = max([self._confirmed, *confirmed])
        replies = [Reply("ok", number) for number in confirmed]
        while self._endings and self._endings[0].number <= self._confirmed:  # nothing ends before it is accepted
            replies.append(self._endings.popleft())
        return replies + [self.news.popleft() for _ in range(len(self.news))]

    def close(self) -> None:
        self._voice.hush()
        self._voice.close()
        self.bridge.close()


def through_rosbridge(host: str, port: int, make: Callable[[Bridge], BridgedDriver]) -> Connect:
    def connect(cancelled: Event) -> Driver:
        driver = make(Bridge(TcpStream(host, port), host, port, cancelled))
        try:
            driver.introduce()
        except RobotError:
            driver.close()
            raise
        return driver

    return connect
