"""The phases side by side: how far each has come, and its mistakes."""

from typing import NamedTuple

from console.basics.wording import counted
from console.tasks.teaching.state import Teaching
from console.tasks.teaching.task import TeachingTask
from ui.widgets.canvas import Canvas
from ui.widgets.ink import Ink


class Stage(NamedTuple):
    name: str
    share: float
    words: str
    current: bool


def stages(task: TeachingTask, teaching: Teaching) -> tuple[Stage, ...]:
    result = []
    visited = {event.phase for event in teaching.phases}
    for number, phase in enumerate(task.protocol.phases):
        tally, current = teaching.totals.tallies[number], number == teaching.phase
        if phase.has_placements:
            share = tally.placed / (task.placements.sizes[number] * phase.rounds)
            words = counted(tally.mistakes, "mistake") if tally.placed or tally.mistakes or current else ""
        elif phase.kind == "questionnaire":
            share = len(teaching.answers) / max(len(task.protocol.questions), 1)
            words = f"{len(teaching.answers)} of {len(task.protocol.questions)}" if current or teaching.answers else ""
        else:
            share = teaching.scripted / max(len(task.rules.scripts[number]), 1) if current else phase.id in visited
            words = ""
        result.append(Stage(phase.name, share, words, current))
    return tuple(result)


class PhaseStrip(Canvas[tuple[Stage, ...]]):
    def __init__(self) -> None:
        super().__init__("Phases", height=50)

    def draw(self, ink: Ink, value: tuple[Stage, ...], width: float, height: float) -> None:
        cell = (width + 4) / len(value)
        for number, stage in enumerate(value):
            x = number * cell + 1
            ink.box((x, 1, cell - 6, height - 2), "well", outline="text" if stage.current else None, width=1.5)
            ink.text((x + 5, 4, cell - 14, 16), stage.name, "text" if stage.current else "muted", 11, stage.current)
            ink.bar((x + 5, 22, cell - 16, 5), stage.share, "good" if stage.share >= 1 else "accent")
            ink.text((x + 5, 30, cell - 14, 16), stage.words, "muted", 11)
