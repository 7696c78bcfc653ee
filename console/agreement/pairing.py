"""Pairs two coders' onsets, one to one and in order."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from console.formats.marks import Mark

BAND = 8  # how far, in onsets, a partner is sought from the earliest free one. It keeps the work linear
Pair = tuple[int, int]  # an index into each coding


class _Alignment(Struct, frozen=True):
    """Its last pair, and the alignment before that. Alignments that begin alike share their beginning."""

    edits_saved: int = 0
    distance_us: int = 0  # between its paired onsets, in all. Whole microseconds, so that equal sums are equal
    last: Pair | None = None
    before: "_Alignment | None" = None

    def beats(self, other: "_Alignment") -> bool:
        if self.edits_saved != other.edits_saved:
            return self.edits_saved > other.edits_saved
        return self.distance_us < other.distance_us

    def pairs(self) -> list[Pair]:
        pairs, alignment = [], self
        while alignment.last and alignment.before:
            pairs.append(alignment.last)
            alignment = alignment.before
        return pairs[::-1]


def align(a: Sequence[Mark], b: Sequence[Mark], tolerance: float) -> list[Pair]:
    """Pairs within the tolerance that leave the fewest edits between the codings, and among those the closest.

    This is Needleman-Wunsch, a row for each onset of `a`. A pair of like codes saves two edits, a deletion and an
    insertion. A pair of unlike codes saves one, since it is a substitution.
    """
    times_a, times_b = ([round(mark.onset * 1e6) for mark in marks] for marks in (a, b))
    best = [_Alignment()]  # at j, the best alignment of the onsets of `a` so far with b[:j]
    for i, band in enumerate(_bands(times_a, times_b, round(tolerance * 1e6))):
        best += [best[-1]] * (band.stop + 1 - len(best))  # onsets of `b` beyond every band so far change nothing
        with_neither = best[band.start]
        for j in band:
            edits_saved = with_neither.edits_saved + (2 if a[i].code == b[j].code else 1)
            distance_us = with_neither.distance_us + abs(times_b[j] - times_a[i])
            paired = _Alignment(edits_saved, distance_us, (i, j), with_neither)
            without_a, without_b = best[j + 1], best[j]
            unpaired = without_b if without_b.beats(without_a) else without_a
            best[j + 1] = paired if paired.beats(unpaired) else unpaired
            with_neither = without_a
    return best[-1].pairs()


def _bands(times_a: list[int], times_b: list[int], reach: int) -> Iterator[range]:
    """For each onset of `a`, those of `b` that it may pair with.

    Pairing each with the earliest free onset in reach gives the most pairs that there can be. The band lies round that
    partner, so the best alignment within the bands has as many.
    """
    first_in_reach = past_reach = earliest_free = 0
    for t in times_a:
        first_in_reach = bisect_left(times_b, t - reach, first_in_reach)
        past_reach = bisect_right(times_b, t + reach, past_reach)
        earliest_free = max(earliest_free, first_in_reach)
        yield range(max(first_in_reach, earliest_free - BAND), min(past_reach, earliest_free + BAND + 1))
        if earliest_free < past_reach:
            earliest_free += 1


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
