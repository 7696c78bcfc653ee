"""`ros://HOST:PORT`: a ROS 1 or ROS 2 base that takes velocities, through rosbridge."""

import math
from typing import Annotated

from msgspec import Meta, Struct

from hardware.commands import Command, Do, Drive, RobotError, Stand
from hardware.drivers.address import Address
from hardware.drivers.bridged import BridgedDriver, RefusalError, through_rosbridge
from hardware.drivers.driver import Connect, Failsafe, Reply
from hardware.drivers.rosbridge import USUAL_PORT, Bridge

# Any shorter and the base would stall between renewals. Any longer and a dead console would leave it moving too long.
SHORTEST_S, LONGEST_S = 0.2, 0.5
Topic = Annotated[str, Meta(pattern=r"^(/[A-Za-z_][A-Za-z0-9_]*)+\Z")]


class Options(Struct, frozen=True):
    base_timeout: float | None = None
    cmd_vel: Topic = "/cmd_vel"
    events: Topic | None = None
    frame: str = "base_link"


class _String(Struct):
    data: str


class RosDriver(BridgedDriver):
    def __init__(self, bridge: Bridge, options: Options) -> None:
        super().__init__(bridge, Drive.verb)
        self.name = f"ros:{options.cmd_vel}"
        self.failsafe = _failsafe(options.base_timeout)
        self._options = options
        self._stamped = False

    def introduce(self) -> None:
        # rosbridge drops a message of the wrong type, or one that nobody hears, without a word.
        topic = self._options.cmd_vel
        if not self.bridge.ask("subscribers", topic=topic).get("subscribers"):
            raise RobotError(f"Nothing listens on {topic}. Start the base, or name its topic with cmd_vel.")
        kind = str(self.bridge.ask("topic_type", topic=topic).get("type"))
        if kind.replace("/msg/", "/") not in ("geometry_msgs/Twist", "geometry_msgs/TwistStamped"):
            raise RobotError(f"{topic} carries {kind!r}, not Twist or TwistStamped. Name another with cmd_vel.")
        self._stamped = kind.endswith("Stamped")
        self.bridge.clock = self.bridge.ask("get_time").get("time")
        self.bridge.advertise(topic, kind)
        self.bridge.wait_until(
            lambda: self.bridge.ask("publishers", topic=topic).get("publishers"),
            f"rosbridge will not publish on {topic}. Its own log says why.",
        )
        if events := self._options.events:
            self.bridge.subscribe(
                events, "std_msgs/String", _String, lambda event: self.news.append(Reply("event", text=event.data))
            )

    def obey(self, command: Command, number: int) -> None:
        match command:
            case Drive():
                # Dated by the last reading heard, so that the base can tell a command that was held up on the way.
                self._move(command.mm_s / 1000, math.radians(command.deg_s), stamp=self.bridge.clock)
            case Stand():
                self._move(0.0, 0.0)  # rosbridge dates it on arrival, so it is never too old
            case Do():
                raise RefusalError("a ROS base has no gestures")

    def _move(self, m_s: float, rad_s: float, **header: object) -> None:
        twist = {"linear": {"x": m_s, "y": 0.0, "z": 0.0}, "angular": {"x": 0.0, "y": 0.0, "z": rad_s}}
        if self._stamped:
            self.bridge.publish(self._options.cmd_vel, header={"frame_id": self._options.frame, **header}, twist=twist)
        else:
            self.bridge.publish(self._options.cmd_vel, **twist)


def _failsafe(seconds: float | None) -> Failsafe:
    if seconds is None:
        return Failsafe(
            None,
            "Some ROS bases drive on for ever if the console dies. Find how long yours keeps its last command, "
            "and state it in seconds: ?base_timeout=0.5 in the address, or base_timeout under [robot].",
        )
    words = f"If the console dies, the base stops after its own time-out, stated as {seconds:g} s."
    return Failsafe("robot", words, seconds)


def parse(address: Address) -> Connect:
    host, port = address.place(USUAL_PORT)
    options = address.options(Options)
    if options.base_timeout is not None and not SHORTEST_S <= options.base_timeout <= LONGEST_S:
        raise RobotError(
            f"A base_timeout of {options.base_timeout:g} s will not do. "
            f"Set the base's own time-out to between {SHORTEST_S} and {LONGEST_S} s, then state that."
        )
    return through_rosbridge(host, port, lambda bridge: RosDriver(bridge, options))
