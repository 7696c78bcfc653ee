"""Intervals and the chance of being best, from samples of a posterior. Samples lie along the first axis."""

from functools import lru_cache
from typing import Any

import numpy as np
from msgspec import Struct

from console.basics.draws import Floats, normal

LEVEL = 0.9
MOST_NORMALS = 100_003  # beyond this they are reused; a prime, so that no two samples line up


class Interval(Struct, frozen=True, eq=False):
    low: Floats
    high: Floats

    def pairs(self) -> Any:
        """Nested lists that end in [low, high]."""
        return np.stack([self.low, self.high], -1).tolist()

    def words(self, at: int | tuple[int, ...], digits: int = 2) -> str:
        return f"{self.low[at]:.{digits}f} to {self.high[at]:.{digits}f}"


def interval(samples: Floats) -> Interval:
    """A fresh draw falls under the kth of n sorted samples with chance k / (n + 1), however few they are."""
    ordered = np.sort(samples, axis=0)
    rank = round((len(samples) + 1) * (1 - LEVEL) / 2)
    return Interval(ordered[rank - 1].copy(), ordered[-rank].copy())


def chance_best(samples: Floats) -> Floats:
    """How often each entry of the last axis is the largest. Equals share."""
    top = samples == samples.max(-1, keepdims=True)
    chances: Floats = (top / top.sum(-1, keepdims=True)).mean(0)
    return chances


def percent(chance: float) -> str:
    """Samples cannot show that anything is certain."""
    return "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


@lru_cache(maxsize=4)
def fixed_normals(shape: tuple[int, ...], purpose: str) -> Floats:
    """The same at every step and in every session, so an interval moves only when the evidence does."""
    return np.resize(normal(min(int(np.prod(shape)), MOST_NORMALS), 0, "posterior", purpose), shape)


def dirichlet(concentration: Floats, normals: Floats) -> Floats:
    """Dirichlet samples along the last axis, by Wilson and Hilferty's cube. Correlated normals stay correlated."""
    spread = 1 / (9 * concentration)
    root = np.maximum(1 - spread + np.sqrt(spread) * normals, 1e-3)
    gammas = concentration * root * root * root
    samples: Floats = gammas / gammas.sum(-1, keepdims=True)
    return samples
