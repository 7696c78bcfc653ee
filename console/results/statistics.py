"""Means, intervals and tests, from scipy. The participant is always the unit."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from console.learning.intervals import t_margin


class Mean(NamedTuple):
    n: int
    mean: float
    sd: float
    margin: float  # half the width of the 95% t interval

    def text(self, digits: int = 2) -> str:
        if self.n < 2:
            return f"{self.mean:.{digits}f}" if self.n else "–"
        return f"{self.mean:.{digits}f} [{self.mean - self.margin:.{digits}f}, {self.mean + self.margin:.{digits}f}]"

    def with_sd(self) -> str:
        return f"{self.mean:.2f} ({self.sd:.2f})" if self.n > 1 else self.text()


def by_participant(values: Iterable[tuple[str, float | None]]) -> dict[str, float]:
    """Each participant's mean over their known values, so that more sessions bring no more weight."""
    known = defaultdict(list)
    for participant, value in values:
        if value is not None:
            known[participant].append(value)
    return {participant: float(np.mean(each)) for participant, each in known.items()}


def estimate(values: Iterable[tuple[str, float | None]]) -> Mean:
    means = list(by_participant(values).values())
    if len(means) < 2:
        return Mean(len(means), means[0] if means else np.nan, np.nan, np.nan)
    margin = t_margin(means)
    return Mean(len(means), float(np.mean(means)), float(np.std(means, ddof=1)), float(margin))


def repeated(conditions: Sequence[dict[str, float]]) -> str:
    """Compares conditions within the participants who have all of them."""
    complete = sorted(set.intersection(*map(set, conditions)))
    if len(conditions) < 2 or len(complete) < 3:
        return "too few participants to test"
    columns = [[condition[participant] for participant in complete] for condition in conditions]
    if len(columns) == 2:
        return _tested("Wilcoxon signed-rank W", stats.wilcoxon, columns, len(complete))
    return _tested(f"Friedman χ²({len(columns) - 1})", stats.friedmanchisquare, columns, len(complete))


def between(groups: Sequence[dict[str, float]]) -> str:
    columns = [list(group.values()) for group in groups if group]
    if len(columns) < 2 or min(map(len, columns)) < 2:
        return "too few participants to test"
    if len(set().union(*groups)) < sum(map(len, columns)):
        return "not tested, since some participants were in more than one arm"
    return _tested(f"Kruskal-Wallis H({len(columns) - 1})", stats.kruskal, columns, sum(map(len, columns)))


def proportion(hits: int, count: int, chance: float) -> str:
    result = stats.binomtest(hits, count, chance)
    low, high = result.proportion_ci()
    interval = f"exact 95% interval {low:.2f} to {high:.2f}"
    return f"{hits} of {count} ({interval}; binomial {_p(result.pvalue)} against {chance:.2f})"


def _tested(name: str, test: Any, columns: list[list[float]], n: int) -> str:
    if len({value for column in columns for value in column}) < 2:
        return "no variation to test"
    with warnings.catch_warnings(action="ignore"):
        statistic, p = test(*columns)[:2]
    return f"{name} = {statistic:.2f}, {_p(p)}, n = {n}" if np.isfinite(p) else "no variation to test"


def _p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
