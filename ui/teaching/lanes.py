"""Teaching's lanes on the timeline."""

import math
from collections.abc import Iterator
from functools import partial

from console.protocols.teaching import CORRECT, MISTAKE
from console.tasks.teaching.state import TeachingSession
from console.tasks.teaching.task import TeachingTask
from ui.widgets.timeline import Lane, Mark, Span, session_marks, visible

_LOOKS = {CORRECT: ("good", "C"), MISTAKE: ("alarm", "M"), None: ("line", "?")}


def lanes(task: TeachingTask) -> list[Lane]:
    return [
        Lane("Phase", partial(_phases, task)),
        Lane("Placement", _placements),
        Lane("Reinforcer", partial(_reinforcers, task)),
        Lane("Wizard", _wizard),
    ]


def _phases(task: TeachingTask, session: TeachingSession, start: float, end: float) -> Iterator[Span]:
    names = {phase.id: phase.name for phase in task.protocol.phases}
    for event, following, _ in visible(session.task.phases, start, end):
        yield Span(event.t, following.t if following else math.inf, "line", names[event.phase])


def _tile(t: float, next_t: float, start: float, end: float) -> tuple[float, float]:
    """A moment is drawn as a tile just wide enough for a letter."""
    return t, min(t + (end - start) / 55, next_t)


def _placements(session: TeachingSession, start: float, end: float) -> Iterator[Span]:
    for code, following, _ in visible(session.codes, start, end):
        tile = _tile(code.t, following.t if following else math.inf, start, end)
        yield Span(*tile, *_LOOKS[code.value], code.value is None, code.seq)


def _reinforcers(task: TeachingTask, session: TeachingSession, start: float, end: float) -> Iterator[Span]:
    for given, following, _ in visible(session.task.given, start, end):
        tile, action = _tile(given.t, following.t if following else math.inf, start, end), given.event.action
        yield Span(*tile, task.folding.numbers[action], task.action_names[action][0], given.status != "finished")


def _wizard(session: TeachingSession, start: float, end: float) -> Iterator[Mark]:
    given = (each for each, _, _ in visible(session.task.given, start, end))
    yield from (Mark(each.t, "text") for each in given if each.event.chosen_by == "wizard")
    yield from session_marks(session, start, end)
