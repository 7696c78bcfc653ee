"""Transition probabilities from counts. Equation numbers are those of Zehfroosh, Kokkoni, Tanner and Heinz.

Arrays are indexed [..., state, action, response]: the action fixes the robot's half of the next state.
"""

import numpy as np

from console.basics.draws import Floats


def kneser_ney(observed: Floats, prior: Floats, discount: float) -> Floats:
    """Equations 1 to 3, for each action, on observed plus prior counts.

    Equation 3 hands back δ for each continuation seen. Here it hands back what equation 2 really took,
    which is the same for whole counts and keeps a fractional prior summing to 1.
    """
    counts = observed + prior
    contexts = (counts > 0).sum(-3, keepdims=True)
    continuation = contexts / contexts.sum(-1, keepdims=True)
    taken = np.minimum(counts, discount)
    totals, freed = counts.sum(-1, keepdims=True), taken.sum(-1, keepdims=True)
    counts -= taken  # in place from here on, since a large protocol's time goes on making arrays
    counts += np.multiply(freed, continuation, out=taken)
    counts /= totals
    return counts


def maximum_likelihood(observed: Floats, prior: Floats) -> Floats:
    """Algorithm 1's plain ratio, and the prior where a cell is unvisited."""
    visits = observed.sum(-1, keepdims=True)
    return np.where(visits > 0, observed / np.maximum(visits, 1), prior)
