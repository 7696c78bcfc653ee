"""What is known of a child's responses, with evidence shared between related cells. docs/learners.md has the model.

Each cell's chances are a sum of normal effects. Under each account of how large those effects are, the posterior is a
linear solve, and the accounts are weighed by how well they predict the counts. Variances are in units of one step's own
noise, so 1 / variance reads as a number of steps. Counts are indexed [..., state, action, response].
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from console.basics.draws import Floats, pick
from console.learning.uncertainty import dirichlet, fixed_normals


class Account(NamedTuple):
    """A kind of child: the variance of each effect."""

    overall: float
    state: float  # the child's own state
    action: float
    pair: float  # the child's state with the action
    repeat: float  # an action that repeats the robot's last
    cell: float
    trust: float  # how far the centre lies from even chances toward the protocol's prior
    odds: float


# A child who carries on as they are; one with strong likes; one who minds repetition; one with no pattern.
ACCOUNTS = (
    Account(overall=0.03, state=0.08, action=0.13, pair=0.025, repeat=0.005, cell=0.025, trust=0.45, odds=1.0),
    Account(overall=0.065, state=0.09, action=0.36, pair=0.06, repeat=0.005, cell=0.03, trust=0.13, odds=0.9),
    Account(overall=0.04, state=0.045, action=0.08, pair=0.04, repeat=0.3, cell=0.025, trust=0.25, odds=0.35),
    Account(overall=0.01, state=0.005, action=0.007, pair=0.005, repeat=0.012, cell=0.68, trust=0.0, odds=3.0),
)
FLOOR = 1.0  # steps, spread over a cell's responses, that keep any from being ruled out
_CELL, _TRUST, _ODDS = np.array([(account.cell, account.trust, account.odds) for account in ACCOUNTS]).T


class Posterior(NamedTuple):
    """A mixture of Dirichlets. The axis of accounts comes before a cell's own axes."""

    weights: Floats  # [..., account]
    concentration: Floats  # [..., account, state, action, response]
    covariance: Floats  # of the shared effects: one for each pair, and the repeat
    borrowed: Floats  # [..., account, state, action]: how much of the shared effects a cell's own steps have left
    variance: Floats  # [..., account, state, action]

    def moments(self) -> tuple[Floats, Floats]:
        """The mean chances, and each cell's doubt: their variance over a single step's, from 0 to 1."""
        total = np.einsum("...r->...", self.concentration)
        means = self.concentration / total[..., None]
        mean = np.einsum("...h,...hsar->...sar", self.weights, means)
        squares = np.einsum("...h,...hsa->...sa", self.weights, (_dot(means, means) * total + 1) / (total + 1))
        flat = _dot(mean, mean)
        return mean, (squares - flat) / (1 - flat)


def _dot(first: Floats, second: Floats) -> Floats:
    products: Floats = np.einsum("...r,...r->...", first, second)
    return products


@cache
def _design(actions: int, responses: int) -> tuple[Floats, Floats, NDArray[np.intp], Floats]:
    """The shared effects' prior precision and its log determinant; then each cell's pair, and whether it repeats."""
    state, action = np.divmod(np.arange(actions * responses), actions)
    covariance = np.zeros((len(ACCOUNTS), len(state) + 1, len(state) + 1))
    for matrix, account in zip(covariance, ACCOUNTS, strict=True):
        matrix[:-1, :-1] = account.overall + account.pair * np.eye(len(state))
        matrix[:-1, :-1] += account.state * (state[:, None] == state) + account.action * (action[:, None] == action)
        matrix[-1, -1] = account.repeat
    pairs, repeats = state[:, None] * actions + np.arange(actions), action[:, None] == np.arange(actions)
    return np.asarray(np.linalg.inv(covariance), float), -np.linalg.slogdet(covariance)[1], pairs, repeats.astype(float)


def _gather(cells: Floats, actions: int) -> Floats:
    """Sums [..., state, action, k] into [..., effect, k], over the cells that each shared effect reaches."""
    grid = cells.reshape(*cells.shape[:-3], -1, actions, actions, cells.shape[-1])
    pairs = np.einsum("...clak->...cak", grid).reshape(*cells.shape[:-3], -1, cells.shape[-1])
    return np.concatenate([pairs, np.einsum("...caak->...k", grid)[..., None, :]], -2)


def _spread(effects: Floats, actions: int) -> Floats:
    """From [..., effect, k] to what they add up to in each cell, [..., state, action, k]."""
    *_, pairs, repeats = _design(actions, (effects.shape[-2] - 1) // actions)
    cells: Floats = effects.take(pairs, -2) + repeats[..., None] * effects[..., None, -1:, :]
    return cells


def posterior(counts: Floats, prior: Floats) -> Posterior:
    states, actions, responses = prior.shape
    prior_precision, prior_volume, pairs, repeats = _design(actions, responses)
    own = _CELL[:, None, None]
    centre = 1 / responses + _TRUST[:, None, None, None] * (prior - 1 / responses)
    counts = counts[..., None, :, :, :]
    steps = np.einsum("...r->...", counts)
    surplus = counts - steps[..., None] * centre
    borrowed = 1 / (1 + own * steps)

    heard, diagonal = steps * borrowed, np.arange(states + 1)
    reach = _gather(np.stack([heard, heard * repeats], -1), actions)
    precision = np.broadcast_to(prior_precision, (*reach.shape[:-1], states + 1)).copy()
    precision[..., diagonal, diagonal] += reach[..., 0]
    precision[..., -1, :-1] = precision[..., :-1, -1] = reach[..., :-1, 1]
    covariance = np.asarray(np.linalg.inv(precision), float)
    pull = _gather(surplus * borrowed[..., None], actions)
    effects = covariance @ pull

    misfit = steps * _dot(centre, centre) - 2 * _dot(counts, centre) - own * borrowed * _dot(surplus, surplus)
    volume = np.linalg.slogdet(precision)[1] - prior_volume - np.log(borrowed).sum((-1, -2))
    cost = responses * (misfit.sum((-1, -2)) - _dot(pull, effects).sum(-1)) + (responses - 1) * volume
    weights = _ODDS * np.exp((cost.min(-1, keepdims=True) - cost) / 2)

    mean = centre + (_spread(effects, actions) + own[..., None] * surplus) * borrowed[..., None]
    shared = covariance[..., pairs, pairs] + repeats * (2 * covariance[..., pairs, -1] + covariance[..., -1:, -1:])
    variance = borrowed * (own + borrowed * shared)
    concentration = np.maximum(mean / variance[..., None], counts + FLOOR / responses)
    return Posterior(weights / weights.sum(-1, keepdims=True), concentration, covariance, borrowed, variance)


def sample(known: Posterior, count: int) -> Floats:
    """Plausible children, as [sample, state, action, response]. Related cells move together."""
    states, actions, responses = known.concentration.shape[1:]
    normals = fixed_normals((count, states + 1, responses), "effects")
    own_normals = fixed_normals((count, states, actions, responses), "cells")
    accounts = pick(known.weights, (np.arange(count) + 0.5) / count)
    children = np.empty(own_normals.shape)
    for account in set(accounts.tolist()):
        chosen, borrowed = accounts == account, known.borrowed[account][..., None]
        root = np.linalg.cholesky(known.covariance[account])
        moves = (
            borrowed * _spread(root @ normals[chosen], actions)
            + np.sqrt(_CELL[account] * borrowed) * own_normals[chosen]
        )
        children[chosen] = dirichlet(known.concentration[account], moves / np.sqrt(known.variance[account][..., None]))
    return children
