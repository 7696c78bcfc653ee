"""Simulated participants: the true chance of each response, indexed [participant, state, action, response]."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from console.basics.draws import Floats, normal, uniform

Stages = dict[int, Floats]  # the chances, by the number of steps after which they take hold
Shape = tuple[int, int, int]


class Luck:
    """The draws that make some numbered participants. Each has their own, whoever is simulated beside them."""

    def __init__(self, shape: Shape, successes: Floats, seed: int, runs: range, salt: str = "") -> None:
        self.successes, self.seed, self.runs, self._salt = successes, seed, runs, salt
        _, self.actions, self.responses = self.shape = shape

    def afresh(self, salt: str) -> "Luck":
        """Other draws for the same participants."""
        return Luck(self.shape, self.successes, self.seed, self.runs, salt)

    def uniform(self, purpose: str, *shape: int) -> Floats:
        return self._draw(uniform, purpose, shape)

    def effect(self, purpose: str, deviation: float, *shape: int) -> Floats:
        """On each response's logit, such that the log odds of any two vary by `deviation`."""
        scaled: Floats = self._draw(normal, purpose, (*shape, self.responses)) * deviation / np.sqrt(2)
        return scaled

    def _draw(self, draw: Callable[..., Floats], purpose: str, shape: tuple[int, ...]) -> Floats:
        count = int(np.prod(shape))
        draws = [draw(count, self.seed, "simulation", self._salt + purpose, run) for run in self.runs]
        return np.reshape(draws, (len(self.runs), *shape))


class Population(Struct, frozen=True):
    note: str
    make: Callable[[Luck], Stages]


def free(luck: Luck) -> Stages:
    sizes = -np.log1p(-luck.uniform("cell", *luck.shape))
    return {0: 0.1 / luck.responses + 0.9 * sizes / sizes.sum(-1, keepdims=True)}


def favourite(luck: Luck, after: float, otherwise: float) -> Stages:
    liked = (luck.uniform("favourite", 1, 1, 1) * luck.actions).astype(int) == np.arange(luck.actions)[:, None]
    rate, good = np.where(liked, after, otherwise), luck.successes
    odds = np.where(good, rate / max(good.sum(), 1), (1 - rate) / max((1 - good).sum(), 1))
    return {0: np.broadcast_to(odds / odds.sum(-1, keepdims=True), (len(luck.runs), *luck.shape))}
