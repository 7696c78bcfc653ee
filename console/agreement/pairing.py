"""Pairs two coders' onsets, one to one and in order."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from console.formats.coding import Mark

BAND = 8  # how far, in onsets, a partner is sought from the earliest free one. It keeps the work linear
_PAIR = 10**24  # outweighs any sum of microseconds
Pair = tuple[int, int]


class _Chain(NamedTuple):
    score: int
    pair: Pair
    before: "_Chain | None"


def align(a: Sequence[Mark], b: Sequence[Mark], tolerance: float) -> list[Pair]:
    """Pairs within the tolerance that leave the fewest edits between the codings, and among those the closest.

    This is Needleman-Wunsch in a band: a pair of like codes saves two edits, and one of unlike codes saves one.
    The band always holds the greedy matching, which on a line has the most pairs that there can be.
    """
    times, reach = [round(mark.onset * 1e6) for mark in b], round(tolerance * 1e6)
    best = [_Chain(0, (0, 0), None)]  # best[j] uses only b[:j]
    first = stop = free = 0
    for i, mark in enumerate(a):
        t = round(mark.onset * 1e6)
        while first < len(b) and times[first] < t - reach:
            first += 1
        while stop < len(b) and times[stop] <= t + reach:
            stop += 1
        free = max(free, first)
        low, high = max(first, free - BAND), min(stop, free + BAND + 1)
        free += free < stop
        best += [best[-1]] * (high + 1 - len(best))
        diagonal = best[low]
        for j in range(low, high):
            score = diagonal.score + _PAIR * (1 + (mark.code == b[j].code)) - abs(times[j] - t)
            above = best[j + 1]
            kept = above if above.score >= best[j].score else best[j]
            best[j + 1] = _Chain(score, (i, j), diagonal) if score > kept.score else kept
            diagonal = above
    pairs, chain = [], best[-1]
    while chain.before:
        pairs.append(chain.pair)
        chain = chain.before
    return pairs[::-1]


def match(a: Sequence[Mark], b: Sequence[Mark], tolerance: float) -> list[Pair]:
    """As many pairs of the same code as the tolerance allows."""
    by_code: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, marks in enumerate((a, b)):
        for index, mark in enumerate(marks):
            by_code[mark.code][side].append(index)
    return [
        (ours[i], theirs[j])
        for ours, theirs in by_code.values()
        for i, j in align([a[i] for i in ours], [b[j] for j in theirs], tolerance)
    ]
