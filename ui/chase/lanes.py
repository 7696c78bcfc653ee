"""The chase's lanes on the timeline."""

import math
from collections.abc import Iterator
from functools import partial

from console.protocols.chase import UNSEEN
from console.tasks.chase.state import ChaseSession, Step
from console.tasks.chase.task import ChaseTask
from ui.widgets.timeline import Lane, Mark, Span, session_marks, visible


def lanes(task: ChaseTask) -> list[Lane]:
    return [Lane("Child", partial(_child, task)), Lane("Robot", partial(_robot, task)), Lane("Wizard", _wizard)]


def _child(task: ChaseTask, session: ChaseSession, start: float, end: float) -> Iterator[Span]:
    progress = {response.id for response in task.protocol.responses if response.progress}
    gaps = session.task.gaps
    for code, following, _ in visible(session.codes, start, end):
        gap = gaps.rank(code.t - 1e-5, float)
        until = min(following.t if following else math.inf, gaps[gap] if gap < len(gaps) else math.inf)
        until = min(until, session.ended.t) if session.ended else until
        unknown = code.value in (None, UNSEEN)
        yield Span(code.t, until, "good" if code.value in progress else "line", code.value or "?", unknown, code.seq)


def _steps(session: ChaseSession, start: float, end: float) -> Iterator[tuple[Step, float]]:
    for step, following, thinned in visible(session.task.steps, start, end):
        yield step, following.t if thinned and following else step.end or step.t
    if step_now := session.task.running:
        yield step_now, math.inf


def _robot(task: ChaseTask, session: ChaseSession, start: float, end: float) -> Iterator[Span]:
    for step, until in _steps(session, start, end):
        action = step.began.action
        yield Span(step.t, until, task.mdp.actions[action], action.upper(), bool(step.flaw) and step.end is not None)


def _wizard(session: ChaseSession, start: float, end: float) -> Iterator[Mark]:
    yield from (Mark(step.t, "text") for step, _ in _steps(session, start, end) if step.began.chosen_by == "wizard")
    yield from session_marks(session, start, end)
