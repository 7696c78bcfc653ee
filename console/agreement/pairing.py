"""Pairs two coders' onsets, one to one and in order."""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence

from console.formats.marks import Mark

BAND = 8  # how far, in onsets, a partner is sought from the earliest free one. It keeps the work linear
Pair = tuple[int, int]  # an index into each coding
_NO_PAIR = -1


class _Trail:
    """Every pair that was ever part of a best alignment, each pointing back to the pair before it in that alignment.

    Long codings try millions of pairs. As objects they would cost several times the memory and time of plain arrays.
    """

    def __init__(self) -> None:
        self._in_a, self._in_b, self._before = array("q"), array("q"), array("q")

    def add(self, i: int, j: int, before: int) -> int:
        """Returns the new pair's place in the trail."""
        self._in_a.append(i)
        self._in_b.append(j)
        self._before.append(before)
        return len(self._before) - 1

    def ending_at(self, place: int) -> list[Pair]:
        pairs = []
        while place != _NO_PAIR:
            pairs.append((self._in_a[place], self._in_b[place]))
            place = self._before[place]
        return pairs[::-1]


def align(a: Sequence[Mark], b: Sequence[Mark], tolerance: float) -> list[Pair]:
    """Pairs within the tolerance that leave the fewest edits between the codings, and among those the closest.

    This is Needleman-Wunsch, a row for each onset of `a`. A pair of like codes saves two edits, a deletion and an
    insertion. A pair of unlike codes saves one, since it is a substitution. An alignment's worth is the edits that it
    saves, less the distance between its onsets. Times are whole microseconds, so that equal sums are equal.
    """
    times_a, times_b = ([round(mark.onset * 1e6) for mark in marks] for marks in (a, b))
    reach = round(tolerance * 1e6)
    one_edit = reach * len(a) + 1  # more than all distances together, so that those only ever break a tie
    two_edits, codes_b = 2 * one_edit, [mark.code for mark in b]
    trail = _Trail()
    worths, lasts = [0], [_NO_PAIR]  # at j: of the best alignment so far with b[:j], its worth and its last pair
    for i, band in enumerate(_bands(times_a, times_b, reach)):
        while len(worths) <= band.stop:  # onsets of `b` beyond every band so far change nothing
            worths.append(worths[-1])
            lasts.append(lasts[-1])
        t, code = times_a[i], a[i].code
        with_neither, its_last = worths[band.start], lasts[band.start]
        for j in band:
            paired = with_neither + (two_edits if code == codes_b[j] else one_edit) - abs(times_b[j] - t)
            before, without_b = its_last, worths[j]
            without_a, its_last = worths[j + 1], lasts[j + 1]
            if paired > without_a and paired > without_b:
                worths[j + 1], lasts[j + 1] = paired, trail.add(i, j, before)
            elif without_b > without_a:
                worths[j + 1], lasts[j + 1] = without_b, lasts[j]
            with_neither = without_a  # for the next onset of `b`
    return trail.ending_at(lasts[-1])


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
