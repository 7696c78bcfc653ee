"""The MDP as a graph: a column for each robot action, a row for each response, and the likely moves between."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Signal

from console.learning.choosing import best
from console.learning.uncertainty import percent
from console.tasks.chase.learners.learner import ChaseBelief
from console.tasks.chase.task import ChaseTask
from ui.widgets import arrows
from ui.widgets.canvas import Canvas
from ui.widgets.ink import CENTRE, LEFT, RIGHT, WRAP, Ink

VIEWS = {"current": "From this state", "policy": "Greedy policy", "all": "All edges"}
MOST_EDGES = 40
MOST_LABELS = 12
GUTTER = 70
FOOT = 16


class GraphView(NamedTuple):
    belief: ChaseBelief
    current: int
    known: bool
    inspected: int | None
    view: str


class Edge(NamedTuple):
    chance: float
    source: int
    target: int
    action: int
    greedy: bool


class Graph(Canvas[GraphView]):
    heavy = True
    state_clicked = Signal(object)  # None for a click beside every node

    def __init__(self, task: ChaseTask) -> None:
        super().__init__("Model of this child", least=(320, 200))
        self._task = task
        self._states = list(task.protocol.states().items())
        self._nodes: list[complex] = []
        self._radius = 1.0

    def edges(self, value: GraphView) -> tuple[list[Edge], int]:
        """The likeliest edges of the view, weakest first, and how many it has in all."""
        chances, top = value.belief.chances, best(value.belief.q)
        shown = chances > 0
        if value.view == "current":
            shown &= (np.arange(len(chances)) == _focus(value))[:, None, None]
        elif value.view == "policy":
            shown &= top[..., None]
        places = np.argwhere(shown)[np.argsort(chances[shown], kind="stable")[-MOST_EDGES:]].tolist()
        actions = chances.shape[1]
        return [Edge(chances[s, a, r], s, r * actions + a, a, top[s, a]) for s, a, r in places], int(shown.sum())

    def draw(self, ink: Ink, value: GraphView, width: float, height: float) -> None:
        self._place(width, height - FOOT * (2 if value.belief.uncertainty else 1))
        edges, total = self.edges(value)
        middle = sum(self._nodes) / len(self._nodes)
        curves = [self._curve(edge, middle, apart=value.view != "current") for edge in edges]
        weight = min(1.0, self._radius / 30) * (0.55 if value.view == "all" else 1.0)
        strong = [edge.source == _focus(value) and (edge.greedy or value.view != "current") for edge in edges]
        for edge, curve, bold in zip(edges, curves, strong, strict=True):
            arrows.draw_arrow(ink, curve, edge.action, 1 + 5 * edge.chance * weight, 1.0 if bold else 0.6)
        self._draw_nodes(ink, value)
        labelled = [i for i, e in enumerate(edges) if len(edges) <= MOST_LABELS or e.source == _focus(value)]
        taken: list[complex] = []
        for i in reversed(labelled[-MOST_LABELS:]):
            arrows.draw_label(ink, curves[i], f"{edges[i].chance:.2f}", edges[i].action, strong[i], taken)
        legend = "Colour: robot action · width and label: chance of that outcome"
        if total > len(edges):
            legend = f"The {len(edges)} likeliest of {total} edges · colour: robot action · width: chance"
        if sure := value.belief.uncertainty:
            chances, names = sure.best[_focus(value)], list(self._task.action_names.values())
            likeliest = (f"{names[a]} {percent(chances[a])}" for a in np.argsort(-chances, kind="stable")[:3])
            ink.text((0, height - 2 * FOOT, width, FOOT), f"Chance best here: {' · '.join(likeliest)}", align=RIGHT)
        ink.text((0, height - FOOT, width, FOOT), legend, "muted", 11, align=RIGHT)

    def click(self, x: float, y: float) -> None:
        near = (i for i, node in enumerate(self._nodes) if abs(node - complex(x, y)) <= self._radius + 3)
        self.state_clicked.emit(next(near, None))

    def _place(self, width: float, height: float) -> None:
        _, columns, rows = self._task.mdp.shape
        cell_w, cell_h = (width - GUTTER) / columns, height / rows
        self._radius = max(2.0, min(42.0, cell_w * 0.27, cell_h * (0.235 if rows < 4 else 0.38)))
        self._nodes = [
            complex(GUTTER + (column + 0.46) * cell_w, (row + 0.5) * cell_h)
            for row in range(rows)
            for column in range(columns)
        ]

    def _curve(self, edge: Edge, middle: complex, apart: bool) -> arrows.Arc:
        source = self._nodes[edge.source]
        if edge.source == edge.target:
            return arrows.loop(source, self._radius, source - middle)
        return arrows.route(source, self._nodes[edge.target], self._radius, self._nodes, middle, apart)

    def _draw_nodes(self, ink: Ink, value: GraphView) -> None:
        radius = self._radius
        for index, (node, (name, (action, response))) in enumerate(zip(self._nodes, self._states, strict=True)):
            x, y = node.real, node.imag
            if action is self._task.protocol.actions[0] and radius >= 5:
                tone, align = "good" if response.progress else "muted", LEFT | WRAP if radius > 16 else LEFT
                ink.text((0, y - 24, GUTTER, 48), response.name, tone, 12 if radius > 16 else 10, align=align)
            ink.disc(x, y, radius, "well", outline="line")
            if response.progress:
                ink.disc(x, y, radius, "good", 0.2)
            if index == value.current:
                ink.disc(x, y, radius, None, outline="text" if value.known else "muted", width=3)
            if index == value.inspected:
                ink.disc(x, y, radius + 4, None, outline="accent", width=2)
            if radius >= 30:
                title = action.name + ("?" if index == value.current and not value.known else "")
                reward = f"reward {self._task.mdp.rewards[index]:g}".replace("-", "−")
                ink.text(
                    (x - radius + 2, y - 17, 2 * radius - 4, 20), title, "text", 13 if radius > 36 else 11, True, CENTRE
                )
                ink.text((x - radius, y + 3, 2 * radius, 14), reward, "muted", 10, align=CENTRE)
            elif radius >= 9:
                ink.text((x - radius, y - 8, 2 * radius, 16), name, "text", 11 if radius > 16 else 8, True, CENTRE)


def _focus(value: GraphView) -> int:
    return value.current if value.inspected is None else value.inspected
