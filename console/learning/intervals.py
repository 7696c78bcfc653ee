"""95% confidence intervals, from scipy, which is slow to import and so is imported on first use."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from console.basics.draws import Floats

CONFIDENCE = 0.95


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def wilson(hits: int, count: int) -> Estimate:
    """A share. Wilson's interval stays honest when all or none of a few are hits."""
    from scipy.stats import binomtest

    low, high = binomtest(hits, count).proportion_ci(CONFIDENCE, method="wilson")
    return Estimate(hits / count, float(low), float(high))


def t_margin(values: ArrayLike) -> Floats:
    """Half the width of Student's interval for the mean along the first axis. With one value it is NaN."""
    from scipy.stats import sem, t

    sample = np.asarray(values, float)
    if len(sample) < 2:
        return np.full(sample.shape[1:], np.nan)
    margin: Floats = np.asarray(t.interval(CONFIDENCE, len(sample) - 1)[1] * sem(sample))
    return margin
