"""The learner's values over a session, one curve for each action."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt

from console import events as ev
from console.draws import Floats
from console.series import Series
from ui import theme
from ui.widgets.turns import in_turn

MOST_POINTS = 200


class HistoryPlot(pg.PlotWidget):  # type: ignore[misc]
    """Each curve ends in its action's short name, so colour is never the only clue."""

    def __init__(self, name: str, labels: Sequence[str]) -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.disableAutoRange()
        self._curves = [pg.PlotCurveItem(antialias=True, skipFiniteCheck=True) for _ in labels]
        self._labels = [pg.TextItem(label, anchor=(0, 0.5)) for label in labels]
        for item in (*self._curves, *self._labels):
            self.addItem(item)
        self._shown: tuple[object, ...] = ()
        self.restyle()

    def sizeHint(self) -> QSize:
        return QSize(theme.px(200), theme.px(80))

    def minimumSizeHint(self) -> QSize:
        return QSize(theme.px(100), theme.px(60))

    def restyle(self) -> None:
        self.setBackground(theme.colour("panel"))
        for side in ("left", "bottom"):
            axis = self.getAxis(side)
            axis.setPen(theme.colour("line"))
            axis.setTextPen(theme.colour("muted"))
            axis.setStyle(tickFont=theme.font(theme.px(10)), maxTickLevel=0, tickLength=0)
        self.getAxis("left").setWidth(theme.px(32))
        for number, (curve, label) in enumerate(zip(self._curves, self._labels, strict=True)):
            curve.setPen(pg.mkPen(theme.colour(number), width=1.6 * theme.scale))
            curve.setSegmentedLineMode("on")  # far quicker than one path when the pen is wider than a pixel
            label.setColor(theme.colour(number))
            label.setFont(theme.font(theme.px(10), True))

    def show_history(self, proposals: Series[ev.Proposed], first: int, latest: Floats) -> None:
        """Plots the proposals' values from index `first`, and ends on `latest`, which the learner holds now."""
        shown = (len(proposals), first, latest.tolist())
        if shown != self._shown:
            self._shown = shown
            in_turn(self, partial(self._plot, proposals, first, latest))

    def _plot(self, proposals: Series[ev.Proposed], first: int, latest: Floats) -> None:
        thinned = [proposals[index] for index in range(0, len(proposals), len(proposals) // MOST_POINTS + 1)]
        steps = np.array([*(proposal.step for proposal in thinned), proposals.last.step if proposals.last else 1])
        values = np.array([*(proposal.values[first : first + len(latest)] for proposal in thinned), latest])
        low, high = values.min(), values.max()
        margin = max(high - low, 0.02 * abs(high), 0.01) * 0.14
        last = max(steps[-1], 10)
        self.setRange(
            xRange=(steps[0], steps[0] + (last - steps[0]) * 1.08), yRange=(low - margin, high + margin), padding=0
        )
        for number, (curve, label) in enumerate(zip(self._curves, self._labels, strict=True)):
            curve.setData(steps, values[:, number])
            label.setPos(steps[-1], latest[number])
