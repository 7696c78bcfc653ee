"""An immutable list that shares its past with earlier versions, so a snapshot costs the same at any length."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Generic, TypeVar

from msgspec import Struct

T = TypeVar("T")
_CHUNK = 64


class Series(Struct, Generic[T], frozen=True):
    _chunks: tuple[tuple[T, ...], ...] = ()
    _tail: tuple[T, ...] = ()  # never empty unless the series is

    def __len__(self) -> int:
        return len(self._chunks) * _CHUNK + len(self._tail)

    def __iter__(self) -> Iterator[T]:
        return chain(*self._chunks, self._tail)

    def __getitem__(self, index: int) -> T:
        """`index` counts from the start; `last` is the other end."""
        chunk, place = divmod(index, _CHUNK)
        return (self._tail if chunk == len(self._chunks) else self._chunks[chunk])[place]

    @property
    def last(self) -> T | None:
        return self._tail[-1] if self._tail else None

    def add(self, item: T) -> "Series[T]":
        if len(self._tail) < _CHUNK:
            return Series(self._chunks, (*self._tail, item))
        return Series((*self._chunks, self._tail), (item,))

    def put(self, index: int, item: T) -> "Series[T]":
        chunk, place = divmod(index, _CHUNK)
        if chunk == len(self._chunks):
            return Series(self._chunks, _with(self._tail, place, item))
        return Series(_with(self._chunks, chunk, _with(self._chunks[chunk], place, item)), self._tail)

    def rank(self, value: float, key: Callable[[T], float]) -> int:
        """How many items have a key of at most `value`, in a series that is sorted by that key."""
        if self._tail and key(self._tail[0]) <= value:
            return len(self._chunks) * _CHUNK + bisect_right(self._tail, value, key=key)
        return bisect_right(self, value, key=key)


def _with(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    changed = list(items)
    changed[index] = item
    return tuple(changed)
