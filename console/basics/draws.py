"""The session's random numbers: a pure function of the seed and of what they are for.

There is no generator state to lose in a crash, and no dependence on thread timing or on any library's streams.
"""

from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


def uniform(count: int, seed: int, *purpose: str | int) -> Floats:
    """`count` numbers in [0, 1), from the SHAKE-128 digest of `seed/purpose/...`."""
    digest = shake_128("/".join(map(str, (seed, *purpose))).encode()).digest(8 * count)
    draws: Floats = (np.frombuffer(digest, "<u8") >> 11) / 2**53
    return draws


def pick(chances: Floats, draw: Floats | float) -> NDArray[np.intp]:
    """The index that each draw lands on, along the last axis of `chances`, which need not sum to 1."""
    edges = chances.cumsum(-1)
    picked: NDArray[np.intp] = (edges <= np.asarray(draw)[..., None] * edges[..., -1:]).sum(-1)
    return picked


def normal(count: int, seed: int, *purpose: str | int) -> Floats:
    """`count` standard normal numbers, from pairs of uniform ones by the Box-Muller transform."""
    size, turn = uniform(2 * count, seed, *purpose).reshape(count, 2).T
    draws: Floats = np.sqrt(-2 * np.log1p(-size)) * np.cos(2 * np.pi * turn)
    return draws
