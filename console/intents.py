"""What an operator can ask for. The rules turn an intent into events, or say why not."""

from typing import Literal

from msgspec import Struct

Mode = Literal["auto", "approve", "manual"]


class Intent(Struct, frozen=True):
    pass


class Stop(Intent, frozen=True):
    pass


class Pause(Intent, frozen=True):
    pass


class Fault(Intent, frozen=True):
    reason: str
    only_if_armed: bool = False


class Arm(Intent, frozen=True):
    """Start, carry on after a stop, or begin the next trial."""


class End(Intent, frozen=True):
    reason: str


class SetMode(Intent, frozen=True):
    mode: Mode


class Approve(Intent, frozen=True):
    pass


class Override(Intent, frozen=True):
    action: str


class Code(Intent, frozen=True):
    code: str


class Correct(Intent, frozen=True):
    """Replace a code, or retract it with None. `target` is its sequence number; None means the last one."""

    code: str | None
    target: int | None = None
    by: str = ""
    why: str = ""


class Sync(Intent, frozen=True):
    pass


class OpenNote(Intent, frozen=True):
    pass


class SaveNote(Intent, frozen=True):
    text: str


class ReachGoal(Intent, frozen=True):
    pass


class TooClose(Intent, frozen=True):
    pass
