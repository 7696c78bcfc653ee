"""Baxter's motors, head, one arm and its gripper. Each movement is a generator that yields until it is over."""

import json
import time
from collections.abc import Callable, Iterator
from functools import partial

from msgspec import Struct, field

from hardware.commands import RobotError
from hardware.drivers.baxter.repertoire import JOINTS, Options
from hardware.drivers.bridged import RefusalError
from hardware.drivers.rosbridge import Bridge

SILENCE_S = 0.5
HOLD_S = 0.2
LEAD_RAD = 0.1  # how far ahead of the arm a command may point, which bounds what a late one can do
ARRIVED_RAD = 0.02
ENABLE_S, NOD_S, GRIP_S, REACH_S = 10.0, 5.0, 5.0, 30.0
POSITION_MODE = 1
BUTTON_PRESSED = 1
STATE_TRUE = 1
_ENABLE, _RESET, _STOP = (f"/robot/set_super_{order}" for order in ("enable", "reset", "stop"))
_NOD = "/robot/head/command_head_nod"


class _Assembly(Struct):
    enabled: bool
    stopped: bool
    estop_button: int


class _Joints(Struct):
    name: list[str]
    position: list[float | None]  # rosbridge writes NaN as null


class _Head(Struct):
    nodding: bool = field(name="isNodding")


class _Gripper(Struct):
    id: int = 0
    calibrated: int = 0
    gripping: int = 0
    position: float | None = None


class Body:
    """`tell` hears the robot's own news."""

    def __init__(self, bridge: Bridge, options: Options, tell: Callable[[str], None]) -> None:
        self._bridge, self._speed, self._tell = bridge, options.speed, tell
        self._limb = f"/robot/limb/{options.arm}"
        self._hand = f"/robot/end_effector/{options.arm}_gripper"
        self._names = [f"{options.arm}_{joint}" for joint in JOINTS]
        self._state = _Assembly(enabled=False, stopped=True, estop_button=0)
        self._head, self._gripper = _Head(nodding=False), _Gripper()
        self._angles: dict[str, float] = {}
        self._heard_at: dict[str, float] = {}
        self._waking = self._reaching = self._gripping = self._stopped_by_us = False
        self._gripper_orders = 0

    @property
    def angles(self) -> list[float]:
        return [self._angles[name] for name in self._names]

    def introduce(self) -> None:
        bridge = self._bridge
        for topic, kind in {
            _ENABLE: "std_msgs/Bool",
            _RESET: "std_msgs/Empty",
            _STOP: "std_msgs/Empty",
            _NOD: "std_msgs/Bool",
            f"{self._limb}/set_speed_ratio": "std_msgs/Float64",
            f"{self._limb}/joint_command_timeout": "std_msgs/Float64",
            f"{self._limb}/joint_command": "baxter_core_msgs/JointCommand",
            f"{self._hand}/command": "baxter_core_msgs/EndEffectorCommand",
        }.items():
            bridge.advertise(topic, kind)
        keep_head, keep_gripper = partial(setattr, self, "_head"), partial(setattr, self, "_gripper")
        bridge.subscribe("/robot/state", "baxter_core_msgs/AssemblyState", _Assembly, self._hear_state, 20)
        bridge.subscribe("/robot/joint_states", "sensor_msgs/JointState", _Joints, self._hear_joints, 20)
        bridge.subscribe("/robot/head/head_state", "baxter_core_msgs/HeadState", _Head, keep_head, 50)
        bridge.subscribe(f"{self._hand}/state", "baxter_core_msgs/EndEffectorState", _Gripper, keep_gripper, 50)
        bridge.wait_until(
            lambda: len(self._heard_at) == 2,
            "rosbridge answers, but Baxter does not. Start rosbridge in Baxter's SDK shell, with the robot on.",
        )

    def check_alive(self) -> None:
        """rosbridge may run on another computer, so its answers alone do not show that Baxter is there."""
        if time.monotonic() - min(self._heard_at.values()) > SILENCE_S:
            raise RobotError("Baxter stopped answering. Check its cable and power.")

    def wake(self) -> None:
        self._waking = self._state.estop_button != BUTTON_PRESSED
        if not self._waking:
            self._tell("estop")

    def keep_waking(self) -> None:
        if not self._waking:
            return
        if self._state.stopped:
            self._bridge.publish(_RESET)
        elif self._stopped_by_us:
            self._bridge.publish(_STOP)  # it has yet to take effect, and a reset must follow it
        elif not self._state.enabled:
            self._bridge.publish(_ENABLE, data=True)
        else:
            self._waking = False

    def stop(self, latched: bool) -> None:
        """The latch cuts power only from an arm that is moving, since one without power sinks."""
        reaching, gripping = self._reaching, self._gripping
        self._reaching = self._gripping = False
        self._waking &= not latched
        if reaching and latched:
            self._stopped_by_us = True
            self._bridge.publish(_STOP)
        if reaching:
            self._command_joints(self.angles)
        if gripping:
            self._command_gripper("stop")

    def nod(self) -> Iterator[None]:
        yield from self._enabled()
        for nodding in (True, False):
            for _ in _while(partial(self._nodding_is, not nodding), NOD_S, "the head did not nod"):
                self._bridge.publish(_NOD, data=nodding)
                yield

    def reach(self, pose: str, goal: tuple[float, ...]) -> Iterator[None]:
        def gap() -> float:
            return max(abs(to - at) for to, at in zip(goal, self.angles, strict=True))

        yield from self._enabled()
        self._bridge.publish(f"{self._limb}/joint_command_timeout", data=HOLD_S)
        self._bridge.publish(f"{self._limb}/set_speed_ratio", data=self._speed)
        self._reaching = True
        for _ in _while(lambda: gap() > ARRIVED_RAD, REACH_S, f"the arm did not reach {pose}"):
            share = LEAD_RAD / max(gap(), LEAD_RAD)
            self._command_joints([at + (to - at) * share for to, at in zip(goal, self.angles, strict=True)])
            yield
        self._reaching = False

    def grip(self, close: bool) -> Iterator[None]:
        def under_way() -> bool:
            opening = self._gripper.position or 0.0
            return opening > 5 and self._gripper.gripping != STATE_TRUE if close else opening < 95

        yield from self._enabled()
        if self._gripper.calibrated != STATE_TRUE:
            raise RefusalError("the gripper is not calibrated. Calibrate it with Baxter's own tools")
        self._gripping = True
        self._command_gripper("go", json.dumps({"position": 0.0 if close else 100.0}))
        yield from _while(under_way, GRIP_S, f"the gripper did not {'close' if close else 'open'}")
        self._gripping = False

    def wait(self, seconds: float) -> Iterator[None]:
        ends = time.monotonic() + seconds
        while time.monotonic() < ends:
            yield

    def _nodding_is(self, nodding: bool) -> bool:
        return self._head.nodding == nodding

    def _enabled(self) -> Iterator[None]:
        return _while(lambda: self._waking or not self._state.enabled, ENABLE_S, "Baxter's motors are off")

    def _command_joints(self, angles: list[float]) -> None:
        self._bridge.publish(f"{self._limb}/joint_command", mode=POSITION_MODE, command=angles, names=self._names)

    def _command_gripper(self, command: str, arguments: str = "") -> None:
        self._gripper_orders += 1
        self._bridge.publish(
            f"{self._hand}/command",
            id=self._gripper.id,
            command=command,
            args=arguments,
            sender="hridesk",
            sequence=self._gripper_orders,
        )

    def _hear_state(self, state: _Assembly) -> None:
        before, self._state = self._state, state
        self._heard_at["state"] = time.monotonic()
        pressed = state.estop_button == BUTTON_PRESSED != before.estop_button
        if pressed or (state.stopped and not before.stopped and not self._stopped_by_us):
            self._waking = False  # a stop that was not ours is undone only by arming again
            self._tell("estop")
        if state.stopped:
            self._stopped_by_us = False

    def _hear_joints(self, joints: _Joints) -> None:
        # The grippers publish their fingers on the same topic.
        angles = {name: at for name, at in zip(joints.name, joints.position, strict=False) if at is not None}
        if angles.keys() >= set(self._names):
            self._angles = angles
            self._heard_at["joints"] = time.monotonic()


def _while(condition: Callable[[], bool], seconds: float, failure: str) -> Iterator[None]:
    deadline = time.monotonic() + seconds
    while condition():
        if time.monotonic() > deadline:
            raise RefusalError(failure)
        yield
