"""Pairs two coders' onsets, one to one and in order."""

from array import array
from collections import defaultdict
from collections.abc import Sequence

from console.formats.coding import Mark

BAND = 8  # how far, in onsets, a partner is sought from the earliest free one. It keeps the work linear
_PAIR = 10**24  # outweighs any sum of microseconds
Pair = tuple[int, int]


def align(a: Sequence[Mark], b: Sequence[Mark], tolerance: float) -> list[Pair]:
    """Pairs within the tolerance that leave the fewest edits between the codings, and among those the closest.

    This is Needleman-Wunsch in a band: a pair of like codes saves two edits, and one of unlike codes saves one.
    The band always holds the greedy matching, which on a line has the most pairs that there can be.
    """
    times, reach = [round(mark.onset * 1e6) for mark in b], round(tolerance * 1e6)
    scores, ends = [0], [-1]  # at j, the best alignment with b[:j], and where in `links` its last pair is
    links = array("q")  # in threes: a pair, and where the one before it is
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
        for column in (scores, ends):
            column.extend([column[-1]] * (high + 1 - len(column)))
        diagonal, end = scores[low], ends[low]
        for j in range(low, high):
            score, before = diagonal + _PAIR * (1 + (mark.code == b[j].code)) - abs(times[j] - t), end
            diagonal, end = scores[j + 1], ends[j + 1]
            if score > diagonal and score > scores[j]:
                scores[j + 1], ends[j + 1] = score, len(links)
                links.extend((i, j, before))
            elif scores[j] > diagonal:
                scores[j + 1], ends[j + 1] = scores[j], ends[j]
    pairs, end = [], ends[-1]
    while end >= 0:
        i, j, end = links[end : end + 3]
        pairs.append((i, j))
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
