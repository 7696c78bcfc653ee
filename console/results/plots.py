"""Figures for a paper, as SVG. Series differ in marker as well as colour."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure as Canvas
from matplotlib.ticker import MaxNLocator

from console.results.document import Figure
from console.results.statistics import Mean

COLOURS = ("#c98400", "#7449c4", "#0072b2", "#5f5a48", "#b03572", "#00795a", "#b84400", "#00727a")
MARKERS = "os^Dv<>P"


@contextmanager
def _drawing(out: io.BytesIO, size: tuple[float, float]) -> Iterator[Canvas]:
    style: Any = {
        "font.size": 9,
        "font.sans-serif": ["DejaVu Sans", "Arial"],
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
    }
    with matplotlib.rc_context(style | {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "hridesk"}):
        yield (canvas := Canvas(figsize=size, layout="constrained"))
        canvas.savefig(out, format="svg", metadata={"Date": None, "Creator": None, "Format": None, "Type": None})


def _series(axes: Axes, number: int, x: Sequence[float], estimates: Sequence[Mean], label: str, joined: bool) -> None:
    look: Any = {"color": COLOURS[number % len(COLOURS)], "linestyle": "-" if joined else "none"}
    axes.plot(x, [each.mean for each in estimates], marker=MARKERS[number % len(MARKERS)], label=label, **look)
    if bars := [(at, each.mean, each.margin) for at, each in zip(x, estimates, strict=True) if each.n > 1]:
        axes.errorbar(*np.transpose(bars), capsize=3, **look | {"linestyle": "none"})


def means(
    caption: str,
    labels: tuple[str, str],
    ticks: Sequence[str],
    series: Mapping[str, Sequence[Mean]],
    individuals: Sequence[Sequence[float]] = (),
    joined: bool = True,
) -> Figure:
    """Means with their intervals at each tick, over a faint line for each participant."""
    with _drawing(out := io.BytesIO(), (6.0, 3.1)) as canvas:
        axes, x = canvas.subplots(), np.arange(len(ticks))
        for values in individuals:
            axes.plot(x, values, color="#b9c0ca", linewidth=0.7, marker=".", markersize=3)
        for number, (name, estimates) in enumerate(series.items()):
            offset = (number - (len(series) - 1) / 2) * 0.07
            _series(axes, number if len(series) > 1 else 2, (x + offset).tolist(), estimates, name, joined)
        step = len(ticks) // 16 + 1
        axes.set_xticks(x[::step], ticks[::step])
        axes.set(xlabel=labels[0], ylabel=labels[1], xlim=(-0.4, len(ticks) - 0.6))
        if len(series) > 1:
            canvas.legend(loc="outside right upper")
    return Figure(caption, out.getvalue())


Panel = tuple[Sequence[int], Sequence[Sequence[float]]]  # visits, and a row of values for each


def panels(caption: str, names: Sequence[str], children: Mapping[str, Panel]) -> Figure:
    """Chances over visits: a small panel for each child, and a line for each name."""
    columns = min(len(children), 4)
    rows = -(-len(children) // columns)
    with _drawing(out := io.BytesIO(), (1.9 * columns + 1.6, 1.8 * rows + 0.4)) as canvas:
        grid = canvas.subplots(rows, columns, sharey=True, squeeze=False).ravel()
        for axes, (child, (visits, values)) in zip(grid, children.items(), strict=False):
            for number, name in enumerate(names):
                look = {"color": COLOURS[number % len(COLOURS)], "marker": MARKERS[number % len(MARKERS)]}
                axes.plot(visits, [row[number] for row in values], markersize=3, label=name, **look)
            axes.set(ylim=(0, 1), xlabel="Visit")
            axes.set_title(child, fontsize=9)
            axes.xaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
        for axes in grid[len(children) :]:
            axes.remove()
        grid[0].set_ylabel("Chance of progress")
        canvas.legend(*grid[0].get_legend_handles_labels(), loc="outside right upper")
    return Figure(caption, out.getvalue())
