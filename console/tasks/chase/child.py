"""What is known of the child at each moment, from the codes."""

import math

from msgspec.structs import replace

from console.basics.series import Series
from console.session.state import BY_TIME, Code
from console.tasks.chase.protocol import UNSEEN, ChaseProtocol
from console.tasks.chase.state import Chase, ChaseSession, Step

ROUNDING_S = 1e-4  # times are logged to this


def lost_sight_at(chase: Chase, since: float) -> float:
    """The first moment from `since` on at which the operator lost sight of the child, if there is one yet."""
    earliest, last = since - ROUNDING_S / 2, chase.gaps.last
    return math.inf if last is None or last <= earliest else chase.gaps[chase.gaps.rank(earliest, float)]


def child_at(chase: Chase, codes: Series[Code], t: float, uncoded: str | None = None) -> str | None:
    """The child's state at `t`: the last code, unless the operator has lost sight of the child since."""
    rank = codes.rank(t, BY_TIME)
    since, value = (codes[rank - 1].t, codes[rank - 1].value) if rank else (0.0, uncoded)
    return None if value == UNSEEN or lost_sight_at(chase, since) < t - ROUNDING_S / 2 else value


def extent(protocol: ChaseProtocol, session: ChaseSession, index: int) -> tuple[float, float]:
    """In timed pace a code lasts until the next code or gap. In key pace it speaks for the step that it closed."""
    chase, codes, t = session.task, session.codes, session.codes[index].t
    next_code = codes[index + 1].t if index + 1 < len(codes) else math.inf
    if protocol.pace == "timed":
        return t, min(next_code, lost_sight_at(chase, t))
    rank = chase.steps.rank(t - ROUNDING_S / 2, BY_TIME)
    step = chase.steps[rank - 1] if rank else None
    if step and step.cause == "code" and step.end and t <= step.end < next_code and not coded_too_late(protocol, step):
        return step.t, step.end
    return t, t


def coded_too_late(protocol: ChaseProtocol, step: Step) -> bool:
    return step.end is not None and step.end - step.t > 2 * protocol.step_s


def with_gap(chase: Chase, t: float) -> Chase:
    """The child is unknown from `t` until the next code."""
    return replace(chase, gaps=chase.gaps.add(max(t, chase.gaps.last or 0.0)))
