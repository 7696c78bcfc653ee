"""Q-values with their counts, or transition probabilities, for every state and action."""

from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtGui import QWheelEvent

from console.learners.chase import ChaseBelief, best
from console.tasks.chase.task import ChaseTask
from ui.widgets.canvas import Canvas
from ui.widgets.ink import CENTRE, RIGHT, Box, Ink, text_width

HEAD = 20
LEAST_ROW = 24


class TableView(NamedTuple):
    belief: ChaseBelief
    current: int
    inspected: int | None
    response: int | None  # whose chance to show; None for Q-values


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
        self._row = float(LEAST_ROW)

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
        q, top = value.belief.q, best(value.belief.q)
        counts = value.belief.counts.sum(-1)
        shown = q if value.response is None else value.belief.chances[..., value.response]
        shades = (q - q.min()) / (q.max() - q.min() or 1) if value.response is None else shown
        for place, s in enumerate(range(self._first, self._first + rows)):
            y = HEAD + place * self._row
            tone = "accent" if s == value.inspected else "text" if s == value.current else "muted"
            ink.text((0, y, gutter - 4, self._row - 3), titles[s], tone, 12, tone != "muted")
            for a in range(actions):
                box = (gutter + a * cell + 1, y + 1, cell - 4, self._row - 4)
                _draw_cell(ink, box, shown[s, a], int(counts[s, a]), shades[s, a], value.response is None and top[s, a])

    def _scroll(self, value: TableView, states: int, height: float) -> int:
        rows = max(1, min(states, int((height - HEAD) // LEAST_ROW)))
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


def _draw_cell(ink: Ink, box: Box, number: float, count: int, shade: float, greedy: bool) -> None:
    x, y, width, height = box
    ink.box(box, "good", 0.06 + 0.44 * shade, 5, "text" if greedy else None, 1.5)
    size, pad = (14, 6) if width > 70 else (12, 4) if width > 54 else (10, 3)
    words = f"{number:.{2 if abs(number) < 10 else 1 if abs(number) < 100 else 0}f}".replace("-", "−")
    ink.text((x + pad, y, width - pad, height), words, "text", size, bool(greedy))
    ink.text(
        (x, y + 1, width - pad, height),
        str(count),
        "text" if count else "muted",
        size - 4 if size > 12 else 9,
        align=RIGHT,
    )
