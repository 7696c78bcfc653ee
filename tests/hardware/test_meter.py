"""The meter, on times worked out by hand."""

import math

from hardware.commands import Drive, Stand
from hardware.meter import Leg, Meter

BACK = Drive(-100, 0, 9)


def driving(may_until=1.4):
    """Sent at 1.0, accepted at 1.02, and good until 1.38 at least."""
    meter = Meter()
    meter.sent(1, BACK, 1.0, 1.38, may_until)
    meter.accepted(1, 1.0, 1.02)
    return meter


def test_a_motion_surely_lasts_from_its_answer_to_the_stop_and_at_most_from_its_sending_to_the_stops_answer():
    meter = driving()
    meter.sent(2, Stand(), 1.2, 1.2, 1.2)
    meter.accepted(2, 1.2, 1.23)
    reading = meter.read(2.0)
    assert (reading.driven, reading.to_come, meter.read(3.0)) == ((Leg(-100, 0, 0.18, 0.23),), (), None)


def test_until_a_stop_is_answered_the_rest_of_the_lease_may_still_come():
    meter = driving()
    meter.sent(2, Stand(), 1.2, 1.2, 1.2)
    assert meter.read(1.25).to_come == (Leg(-100, 0, 0, 0.15),)


def test_a_lost_link_takes_back_what_no_answer_proved_and_counts_the_whole_lease():
    meter = driving()
    meter.sent(2, BACK, 1.1, 1.4, 1.5)
    meter.accepted(2, 1.1, 1.12)
    assert meter.read(1.2).driven == (Leg(-100, 0, 0.18, 0.2),)
    meter.lose(1.3)
    assert meter.read(1.3).driven == (Leg(-100, 0, 0.1, 0.3), Leg(100, 0, 0, 0.2))


def test_a_robot_that_takes_no_dates_may_drive_until_a_stop_is_answered_and_its_overrun_after_a_loss():
    meter = driving(math.inf)
    meter.overrun_s = 0.5
    meter.lose(3.0)
    assert meter.read(9.0).driven[0] == Leg(-100, 0, 0.36, 2.5)
