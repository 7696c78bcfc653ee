import pytest

from ui.keys import KeyClock


@pytest.mark.parametrize("uptime", [100.0, 2**32 / 1000 + 100])
def test_on_a_shared_clock_even_the_first_late_key_gets_its_own_time(uptime):
    assert KeyClock(shared=True).pressed_at(100_000, uptime + 0.9) == pytest.approx(uptime, abs=0.001)


def test_on_another_clock_the_promptest_key_sets_the_offset():
    clock = KeyClock(shared=False)
    clock.pressed_at(5_000, 905.001)
    assert clock.pressed_at(7_000, 907.8) == pytest.approx(907.001)
    assert clock.pressed_at(3, 5000.0) == 5000.0  # its clock wrapped
