"""Algorithm 1 of the chase paper: estimate, plan, then choose. The learners differ in how they estimate and explore."""

from collections.abc import Callable
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from console.basics.draws import Floats, pick, uniform
from console.learning import plugins
from console.learning.choosing import Flags, best
from console.tasks.chase.learners import bayes, pooling
from console.tasks.chase.learners.bayes import ChaseUncertainty
from console.tasks.chase.learners.estimators import kneser_ney, maximum_likelihood
from console.tasks.chase.learners.mdp import Mdp
from console.tasks.chase.learners.planners import policy_iteration, q_learning
from console.tasks.chase.protocol import ChaseLearning


class Model(NamedTuple):
    chances: Floats
    score: Callable[[Floats], Floats] | None = None  # from Q-values to what is chosen by, in place of ε-greedy
    doubt: Callable[[], ChaseUncertainty] | None = None  # for one child


class Estimator(Struct, frozen=True):
    title: str
    note: str
    estimate: Callable[[Floats, Mdp, ChaseLearning], Model]


def _bayes(counts: Floats, mdp: Mdp, settings: ChaseLearning) -> Model:
    known = pooling.posterior(counts, mdp.prior)
    chances, doubt = known.moments()
    return Model(
        chances,
        lambda q: q + bayes.bonus(counts, chances, doubt, mdp.rewards + settings.gamma * q.max(-1), settings),
        lambda: bayes.uncertainty(known, mdp.rewards, settings.gamma),
    )


def _plugin(counts: Floats, mdp: Mdp, settings: ChaseLearning) -> Model:
    """A plug-in sees one child at a time, and only copies."""
    plugin, batch = plugins.Plugin("chase", settings.name), counts.shape[:-3]

    def ask(seen: Floats) -> dict[str, Floats]:
        problem = SimpleNamespace(
            states=list(mdp.states),
            actions=list(mdp.actions),
            responses=list(mdp.responses),
            prior=mdp.prior.copy(),
            rewards=mdp.rewards.copy(),
            gamma=settings.gamma,
        )
        return plugin.ask({"chances": mdp.shape, "scores": mdp.shape[:2]}, seen.copy(), problem)

    answer = plugin.stack([ask(counts[run]) for run in np.ndindex(batch)], batch)
    totals = answer["chances"].sum(-1, keepdims=True)
    if answer["chances"].min() < 0 or np.abs(totals - 1).max() > 1e-6:
        raise plugin.error("gave chances that are negative, or do not sum to 1 in every state and action")
    return Model(answer["chances"] / totals, (lambda _: answer["scores"]) if "scores" in answer else None)


ESTIMATORS = {
    "kneser-ney": Estimator(
        "Kneser-Ney",
        "The paper’s learner. Smoothing gives a usable model from few steps.",
        lambda seen, mdp, settings: Model(kneser_ney(seen, mdp.prior, settings.discount)),
    ),
    "ml": Estimator(
        "Maximum likelihood",
        "The paper’s baseline: plain ratios, which need many steps.",
        lambda seen, mdp, _: Model(maximum_likelihood(seen, mdp.prior)),
    ),
    "bayes": Estimator(
        "Bayesian",
        "Has about half the paper’s learner’s regret on simulated children, and shows how sure it is.",
        _bayes,
    ),
}
TITLES = plugins.Catalogue("chase", {name: each.title for name, each in ESTIMATORS.items()}, plugins.title)
NOTES = plugins.Catalogue("chase", {name: each.note for name, each in ESTIMATORS.items()}, plugins.note)


class ChaseBelief(Struct, frozen=True, eq=False):
    counts: Floats
    chances: Floats
    q: Floats
    scores: Floats | None = None  # if given, the highest available is taken, and nothing is tried at random
    uncertainty: ChaseUncertainty | None = None


def learn(counts: Floats, mdp: Mdp, settings: ChaseLearning, seed: int) -> ChaseBelief:
    """One child gets intervals too, where the learner has them. No choice depends on those, so a batch goes without."""
    estimator = ESTIMATORS.get(settings.name)
    chances, score, doubt = (estimator.estimate if estimator else _plugin)(counts, mdp, settings)
    if settings.planner == "exact":
        q = policy_iteration(chances, mdp.rewards, settings.gamma)
    else:
        shape = (settings.sweeps, *mdp.shape[:-1])
        draws = uniform(int(np.prod(shape)), seed, "q-learning", int(counts.sum((-1, -2, -3)).max())).reshape(shape)
        q = q_learning(chances, mdp.rewards, settings.gamma, draws)
    return ChaseBelief(counts, chances, q, score(q) if score else None, doubt() if doubt and counts.ndim == 3 else None)


def exploration_rate(counts_here: Floats, c: float) -> Floats:
    """ε = c / N(s), where N(s) counts the steps learned from this state, and this visit."""
    rate: Floats = np.minimum(1.0, c / (counts_here.sum((-1, -2)) + 1))
    return rate


def epsilon_greedy(q: Floats, available: Flags, epsilon: Floats, draws: Floats) -> tuple[NDArray[np.intp], Flags]:
    """The action, and whether it was exploration. Takes two draws: whether to explore, and which of equals."""
    explores = np.asarray(draws[..., 0] < epsilon)
    candidates = np.where(explores[..., None], available, best(q, available))
    return pick(candidates.astype(float), draws[..., 1]), explores


class Choice(NamedTuple):
    action: NDArray[np.intp]
    explores: Flags
    epsilon: Floats


def choose(
    belief: ChaseBelief, here: int | tuple[NDArray[np.intp], ...], available: Flags, c: float, draws: Floats
) -> Choice:
    """`here` is the state, or for a batch the runs and their states."""
    values = belief.q if belief.scores is None else belief.scores
    epsilon = exploration_rate(belief.counts[here], c if belief.scores is None else 0.0)
    return Choice(*epsilon_greedy(values[here], available, epsilon, draws), epsilon)
