"""Cohen's kappa, from a confusion matrix."""

import math
from collections import Counter
from statistics import NormalDist

from console.learning.intervals import CONFIDENCE, Estimate, wilson

NOTHING = ""  # stands for the other coder where only one of them coded something
INTERVALS = (
    "Intervals are 95%: Wilson’s for agreement, and the large-sample one of Fleiss, Cohen and Everitt for kappa. "
    "Both take the units as independent, so they are too narrow where neighbouring steps are alike."
)
_Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
Confusion = Counter[tuple[str, str]]  # by the first coder's code and the second's


def share(confusion: Confusion) -> Estimate | None:
    """The share of units on which the coders agree."""
    if not (n := confusion.total()):
        return None
    return wilson(sum(count for (a, b), count in confusion.items() if a == b), n)


def kappa(confusion: Confusion) -> Estimate | None:
    """Undefined with fewer than two codes in use, since there is then no choice to agree on."""
    if len({code for cell in confusion for code in cell} - {NOTHING}) < 2:
        return None
    n = confusion.total()
    first, second = Counter[str](), Counter[str]()
    for (a, b), count in confusion.items():
        first[a] += count
        second[b] += count
    chance = sum(first[code] * second[code] for code in first) / n**2
    value = (sum(confusion[code, code] for code in first) / n - chance) / (1 - chance)
    spread = sum(
        count / n * ((a == b) - (second[a] + first[b]) / n * (1 - value)) ** 2 for (a, b), count in confusion.items()
    )
    margin = _Z * math.sqrt(max(spread - (value - chance * (1 - value)) ** 2, 0.0) / n) / (1 - chance)
    return Estimate(value, max(value - margin, -1.0), min(value + margin, 1.0))
