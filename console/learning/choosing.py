"""Which choices are best, ties included."""

import numpy as np
from numpy.typing import NDArray

from console.basics.draws import Floats

Flags = NDArray[np.bool_]
TIE = 1e-9


def best(q: Floats, available: Flags | bool = True) -> Flags:
    """The available actions that share the highest value."""
    values = np.where(available, q, -np.inf)
    top: Flags = values >= values.max(-1, keepdims=True) - TIE
    return top
