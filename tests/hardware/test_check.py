"""`hridesk check`, against sound robots and against ones with a why_unlearned."""

import pytest

from hardware import check as checking
from hardware.drivers import connector
from hardware.emulator.robot import EmulatedRobot
from tests.rigs.program import hridesk
from tests.rigs.rosbridge import RosBase


@pytest.fixture(autouse=True)
def _briefly(monkeypatch):
    monkeypatch.setattr(checking, "CLOCK_S", 0.1)


def failures(url, move=False):
    return [finding.words for finding in checking.check(connector(url), move) if not finding.passed]


def test_the_emulator_passes_and_moves_only_when_asked(robot):
    assert (failures(robot.url), robot.moves) == ([], [])
    assert failures(robot.url, move=True) == []
    assert [words for _, words in robot.did[-2:]] == ["moving -50 mm/s 0 deg/s", "still (lease expired)"]


def test_a_robot_that_ignores_its_lease_fails_by_name(make_robot, monkeypatch):
    monkeypatch.setattr(EmulatedRobot, "_drive", lambda *_, now: None)
    result = hridesk("check", make_robot(verbs=("PING", "DRIVE", "STOP")).url)
    assert result.returncode == 1
    assert "FAIL  An expired lease is refused: the robot answered OK" in result.stdout
    assert "failed 2 of the checks" in result.stderr


def test_a_clock_in_the_wrong_unit_fails(make_robot):
    robot = make_robot(verbs=("PING", "STOP"))
    milliseconds = robot.robot._clock
    robot.robot._clock = lambda: milliseconds() // 1000
    assert [words.partition(" (")[0] for words in failures(robot.url)] == ["Its clock counts milliseconds"]


def test_a_ros_base_passes_once_its_time_out_is_stated(kept):
    base = kept(RosBase())
    [failure] = failures(f"ros://127.0.0.1:{base.port}")
    assert "base_timeout" in failure
    assert (failures(f"ros://127.0.0.1:{base.port}?base_timeout=0.4"), base.orders) == ([], 0)
