"""How the `bayes` learner for the chase explores, and how sure it is."""

import numpy as np
from msgspec import Struct

from console.basics.draws import Floats
from console.learning.uncertainty import Interval, chance_best, interval
from console.tasks.chase.learners import pooling
from console.tasks.chase.learners.planners import backup, policy_iteration
from console.tasks.chase.protocol import ChaseLearning

BONUS, GROWTH, FAMILIARITY = 0.72, 0.1, 0.09
SAMPLED_CHANCES = 400_000
FEWEST_SAMPLES, MOST_SAMPLES = 19, 299


class ChaseUncertainty(Struct, frozen=True, eq=False):
    chances: Interval
    q: Interval
    best: Floats  # the chance that each action is the best in each state


def bonus(counts: Floats, chances: Floats, doubt: Floats, arriving: Floats, settings: ChaseLearning) -> Floats:
    """What trying an action may teach: large where much hangs on the response, and its chances are in doubt."""
    worths = arriving.reshape(*arriving.shape[:-1], *chances.shape[:-3:-1])
    worths = worths - worths.mean(-2, keepdims=True)
    centred, scale = worths.reshape(arriving.shape), np.sqrt((worths**2).mean(-2, keepdims=True))
    stake = np.maximum(backup(chances, centred**2) - backup(chances, centred) ** 2, 0) / np.maximum(scale, 1e-12)
    visits = np.einsum("...sar->...s", counts)[..., None]
    usual = visits.mean(-2, keepdims=True)
    boldness = np.maximum(BONUS + GROWTH * np.log1p(usual / 8) + FAMILIARITY * np.log((visits + 1) / (usual + 1)), 0)
    worth: Floats = settings.optimism * boldness * stake * (4 * doubt) ** 0.75 / 2
    return worth


def uncertainty(known: pooling.Posterior, rewards: Floats, gamma: float) -> ChaseUncertainty:
    """Each sampled child is solved exactly. A large protocol gets fewer, always one short of a multiple of 20."""
    count = int(np.clip(SAMPLED_CHANCES // known.concentration[0].size // 20 * 20 - 1, FEWEST_SAMPLES, MOST_SAMPLES))
    children = pooling.sample(known, count)
    q = policy_iteration(children, rewards, gamma)
    return ChaseUncertainty(interval(children), interval(q), chance_best(q))
