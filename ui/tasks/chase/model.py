"""The three panels that show what the learner believes, and the state that the operator is inspecting."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from console.basics.draws import Floats
from console.basics.series import Series
from console.learning.uncertainty import LEVEL
from console.session import events as ev
from console.tasks.chase.learners.learner import ChaseBelief
from console.tasks.chase.task import ChaseTask
from ui.tasks.chase.graph import VIEWS, Graph, GraphView
from ui.tasks.chase.value_table import TableView, ValueTable
from ui.widgets.bars import Caption
from ui.widgets.buttons import Tabs
from ui.widgets.history_plot import HistoryPlot
from ui.widgets.panel import Panel, scrolling

MOST_TABS = 4
MOST_POINTS = 200


def _q_history(proposals: Series[ev.Proposed], state: int, belief: ChaseBelief) -> tuple[list[int], Floats]:
    """A state's Q-values at each proposal, ending on those that the learner holds now."""
    thinned = [proposals[index] for index in range(0, len(proposals), len(proposals) // MOST_POINTS + 1)]
    actions = belief.q.shape[1]
    values = [proposal.values[state * actions : (state + 1) * actions] for proposal in thinned]
    last = proposals.last.step if proposals.last else 1
    return [*(proposal.step for proposal in thinned), last], np.array([*values, belief.q[state]])


class ModelPanels(QObject):
    def __init__(self, task: ChaseTask) -> None:
        super().__init__()
        self._task = task
        self._shown: tuple[ChaseBelief, int, bool, Series[ev.Proposed]] | None = None
        self.inspected: int | None = None
        self.graph, self.table = Graph(task), ValueTable(task)
        self.history = HistoryPlot("Q history", [action.id.upper() for action in task.protocol.actions])
        responses = task.protocol.responses
        chances = {str(r): f"P({item.id})" for r, item in enumerate(responses)}
        self._many = len(responses) > MOST_TABS  # then one tab steps through the responses
        self._response = 0
        self.views = Tabs(VIEWS, "PgUp")
        values = {"q": "Q", **({"best": "Best"} if task.has_intervals else {})}
        self.numbers = Tabs({**values, **({"0": chances["0"]} if self._many else chances)}, "PgDown")
        self._caption = Caption(right=True)
        self.graph_panel = Panel("Model of this child", (self.graph, 1), corner=self.views)
        self.table_panel = Panel("Q-values", (scrolling(self.table), 1), self._caption, corner=self.numbers, gap=2)
        self.history_panel = Panel("Q by step", (self.history, 1), gap=2)
        self._tab = "q"
        self.views.chosen.connect(self._refresh)
        self.numbers.chosen.connect(self._choose_numbers)
        self.graph.state_clicked.connect(self.inspect)
        self.table.state_clicked.connect(self.inspect)

    def present(self, belief: ChaseBelief, state: int, known: bool, proposals: Series[ev.Proposed]) -> None:
        self._shown = (belief, state, known, proposals)
        self._refresh()

    def inspect(self, state: int | None) -> None:
        self.inspected = None if state == self.inspected else state
        self._refresh()

    def _choose_numbers(self, tab: str) -> None:
        responses = self._task.protocol.responses
        if tab.isdecimal() and self._many:
            self._response = (self._response + (tab == self._tab)) % len(responses)
            self.numbers.buttons[tab].rename(f"P({responses[self._response].id}), click for next")
        elif tab.isdecimal():
            self._response = int(tab)
        self._tab = tab
        self._refresh()

    def _refresh(self) -> None:
        if self._shown is None:
            return
        belief, state, known, proposals = self._shown
        response = self._response if self._tab.isdecimal() else None
        focus = state if self.inspected is None else self.inspected
        title = self._task.state_titles[focus]
        self.graph.present(GraphView(belief, state, known, self.inspected, self.views.current))
        self.table.present(TableView(belief, state, self.inspected, response, self._tab == "best"))
        self.history.show_curves((len(proposals), focus, belief), partial(_q_history, proposals, focus, belief))
        self.graph_panel.title.say("MODEL OF THIS CHILD" if self.inspected is None else f"INSPECTING {title.upper()}")
        self.history_panel.title.say(f"Q BY STEP, IN {title.upper()}")
        key = f"{LEVEL:.0%} interval below · steps at right" if belief.uncertainty else "small figure: steps observed"
        if self._tab == "best":
            self.table_panel.title.say("CHANCE BEST")
            self._caption.present("Chance that each action is the best · steps at right")
        elif response is None:
            self.table_panel.title.say("Q-VALUES")
            self._caption.present(f"Best outlined · {key}")
        else:
            self.table_panel.title.say("TRANSITIONS")
            name = self._task.protocol.responses[response].name.lower()
            self._caption.present(f"Chance of {name} · {key}")
