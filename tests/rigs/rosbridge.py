"""Stand-ins for a ROS base and for Baxter, behind rosbridge's protocol on a real WebSocket."""

import json
import logging
import socket
import threading
import time
from contextlib import suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.server import serve

from tests.rigs.ros_messages import TIME_FIELDS, check_message

QUIET = logging.Logger("rosbridge", logging.CRITICAL)


class Rosbridge:
    """`topics` are the ones that the robot listens to, with their types. Whatever breaks them fails the test."""

    def __init__(self, topics, version):
        self.topics, self.version = topics, version
        self.published = []  # (time, topic, message)
        self.has_rosapi = self.may_publish = True
        self._faults, self._subscribers = [], {}
        check_message("std_msgs/Empty", {}, version)  # loads the definitions before anything is timed
        self._server = serve(self._serve, "127.0.0.1", 0, max_size=10**7, logger=QUIET, close_timeout=0.1)
        self.port = self._server.socket.getsockname()[1]
        self._done = threading.Event()
        self._threads = [threading.Thread(target=work, daemon=True) for work in (self._accept, self._tick)]
        for thread in self._threads:
            thread.start()

    def dial(self):
        return socket.create_connection(("127.0.0.1", self.port))

    def on(self, topic):
        return [message for _, name, message in self.published if name == topic]

    def tell(self, topic, **message):
        for client in list(self._subscribers.get(topic, ())):
            with suppress(ConnectionClosed):
                client.send(json.dumps({"op": "publish", "topic": topic, "msg": message}))

    def hear(self, topic, message):
        raise NotImplementedError

    def advance(self, seconds):
        """Lets the robot's own time pass."""

    def close(self):
        self._done.set()
        self._server.shutdown()
        for thread in self._threads:
            thread.join()
        assert self._faults == []

    def _accept(self):
        with suppress(OSError, ValueError):  # shut down before it had started
            self._server.serve_forever()

    def _tick(self):
        while not self._done.wait(0.02):
            self.advance(0.02)

    def _serve(self, client):
        advertised = {}
        while True:
            try:
                self._obey(client, json.loads(client.recv()), advertised)
            except ConnectionClosed:
                return
            except Exception as fault:
                self._faults.append(repr(fault))

    def _obey(self, client, request, advertised):
        topic = request.get("topic")
        match request["op"]:
            case "advertise":
                assert (request["type"], request["latch"]) == (self.topics[topic], False)
                advertised[topic] = request["type"]
            case "subscribe":
                self._subscribers.setdefault(topic, []).append(client)
            case "publish":
                arrived = time.monotonic()
                check_message(advertised[topic], request["msg"], self.version)
                self.hear(topic, request["msg"])
                self.published.append((arrived, topic, request["msg"]))
            case "call_service":
                answer = {"op": "service_response", "id": request["id"], "service": request["service"]}
                values = self._rosapi(request["service"], request["args"]) if self.has_rosapi else "No such service"
                with suppress(ConnectionClosed):
                    client.send(json.dumps(answer | {"values": values, "result": self.has_rosapi}))
            case other:
                raise ValueError(other)

    def _rosapi(self, service, arguments):
        kind = self.topics.get(arguments.get("topic"), "")
        seconds, nanoseconds = sorted(TIME_FIELDS[self.version], reverse=True)
        return {
            "/rosapi/get_time": {"time": dict(zip((seconds, nanoseconds), divmod(time.time_ns(), 10**9), strict=True))},
            "/rosapi/topic_type": {"type": kind},
            "/rosapi/publishers": {"publishers": ["/rosbridge_websocket"] if self.may_publish else []},
            "/rosapi/subscribers": {"subscribers": ["/robot"] if kind else []},
        }[service]


class RosBase(Rosbridge):
    """ROS 1 takes Twist. ROS 2 takes TwistStamped, and like diff_drive_controller ignores one that is too old."""

    TIMEOUT_S = 0.4

    def __init__(self, version=1, topic="/cmd_vel", kind=None):
        self.orders = 0
        self._velocity, self._ends = (0, 0), 0.0
        kind = kind or ("geometry_msgs/Twist" if version == 1 else "geometry_msgs/msg/TwistStamped")
        super().__init__({topic: kind}, version)

    @property
    def velocity(self):
        return self._velocity if time.time() < self._ends else (0, 0)

    @property
    def moving(self):
        return any(self.velocity)

    def hear(self, topic, message):
        stamp = message.get("header", {}).get("stamp")
        ends = (stamp["sec"] + stamp["nanosec"] / 1e9 if stamp else time.time()) + self.TIMEOUT_S
        if ends > time.time():
            twist = message.get("twist", message)
            self._velocity, self._ends = (twist["linear"]["x"], twist["angular"]["z"]), ends
            self.orders += any(self._velocity)

    def bump(self):
        self.tell("/events", data="bump")

    def reboot(self):
        self._ends = 0.0


class Baxter(Rosbridge):
    JOINTS = tuple(f"right_{joint}" for joint in ("s0", "s1", "e0", "e1", "w0", "w1", "w2"))
    ARM, HAND = "/robot/limb/right", "/robot/end_effector/right_gripper"

    def __init__(self, rad_s=0.2):
        self.rad_s, self.orders, self.silent, self.calibrated = rad_s, 0, False, 1
        self.angles, self.opening = [0.0] * 7, 100.0
        self.reboot()
        topics = {
            "/robot/set_super_enable": "std_msgs/Bool",
            "/robot/set_super_reset": "std_msgs/Empty",
            "/robot/set_super_stop": "std_msgs/Empty",
            "/robot/head/command_head_nod": "std_msgs/Bool",
            "/robot/xdisplay": "sensor_msgs/Image",
            f"{self.ARM}/set_speed_ratio": "std_msgs/Float64",
            f"{self.ARM}/joint_command_timeout": "std_msgs/Float64",
            f"{self.ARM}/joint_command": "baxter_core_msgs/JointCommand",
            f"{self.HAND}/command": "baxter_core_msgs/EndEffectorCommand",
        }
        super().__init__(topics, 1)

    @property
    def moving(self):
        return self.enabled and time.monotonic() < self._holds_at and self._goal != self.angles

    def reboot(self):
        self.enabled = self.stopped = False
        self.button, self._nod_ends, self._holds_at, self._goal = 0, 0.0, 0.0, None

    def bump(self):
        self.enabled, self.stopped, self.button = False, True, 1

    def hear(self, topic, message):
        match topic.rpartition("/")[2]:
            case "set_super_enable":
                self.enabled = message["data"] and not self.stopped
            case "set_super_stop":
                self.enabled, self.stopped = False, True
            case "set_super_reset" if self.button != 1:
                self.enabled = self.stopped = False
            case "command_head_nod" if message["data"] and self.enabled:
                self._nod_ends = time.monotonic() + 0.1
            case "joint_command":
                assert (message["mode"], tuple(message["names"])) == (1, self.JOINTS)
                self._goal, self._holds_at = message["command"], time.monotonic() + 0.2
                self.orders += self.moving
            case "command":
                assert message["id"] == 65538
                if message["command"] == "go":
                    self.opening = json.loads(message["args"])["position"]

    def advance(self, seconds):
        if self.moving:
            step = self.rad_s * seconds
            pairs = zip(self.angles, self._goal, strict=True)
            self.angles = [to if abs(to - at) <= step else at + (step if to > at else -step) for at, to in pairs]
        if self.silent:
            return
        self.tell("/robot/state", enabled=self.enabled, stopped=self.stopped, error=False, estop_button=self.button)
        self.tell("/robot/joint_states", name=["r_gripper_l_finger_joint"], position=[0.02])
        self.tell("/robot/joint_states", name=["head_pan", *self.JOINTS], position=[0.0, *self.angles])
        self.tell("/robot/head/head_state", pan=0.0, isTurning=False, isNodding=time.monotonic() < self._nod_ends)
        self.tell(f"{self.HAND}/state", id=65538, calibrated=self.calibrated, gripping=0, position=self.opening)
