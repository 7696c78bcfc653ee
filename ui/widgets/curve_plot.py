"""Learning curves with their intervals as bands."""

from collections.abc import Mapping

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from console.simulation.curves import Curve
from ui.desktop import theme
from ui.widgets.history_plot import QuietPlot

MOST_POINTS = 300
LOOKS = (("accent", Qt.PenStyle.SolidLine), ("warn", Qt.PenStyle.DashLine))


class CurvePlot(QuietPlot):
    """The second curve is dashed and each is named, so colour is never the only clue."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.curves: Mapping[str, Curve] = {}
        self.restyle()

    def restyle(self) -> None:
        super().restyle()
        self.show_curves(self.curves)

    def show_curves(self, curves: Mapping[str, Curve]) -> None:
        self.curves = curves
        self.clear()
        for side in ("left", "bottom"):
            self.getAxis(side).setStyle(showValues=bool(curves), maxTickLevel=1)
        if not curves:
            return
        ends = [curve.mean[-1] for curve in curves.values()]
        for (name, curve), (tone, dashes) in zip(curves.items(), LOOKS, strict=False):
            at = np.unique(np.linspace(0, len(curve.mean) - 1, MOST_POINTS).round().astype(int))
            if not np.isnan(curve.low[0]):
                edges = (pg.PlotCurveItem(at + 1, bound[at]) for bound in (curve.low, curve.high))
                self.addItem(pg.FillBetweenItem(*edges, brush=theme.colour(tone, 0.22)))
            pen = pg.mkPen(theme.colour(tone), width=1.6 * theme.scale, style=dashes)
            self.addItem(pg.PlotCurveItem(at + 1, curve.mean[at], pen=pen, antialias=True))
            above = curve.mean[-1] == max(ends) and (min(ends) < max(ends) or tone == LOOKS[0][0])
            label = pg.TextItem(name, theme.colour(tone), anchor=(0, 0.85 if above else 0.15))
            label.setFont(theme.font(theme.px(10), True))
            label.setPos(at[-1] + 1, curve.mean[-1])
            self.addItem(label)
        top = max(np.fmax(curve.high, curve.mean).max() for curve in curves.values()) or 1
        self.setRange(xRange=(0, (at[-1] + 1) * 1.26), yRange=(0, top * 1.15), padding=0)
