"""Q-values, transition probabilities or the chance of being best, for every state and action."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QWheelEvent

from console.learning.choosing import best
from console.learning.uncertainty import percent
from console.tasks.chase.learners.learner import ChaseBelief
from console.tasks.chase.task import ChaseTask
from ui.widgets.canvas import Canvas
from ui.widgets.ink import CENTRE, RIGHT, Box, Ink, text_width

HEAD = 20
LEAST_ROW = 24
INTERVAL_ROW = 32


class TableView(NamedTuple):
    belief: ChaseBelief
    current: int
    inspected: int | None
    response: int | None  # whose chance to show; None for Q-values
    chance_best: bool = False  # in place of the Q-values


class Cell(NamedTuple):
    words: str
    interval: str
    steps: int
    shade: float
    greedy: bool


class ValueTable(Canvas[TableView]):
    """With more states than fit, it follows the state in view, and the wheel scrolls."""

    heavy = True
    state_clicked = Signal(object)

    def __init__(self, task: ChaseTask) -> None:
        states, actions, _ = task.mdp.shape
        super().__init__("Q-values", least=(60 + 38 * actions, HEAD + LEAST_ROW * min(states, 4)))
        self._task = task
        self._first = 0
        self._followed: int | None = None
        self._row = self._least_row = float(INTERVAL_ROW if task.has_intervals else LEAST_ROW)

    def draw(self, ink: Ink, value: TableView, width: float, height: float) -> None:
        states, actions, _ = self._task.mdp.shape
        rows = self._scroll(value, states, height)
        titles = self._task.state_titles
        gutter = max(text_width(title, 12, True) for title in titles) + 6
        if width - gutter < 68 * actions:
            titles = self._task.mdp.names
            gutter = min(max(text_width(title, 12, True) for title in titles) + 12, width / 3)
        cell = (width - gutter) / actions
        if rows < states:
            ink.box(
                (width - 3, HEAD + (height - HEAD) * self._first / states, 3, (height - HEAD) * rows / states), "muted"
            )
            cell -= 5 / actions
        for a, action in enumerate(self._task.protocol.actions):
            ink.text((gutter + a * cell, 0, cell, HEAD - 2), action.name, a, 12 if cell > 60 else 10, True, CENTRE)
        for place, s in enumerate(range(self._first, self._first + rows)):
            y = HEAD + place * self._row
            tone = "accent" if s == value.inspected else "text" if s == value.current else "muted"
            ink.text((0, y, gutter - 4, self._row - 3), titles[s], tone, 12, tone != "muted")
            for a, contents in enumerate(cells(value, s)):
                _draw_cell(ink, (gutter + a * cell + 1, y + 1, cell - 4, self._row - 4), contents)

    def _scroll(self, value: TableView, states: int, height: float) -> int:
        rows = max(1, min(states, int((height - HEAD) // self._least_row)))
        self._row = min(44.0, (height - HEAD) / rows)
        focus = value.current if value.inspected is None else value.inspected
        if focus != self._followed and not self._first <= focus < self._first + rows:
            self._first = focus - rows // 2
        self._followed, self._first = focus, max(0, min(self._first, states - rows))
        return rows

    def click(self, x: float, y: float) -> None:
        state = self._first + int((y - HEAD) // self._row)
        self.state_clicked.emit(state if y >= HEAD and state < len(self._task.state_titles) else None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._first -= round(event.angleDelta().y() / 40)
        self.update()


def _figure(number: float, digits: int = 2) -> str:
    return f"{number:.{max(digits - (abs(number) >= 10) - (abs(number) >= 100), 0)}f}".replace("-", "−")


def cells(value: TableView, state: int) -> Iterator[Cell]:
    belief, sure = value.belief, value.belief.uncertainty
    lowest, span = belief.q.min(), belief.q.max() - belief.q.min() or 1
    for action, greedy in enumerate(best(belief.q[state]).tolist()):
        at = (state, action)
        count = int(belief.counts[at].sum())
        if value.response is not None:
            to = (*at, value.response)
            interval = f"{sure.chances.low[to]:.2f}–{sure.chances.high[to]:.2f}" if sure else ""
            yield Cell(_figure(belief.chances[to]), interval, count, belief.chances[to], False)
        elif sure and value.chance_best:
            yield Cell(percent(sure.best[at]), "", count, sure.best[at], greedy)
        else:
            interval = f"{_figure(sure.q.low[at], 1)} to {_figure(sure.q.high[at], 1)}" if sure else ""
            yield Cell(_figure(belief.q[at]), interval, count, (belief.q[at] - lowest) / span, greedy)


def _draw_cell(ink: Ink, box: Box, cell: Cell) -> None:
    x, y, width, height = box
    ink.box(box, "good", 0.06 + 0.44 * cell.shade, 5, "text" if cell.greedy else None, 1.5)
    size, pad = (14, 6) if width > 70 else (12, 4) if width > 54 else (10, 3)
    if cell.interval:
        height = height / 2 + 3
        ink.text((x + pad, y + height - 3, width - pad, 13), cell.interval, "text", 10 if width > 54 else 8)
    ink.text((x + pad, y, width - pad, height), cell.words, "text", size, cell.greedy)
    tone = "text" if cell.steps else "muted"
    ink.text((x, y + 1, width - pad, height), str(cell.steps), tone, size - 4 if size > 12 else 9, align=RIGHT)
