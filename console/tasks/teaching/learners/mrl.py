"""Mutual reinforcement learning: Algorithm 1 of Roy, Kieson, Abramson and Crick, as docs/methods.md reads it.

Arrays are indexed [..., reinforcer].
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from console.basics.draws import Floats
from console.tasks.teaching.protocol import TeachingLearning


class Mrl(NamedTuple):
    weights: Floats  # w
    average: Floats  # λ
    recent: tuple[Floats, ...]  # the last few v


def start(shape: tuple[int, ...]) -> Mrl:
    even = np.full(shape, 1 / shape[-1])
    return Mrl(even, even, (even,))


def update(state: Mrl, reinforcer: ArrayLike, success: ArrayLike, settings: TeachingLearning) -> Mrl:
    """Lines 6 to 13, after one reinforcer and the placement that followed it."""
    count = state.weights.shape[-1]
    given = np.asarray(reinforcer)[..., None] == np.arange(count)
    nudge = np.where(given, settings.alpha, -settings.alpha / max(count - 1, 1))
    v = np.maximum(state.weights + np.where(np.asarray(success)[..., None], nudge, -nudge), settings.floor)
    phi = 2 / (settings.window + 1)
    average = phi * v + (1 - phi) * state.average
    recent = (*state.recent, v)[-settings.window :]
    weights = average + settings.deviations * np.std(recent, axis=0)
    return Mrl(weights / weights.sum(-1, keepdims=True), average, recent)
