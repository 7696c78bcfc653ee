from bisect import bisect_right

import pytest
from hypothesis import given
from hypothesis import strategies as st

from console.basics.series import Series


@given(st.integers(1, 300) | st.integers(4000, 4300), st.data())
def test_a_series_acts_as_a_list_and_leaves_its_earlier_versions_alone(length, data):
    items = [n // 2 for n in range(length)]
    series = Series.of(items)
    index = data.draw(st.integers(0, length - 1))
    assert list(series.put(index, -1).add(7)) == [*items[:index], -1, *items[index + 1 :], 7]
    assert (list(series), len(series), series[index], series.last) == (items, length, items[index], items[-1])
    assert series.rank(index / 2, float) == bisect_right(items, index / 2)


def test_a_negative_index_counts_from_the_end():
    series = Series.of(range(100))
    assert [series[index] for index in range(-100, 0)] == list(range(100))
    assert list(series.put(-1, 0))[-2:] == [98, 0]
    with pytest.raises(IndexError):
        series[-101]
