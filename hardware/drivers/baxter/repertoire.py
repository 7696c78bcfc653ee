"""What Baxter does for each gesture: steps from the protocol's `[robot]` table, over poses that the lab taught."""

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from hardware.commands import RobotError
from hardware.drivers.address import Address, look_up_gesture
from hardware.drivers.baxter.faces import Faces

# Each joint's range in radians, from shoulder to wrist, rounded inward from Baxter's URDF.
JOINTS = {
    "s0": (-1.701, 1.701),
    "s1": (-2.147, 1.047),
    "e0": (-3.054, 3.054),
    "e1": (-0.05, 2.618),
    "w0": (-3.059, 3.059),
    "w1": (-1.570, 2.094),
    "w2": (-3.059, 3.059),
}
# No pose is built in, since only the lab knows where its table and participant are.
WITHOUT_ARM = {
    "nod": "face smile, nod, face calm",
    "smile": "face smile, wait 2, face calm",
    "wave": "face smile, nod, nod, face calm",
    "reward": "face star, wait 2, face calm",
    "place": "face $1, wait 1.5, face calm",
}
WITH_ARM = WITHOUT_ARM | {
    "reward": "face star, open, pose over_reward, pose at_reward, close, pose over_reward, pose offer, wait 2, open, "
    "pose over_reward, face calm",
    "place": "open, pose over_$1, pose at_$1, close, pose over_$1, pose over_$2, pose at_$2, open, pose over_$2",
}
_STEP = re.compile(r"(nod|open|close)|(face|pose) +(\S+)|(wait) +(\d{1,2}(?:\.\d+)?)", re.ASCII)


class Options(Struct, frozen=True):
    arm: Literal["left", "right"] = "right"
    speed: Annotated[float, Meta(ge=0.05, le=0.5)] = 0.2  # as a share of the joints' top speed


class Move(Struct, frozen=True):
    verb: str
    name: str = ""


class Repertoire:
    def __init__(self, address: Address) -> None:
        self.options = address.options(Options, families=("do", "pose", "face"))
        self.poses = {name: _pose(name, text) for name, text in address.family("pose").items()}
        self.faces = Faces(address.family("face"))
        self._gestures = (WITH_ARM if self.poses else WITHOUT_ARM) | address.family("do")

    def steps(self, gesture: str) -> list[Move]:
        """All checked, so that a gesture never starts only to fail for want of a pose."""
        text, words = look_up_gesture(gesture, self._gestures)
        for blank, filling in (("$1", words[:1]), ("$2", words[1:])):
            text = text.replace(blank, "_".join(filling) or blank)
        steps = [_step(gesture, part.strip()) for part in text.split(",")]
        if missing := {f"pose_{s.name}": None for s in steps if s.verb == "pose" and s.name not in self.poses}:
            raise RobotError(
                f"The gesture {gesture} needs {', '.join(missing)} under [robot]. Record each with hridesk pose."
            )
        for step in steps:
            if step.verb == "face" and not self.faces.has(step.name):
                raise RobotError(
                    f"The gesture {gesture} shows the face {step.name}. Name a file as face_{step.name} under [robot]."
                )
        return steps


def _step(gesture: str, text: str) -> Move:
    if not (parts := _STEP.fullmatch(text)):
        raise RobotError(
            f"The gesture {gesture} has the step {text!r}. Use nod, open, close, face NAME, pose NAME or wait SECONDS."
        )
    return Move(*filter(None, parts.groups()))


def _pose(name: str, text: str) -> tuple[float, ...]:
    try:
        angles = dict(zip(JOINTS, map(float, text.split()), strict=True))
    except ValueError as error:
        raise RobotError(f"pose_{name} must be seven angles in radians. Record it with hridesk pose.") from error
    for joint, (low, high) in JOINTS.items():
        if not low <= angles[joint] <= high:
            raise RobotError(f"pose_{name} turns {joint} to {angles[joint]:g}. Keep it from {low} to {high} radians.")
    return tuple(angles.values())
