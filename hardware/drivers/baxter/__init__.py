"""`baxter://HOST:PORT`: Rethink Robotics' Baxter, through rosbridge."""

from collections import deque
from collections.abc import Iterator

from hardware.commands import Command, Do, Drive, Halt, RobotError, Stand, Wake
from hardware.drivers.address import Address
from hardware.drivers.baxter.body import Body
from hardware.drivers.baxter.repertoire import Move, Repertoire
from hardware.drivers.baxter.screen import Screen
from hardware.drivers.bridged import BridgedDriver, RefusalError, through_rosbridge
from hardware.drivers.driver import Connect, Failsafe, Reply
from hardware.drivers.rosbridge import USUAL_PORT, Bridge


class BaxterDriver(BridgedDriver):
    """A gesture moves on only when the link sends something, so it cannot outlast the heartbeat."""

    name = "Baxter"
    failsafe = Failsafe("robot", "If the console dies, the arm holds its place after 0.2 s.")

    def __init__(self, bridge: Bridge, repertoire: Repertoire, screen: Screen) -> None:
        super().__init__(bridge, Do.verb)
        self.body = Body(bridge, repertoire.options, lambda event: self.news.append(Reply("event", text=event)))
        self._repertoire, self._screen = repertoire, screen
        self._gestures: deque[tuple[int, Iterator[None]]] = deque()

    def introduce(self) -> None:
        self.body.introduce()
        self._screen.open()

    def obey(self, command: Command, number: int) -> None:
        match command:
            case Stand():
                self._gestures.clear()
                self.body.stop(latched=isinstance(command, Halt))
                self._screen.forget()
            case Wake():
                self.body.wake()
            case Do(name):
                try:
                    self._gestures.append((number, self._perform(self._repertoire.steps(name))))
                except RobotError as error:
                    raise RefusalError(str(error).rstrip(".")) from error
            case Drive():
                raise RefusalError("Baxter has no wheels")
        self.body.keep_waking()
        self._carry_on()

    def receive(self) -> list[Reply]:
        replies = super().receive()
        self.body.check_alive()
        self._screen.check_alive()
        return replies

    def close(self) -> None:
        self._screen.close()
        super().close()

    def _carry_on(self) -> None:
        if not self._gestures:
            return
        number, gesture = self._gestures[0]
        try:
            next(gesture)
        except StopIteration:
            self._gestures.popleft()
            self.ended(number)
        except RefusalError as failure:
            self.body.stop(latched=False)
            while self._gestures:  # the later ones count on where this one would have left the arm
                self.ended(self._gestures.popleft()[0], str(failure))

    def _perform(self, steps: list[Move]) -> Iterator[None]:
        for step in steps:
            yield from self._screen.settle()
            match step.verb:
                case "face":
                    yield from self._screen.show(step.name)
                case "nod":
                    yield from self.body.nod()
                case "pose":
                    yield from self.body.reach(step.name, self._repertoire.poses[step.name])
                case "open" | "close":
                    yield from self.body.grip(step.verb == "close")
                case "wait":
                    yield from self.body.wait(float(step.name))


def parse(address: Address) -> Connect:
    host, port = address.place(USUAL_PORT)
    repertoire = Repertoire(address)
    for name in address.gestures:
        repertoire.steps(name)
    return through_rosbridge(
        host, port, lambda bridge: BaxterDriver(bridge, repertoire, Screen(host, port, repertoire.faces))
    )
