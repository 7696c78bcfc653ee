"""Learning curves: means over the simulated participants at each step, with 95% confidence intervals."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from scipy.special import stdtrit

from console.draws import Floats
from console.narration import counted
from console.simulation.batch import Record
from console.simulation.job import Job
from console.simulation.populations import successes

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
    mean, people = values.mean(0), len(values)
    margin = stdtrit(people - 1, 0.975) * values.std(0, ddof=1) / np.sqrt(people) if people > 1 else np.nan
    return Curve(mean, np.maximum(mean - margin, 0), np.minimum(mean + margin, most))


def share_curve(flags: NDArray[np.bool_]) -> Curve:
    """Wilson's interval, which stays honest when all or none of a few participants are right."""
    mean, pull = flags.mean(0), 1.96**2 / len(flags) if len(flags) > 1 else np.nan
    centre, margin = mean + pull / 2, np.sqrt(pull * mean * (1 - mean) + pull**2 / 4)
    return Curve(mean, np.maximum(centre - margin, 0) / (1 + pull), (centre + margin) / (1 + pull))


def success_name(job: Job) -> str:
    return "Progress" if job.protocol.task == "chase" else "Correct"


def curves(job: Job, record: Record) -> dict[str, Curve]:
    steps = np.arange(1, job.steps + 1)
    return {
        "Regret so far": mean_curve(record.regret.cumsum(1)),
        "Best action taken, so far": mean_curve(record.took_best.cumsum(1) / steps, 1),
        "Best guess right": share_curve(record.guess_right),
        f"{success_name(job)}, so far": mean_curve(successes(job.protocol)[record.response].cumsum(1) / steps, 1),
    }


def curve_table(job: Job, measures: dict[str, Curve]) -> list[list[str]]:
    steps = [*(step for step in CHECKPOINTS if step < job.steps), job.steps]
    return [["Step", *measures], *([str(step), *(curve.words(step) for curve in measures.values())] for step in steps)]


def describe(job: Job) -> str:
    return f"{counted(len(job.runs), 'simulated participant')} ({job.population}), seed {job.seed}"
