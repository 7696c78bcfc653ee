"""Learning curves: means over the simulated participants at each step, with 95% confidence intervals."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from console.basics.draws import Floats
from console.basics.wording import counted
from console.learning.intervals import t_margin, wilson
from console.simulation.batch import Record
from console.simulation.job import Job

CHECKPOINTS = (10, 25, 50, 100, 200, 500, 1000, 2000, 5000)


class Curve(Struct, frozen=True, eq=False):
    """With one participant there is no interval, and the bounds are NaN."""

    mean: Floats
    low: Floats
    high: Floats

    def words(self, step: int) -> str:
        mean, low, high = (f"{values[step - 1]:.2f}" for values in (self.mean, self.low, self.high))
        return mean if np.isnan(self.low[0]) else f"{mean} ({low} to {high})"


def mean_curve(values: Floats, most: float = np.inf) -> Curve:
    """Student's interval, kept within what the measure can be."""
    mean, margin = values.mean(0), t_margin(values)
    return Curve(mean, np.maximum(mean - margin, 0), np.minimum(mean + margin, most))


def share_curve(flags: NDArray[np.bool_]) -> Curve:
    """Wilson's interval, worked out once for each count that occurs."""
    if len(flags) < 2:
        return mean_curve(flags.astype(float))
    counts, at_step = np.unique(flags.sum(0), return_inverse=True)
    return Curve(*np.array([wilson(count, len(flags)) for count in counts.tolist()])[at_step].T)


def curves(job: Job, record: Record) -> dict[str, Curve]:
    steps = np.arange(1, job.steps + 1)
    return {
        "Regret so far": mean_curve(record.regret.cumsum(1)),
        "Best action taken, so far": mean_curve(record.took_best.cumsum(1) / steps, 1),
        "Best guess right": share_curve(record.guess_right),
        f"{job.simulator.success_name}, so far": mean_curve(
            job.simulator.successes()[record.response].cumsum(1) / steps, 1
        ),
    }


def curve_table(job: Job, measures: dict[str, Curve]) -> list[list[str]]:
    steps = [*(step for step in CHECKPOINTS if step < job.steps), job.steps]
    return [["Step", *measures], *([str(step), *(curve.words(step) for curve in measures.values())] for step in steps)]


def describe(job: Job) -> str:
    return f"{counted(len(job.runs), 'simulated participant')} ({job.population}), seed {job.seed}"
