"""An immutable list that shares its past with earlier versions, so a snapshot costs the same at any length."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import chain
from typing import Generic, TypeVar

from msgspec import Struct

T = TypeVar("T")
_CHUNK = 64


class Series(Struct, Generic[T], frozen=True):
    _tail: tuple[T, ...] = ()  # never empty unless the series is
    _chunks: "Series[tuple[T, ...]] | None" = None
    _before: int = 0  # how many items the chunks hold

    @staticmethod
    def of(items: Iterable[T]) -> "Series[T]":
        return reduce(Series.add, items, Series())

    def __len__(self) -> int:
        return self._before + len(self._tail)

    def __iter__(self) -> Iterator[T]:
        return chain(chain.from_iterable(self._chunks or ()), self._tail)

    def __getitem__(self, index: int) -> T:
        if index < 0:
            index = range(len(self))[index]
        if self._chunks is None or index >= self._before:
            return self._tail[index - self._before]
        return self._chunks[index // _CHUNK][index % _CHUNK]

    @property
    def last(self) -> T | None:
        return self._tail[-1] if self._tail else None

    def add(self, item: T) -> "Series[T]":
        if len(self._tail) < _CHUNK:
            return Series((*self._tail, item), self._chunks, self._before)
        return Series((item,), (self._chunks or Series()).add(self._tail), self._before + _CHUNK)

    def put(self, index: int, item: T) -> "Series[T]":
        index = range(len(self))[index]
        if self._chunks is None or index >= self._before:
            return Series(_with(self._tail, index - self._before, item), self._chunks, self._before)
        chunk, place = divmod(index, _CHUNK)
        return Series(self._tail, self._chunks.put(chunk, _with(self._chunks[chunk], place, item)), self._before)

    def rank(self, value: float, key: Callable[[T], float]) -> int:
        """How many items have a key of at most `value`, in a series that is sorted by that key."""
        if self._chunks is None or key(self._tail[0]) <= value:
            return self._before + bisect_right(self._tail, value, key=key)
        chunk = self._chunks.rank(value, lambda items: key(items[0])) - 1
        return 0 if chunk < 0 else chunk * _CHUNK + bisect_right(self._chunks[chunk], value, key=key)


def _with(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    changed = list(items)
    changed[index] = item
    return tuple(changed)
