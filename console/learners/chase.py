"""Algorithm 1 of the chase paper: estimate, plan, then choose ε-greedily."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from console.draws import Floats, pick, uniform
from console.learners.estimators import kneser_ney, maximum_likelihood
from console.learners.mdp import Mdp
from console.learners.planners import policy_iteration, q_learning
from console.protocols.chase import ChaseLearning

Flags = NDArray[np.bool_]
TIE = 1e-9


class Estimator(Struct, frozen=True):
    title: str
    estimate: Callable[[Floats, Mdp, ChaseLearning], Floats]


ESTIMATORS = {
    "kneser-ney": Estimator("Kneser-Ney", lambda seen, mdp, settings: kneser_ney(seen, mdp.prior, settings.discount)),
    "ml": Estimator("Maximum likelihood", lambda seen, mdp, _: maximum_likelihood(seen, mdp.prior)),
}


class ChaseBelief(Struct, frozen=True, eq=False):
    counts: Floats
    chances: Floats
    q: Floats


def learn(counts: Floats, mdp: Mdp, settings: ChaseLearning, seed: int) -> ChaseBelief:
    chances = ESTIMATORS[settings.name].estimate(counts, mdp, settings)
    if settings.planner == "exact":
        return ChaseBelief(counts, chances, policy_iteration(chances, mdp.rewards, settings.gamma))
    shape = (settings.sweeps, *counts.shape[:-1])
    draws = uniform(int(np.prod(shape)), seed, "q-learning", int(counts.sum())).reshape(shape)
    return ChaseBelief(counts, chances, q_learning(chances, mdp.rewards, settings.gamma, draws))


def best(q: Floats, available: Flags | bool = True) -> Flags:
    """The available actions that share the highest value."""
    values = np.where(available, q, -np.inf)
    top: Flags = values >= values.max(-1, keepdims=True) - TIE
    return top


def exploration_rate(counts_here: Floats, c: float) -> Floats:
    """ε = c / N(s), where N(s) counts the steps learned from this state, and this visit."""
    rate: Floats = np.minimum(1.0, c / (counts_here.sum((-1, -2)) + 1))
    return rate


def epsilon_greedy(q: Floats, available: Flags, epsilon: Floats, draws: Floats) -> tuple[NDArray[np.intp], Flags]:
    """The action, and whether it was exploration. Takes two draws: whether to explore, and which of equals."""
    explores = np.asarray(draws[..., 0] < epsilon)
    candidates = np.where(explores[..., None], available, best(q, available))
    return pick(candidates.astype(float), draws[..., 1]), explores
