"""The learner's values over a session, one curve for each action."""

from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QSize, Qt

from console.basics.draws import Floats
from ui.desktop import theme
from ui.widgets.turns import in_turn


class QuietPlot(pg.PlotWidget):  # type: ignore[misc]
    """A plot in the theme's colours, which takes neither the mouse nor the keyboard."""

    def __init__(self, name: str) -> None:
        super().__init__(enableMenu=False)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.disableAutoRange()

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
        self.getAxis("left").setWidth(theme.px(40))


class HistoryPlot(QuietPlot):
    """Each curve ends in its action's short name, so colour is never the only clue."""

    def __init__(self, name: str, labels: Sequence[str]) -> None:
        super().__init__(name)
        self._curves = [pg.PlotCurveItem(antialias=True, skipFiniteCheck=True) for _ in labels]
        self._labels = [pg.TextItem(label, anchor=(0, 0.5)) for label in labels]
        for item in (*self._curves, *self._labels):
            self.addItem(item)
        self._shown: object = None
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        for number, (curve, label) in enumerate(zip(self._curves, self._labels, strict=True)):
            curve.setPen(pg.mkPen(theme.colour(number), width=1.6 * theme.scale))
            curve.setSegmentedLineMode("on")  # far quicker than one path when the pen is wider than a pixel
            label.setColor(theme.colour(number))
            label.setFont(theme.font(theme.px(10), True))

    def show_curves(self, identity: object, curves: Callable[[], tuple[Sequence[int], Floats]]) -> None:
        """`curves` gives the steps and a row of values for each. It is asked only when `identity` changes."""
        if identity != self._shown:
            self._shown = identity
            in_turn(self, lambda: self._plot(*curves()))

    def _plot(self, at: Sequence[int], values: Floats) -> None:
        steps = np.array(at)
        low, high = values.min(), values.max()
        margin = max(high - low, 0.02 * abs(high), 0.01) * 0.14
        last = max(steps[-1], 10)
        self.setRange(
            xRange=(steps[0], steps[0] + (last - steps[0]) * 1.08), yRange=(low - margin, high + margin), padding=0
        )
        line = (high - low + 2 * margin) * min(
            theme.px(11) / max(self.height() - theme.px(20), 1), 1 / len(self._labels)
        )
        floor = -np.inf
        for rank, number in enumerate(values[-1].argsort().tolist()):  # upward, each label clear of the one below
            self._curves[number].setData(steps, values[:, number])
            ceiling = high + margin - line * (len(self._labels) - rank - 0.5)
            self._labels[number].setPos(steps[-1], floor := min(max(values[-1, number], floor + line), ceiling))
