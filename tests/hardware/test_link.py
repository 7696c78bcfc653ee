"""The supervised link against the emulator, on a real socket and a real pty."""

import threading
import time
from itertools import pairwise

import pytest

from hardware import reports
from hardware.commands import Do, Drive, RobotError, Say, Stand
from hardware.drivers import connector, wired
from tests.rigs import eventually
from tests.rigs.owner import BACK


def test_motion_is_renewed_in_short_leases_and_ends_on_time(any_robot, link_to):
    owner = link_to(any_robot.url).arm()
    owner.link.send(1, [Drive(-100, 0, 0.7)], sent := time.monotonic())
    eventually(lambda: len(any_robot.did) == 2)
    (began, moving), (ended, still) = any_robot.did
    assert (moving, still) == ("moving -100 mm/s 0 deg/s", "still (lease expired)")
    assert ended - began > 0.6
    leases = [int(body.split()[-1]) / 1000 for _, body in any_robot.heard if "DRIVE" in body]
    assert max(leases) <= sent + 0.7 + 0.002  # the robot's clock is this machine's
    eventually(lambda: any_robot.verbs_heard().count("STOP") == 2)
    numbers = [int(body.split()[0]) for _, body in any_robot.heard]
    assert all(later == earlier + 1 for earlier, later in pairwise(numbers))
    assert all(int(body.split()[-1]) - t * 1000 <= 401 for t, body in any_robot.heard if "DRIVE" in body)


def test_nothing_moves_until_armed_nor_after_a_stop(any_robot, link_to):
    owner = link_to(any_robot.url)
    owner.told(reports.Linked)
    owner.link.send(1, [BACK, Say("hello")])
    before_the_stop = owner.link.stops
    owner.arm().link.stop()
    assert not owner.link.arm(before_the_stop)
    owner.link.send(2, [BACK])
    eventually(lambda: any_robot.verbs_heard().count("PING") > 2)
    assert not {"DRIVE", "SAY"} & set(any_robot.verbs_heard())


def test_a_robot_that_takes_commands_but_never_answers_is_lost(any_robot, link_to):
    owner = link_to(any_robot.url).drive(any_robot)
    any_robot.mute = True
    assert "stopped answering" in owner.told(reports.Unlinked).reason
    eventually(lambda: any_robot.speed == 0)
    any_robot.mute = False
    owner.told(reports.Linked, 2)
    owner.link.send(2, [BACK])
    heard = len(any_robot.heard)
    eventually(lambda: len(any_robot.heard) > heard + 2)
    assert len(any_robot.moves) == 1


def test_commands_held_up_in_a_stalled_link_have_expired_when_they_arrive(any_robot, link_to):
    owner = link_to(any_robot.url).arm()
    any_robot.stalled = True
    owner.link.send(1, [BACK])
    owner.told(reports.Unlinked)
    any_robot.stalled = False
    eventually(lambda: "DRIVE" in any_robot.verbs_heard())
    owner.told(reports.Linked, 2)
    assert any_robot.moves == []
    assert reports.Acknowledged(1) not in owner.reports


def test_unplugging_is_reported(any_robot, link_to):
    owner = link_to(any_robot.url).drive(any_robot)
    any_robot.close()
    assert "broke" in owner.told(reports.Unlinked).reason
    assert not owner.link.arm(owner.link.stops)


@pytest.mark.parametrize(
    ("fault", "kind", "reason"),
    [
        (lambda robot: robot.send("bump"), reports.Alarm, "bumped"),
        (lambda robot: robot.send("cliff"), reports.Alarm, "edge"),
        (lambda robot: robot.send("estop"), reports.Alarm, "stop button"),
        (lambda robot: setattr(robot, "refuses", ("DRIVE",)), reports.Alarm, "refused DRIVE"),
        (lambda robot: robot.port.write(b"\xff\x00noise\n"), reports.Unlinked, "garbled"),
        (lambda robot: robot.port.write(b"0 EVENT 12 bu"), reports.Unlinked, "garbled"),
        (lambda robot: setattr(robot, "clock_shift", -60_000), reports.Unlinked, "restarted"),
    ],
)
def test_a_fault_stops_the_robot_and_says_why(robot, link_to, fault, kind, reason):
    owner = link_to(robot.url).drive(robot)
    fault(robot)
    assert reason in owner.told(kind).reason
    eventually(lambda: robot.speed == 0)


def test_other_robot_events_are_passed_on_and_stop_nothing(robot, link_to):
    owner = link_to(robot.url).drive(robot)
    robot.send("battery low")
    assert owner.told(reports.Sensed).name == "battery low"
    assert robot.speed == -100


def test_motion_and_heartbeat_last_only_while_the_window_is_alive(robot, link_to):
    owner = link_to(robot.url).drive(robot)
    owner.alive = False
    assert "froze" in owner.told(reports.Alarm).reason
    time.sleep(0.7)
    assert robot.speed == 0
    assert robot.verbs_heard()[-1] == "STOP"
    owner.alive = True
    eventually(lambda: robot.verbs_heard()[-1] == "PING")
    assert not any(isinstance(report, reports.Unlinked) for report in owner.reports)


def test_speech_is_finished_refused_or_cut_short(robot, link_to):
    owner = link_to(robot.url).arm()
    owner.link.send(1, [Say("Hi"), Do("nod")])
    assert owner.told(reports.Finished).ticket == 1
    owner.link.send(2, [Say("Hi")])
    owner.link.send(0, [Stand()])
    robot.refuses = ("DO",)
    owner.link.send(3, [Say("Hi"), Do("nod")])
    assert owner.told(reports.Refused).ticket == 3
    time.sleep(0.2)
    assert [report.ticket for report in owner.reports if isinstance(report, reports.Finished)] == [1]


def test_a_robot_without_a_needed_verb_is_never_linked(make_robot, link_to):
    owner = link_to(make_robot(verbs=("PING", "STOP")).url, ["DRIVE"])
    assert "does not support DRIVE" in owner.told(reports.Unlinked).reason


def test_a_board_that_is_still_booting_is_greeted_until_it_answers(make_robot, link_to):
    robot = make_robot("pty")
    robot.mute = True
    owner = link_to(robot.url)
    eventually(lambda: robot.verbs_heard().count("HELLO") == 2)
    robot.port.write(b"bootloader v1\n")
    robot.mute = False
    assert owner.told(reports.Linked).name == "emulator"
    assert len(owner.reports) == 1


def test_a_silent_robot_a_busy_port_and_a_missing_port_are_told_apart(make_robot, link_to, monkeypatch, tmp_path):
    monkeypatch.setattr(wired, "HELLO_FOR_S", 0.3)
    silent, taken, gone = make_robot(), make_robot("pty"), make_robot()
    silent.mute = True
    gone.close()
    link_to(taken.url).told(reports.Linked)
    for url, reason in (
        (silent.url, "silent"),
        (taken.url, "in use"),
        (gone.url, "Cannot reach"),
        (f"serial:{tmp_path}/ttyUSB9", "does not exist"),
    ):
        with pytest.raises(RobotError, match=reason):
            connector(url)(threading.Event())
