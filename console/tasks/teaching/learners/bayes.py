"""The `bayes` learner for teaching: a Beta posterior on each reinforcer's chance of working.

Counts are indexed [..., reinforcer, outcome], with a failure first.
"""

import numpy as np
from msgspec import Struct

from console.basics.draws import Floats
from console.learning.uncertainty import Interval, chance_best, dirichlet, fixed_normals, interval
from console.tasks.teaching.protocol import TeachingLearning

SAMPLES = 999


class TeachingUncertainty(Struct, frozen=True, eq=False):
    weights: Interval
    best: Floats  # the chance that each reinforcer works most often


def _posterior(counts: Floats, settings: TeachingLearning) -> Floats:
    beta: Floats = counts + np.array([settings.prior_failures, settings.prior_successes])
    return beta


def _shares(rates: Floats) -> Floats:
    shares: Floats = rates / rates.sum(-1, keepdims=True)
    return shares


def appraise(counts: Floats, settings: TeachingLearning) -> tuple[Floats, Floats]:
    """The weights, which are the mean chances of working scaled to sum to 1, and the optimistic scores."""
    posterior = _posterior(counts, settings)
    total = posterior.sum(-1)
    mean = posterior[..., 1] / total
    return _shares(mean), mean + settings.optimism * np.sqrt(mean * (1 - mean) / (total + 1))


def uncertainty(counts: Floats, settings: TeachingLearning) -> TeachingUncertainty:
    rates = dirichlet(_posterior(counts, settings), fixed_normals((SAMPLES, *counts.shape), "reinforcers"))[..., 1]
    alike = (counts[:, None] == counts).all(-1)  # the same record must show the same figures, whatever was drawn
    even = alike / alike.sum(-1, keepdims=True)
    weights = interval(_shares(rates))
    return TeachingUncertainty(Interval(even @ weights.low, even @ weights.high), even @ chance_best(rates))
