"""A paper's figure beside ours, as a table and as a plot."""

import io
from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np
from msgspec import Struct

from console.basics.draws import Floats
from console.simulation.batch import Record
from console.simulation.job import Job

HEADINGS = ["Of", "Figure", "Paper", "Same data", "Simulated mean", "5%", "95%", "Paper’s is"]


class Finding(Struct, frozen=True, eq=False):
    name: str
    seeds: Floats  # ours, once for each seed
    paper: float | None = None
    rerun: float | None = None  # ours, from the paper's own data

    @property
    def spread(self) -> tuple[float, float, float]:
        low, high = np.quantile(self.seeds, [0.05, 0.95])
        return float(self.seeds.mean()), float(low), float(high)

    def cells(self) -> list[str]:
        _, low, high = self.spread
        numbers = ("" if value is None else f"{value:.4f}" for value in (self.paper, self.rerun, *self.spread))
        if self.paper is None:
            return [self.name, *numbers, ""]
        rounding = 1e-4
        verdict = "below" if self.paper < low - rounding else "above" if self.paper > high + rounding else "within"
        return [self.name, *numbers, verdict]


class Sheet(Struct, frozen=True, eq=False, dict=True):
    name: str  # of its files
    title: str
    note: str
    panels: dict[str, list[Finding]]

    def table(self) -> list[list[str]]:
        return [HEADINGS, *([panel, *each.cells()] for panel, findings in self.panels.items() for each in findings)]

    @cached_property
    def png(self) -> bytes:
        from matplotlib.figure import Figure  # slow to import, and the tables do without

        figure = Figure(figsize=(13, 5.2), dpi=150, layout="constrained")
        figure.suptitle(self.title, fontweight="bold")
        legend = {}
        plots = figure.subplots(1, len(self.panels), squeeze=False)[0]
        for plot, (panel, findings) in zip(plots, self.panels.items(), strict=True):
            rows = np.arange(len(findings))
            mean, low, high = np.array([each.spread for each in findings]).T
            paper, rerun = np.array([(each.paper, each.rerun) for each in findings], float).T
            legend["Simulated, 5% to 95% of seeds"] = plot.hlines(rows, low, high, color="#9ccbea", linewidth=7)
            for words, values, mark, colour in (
                ("Simulated mean", mean, "|", "#0069a6"),
                ("The paper", paper, "o", "#c97c00"),
                ("Ours, from the paper’s data", rerun, "x", "black"),
            ):
                if not np.isnan(values).all():
                    legend[words] = plot.plot(values, rows, mark, color=colour, markersize=7, markeredgewidth=1.4)[0]
            plot.set_yticks(rows, [each.name for each in findings])
            plot.set_ylim(len(rows) - 0.4, -0.6)
            plot.set_title(panel, fontsize=11)
            plot.spines[["top", "right"]].set_visible(False)
        figure.legend(legend.values(), legend.keys(), loc="outside lower center", ncols=4, frameon=False)
        figure.savefig(image := io.BytesIO(), format="png")
        return image.getvalue()


class Paper(Struct, frozen=True):
    """How a task's paper is run again."""

    tabs: tuple[str, ...]  # a short name for each of its sheets
    jobs: Callable[[int, int], dict[str, Job]]  # from the number of seeds, and the seed
    sheets: Callable[[Mapping[str, Job], Mapping[str, Record]], list[Sheet]]
