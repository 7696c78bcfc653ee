"""The runner's threads, against the emulator on a real socket."""

import os
import threading
import time

from console import intents
from console import runner as runner_module
from console.log.reader import read_log
from tests.rigs import eventually
from tests.rigs.sessions import edited, live_runner


def back_away(runner, robot):
    runner.post(intents.Override("b"))
    eventually(lambda: robot.speed == -100)


def fault(runner, robot):
    hold = eventually(lambda: runner.snapshot.session.hold)
    eventually(lambda: robot.speed == 0)
    assert hold.cause == "fault"
    return hold.reason


def test_the_learner_solves_in_its_own_thread_once_for_each_observation(tmp_path, robot):
    solves = []

    def count(runner):
        learn = runner.task.learn
        runner._learner._learn = lambda evidence: solves.append(threading.current_thread().name) or learn(evidence)

    protocol = edited(tmp_path, "chase", "step_s = 3.0", "step_s = 0.1")
    with live_runner(tmp_path, robot.url, protocol, "auto", count) as runner:
        runner.post(intents.Code("G"))
        eventually(lambda: len(runner.snapshot.session.task.steps) > 5)
        runner.post(intents.Pause())
        time.sleep(0.1)
    learned = sum(not step.flaw for step in runner.snapshot.session.task.steps)
    assert learned >= 4
    assert solves == ["learner"] * (learned + 1)
    assert read_log(runner.log.path).fold()[1] == runner.snapshot.session


def test_a_stop_passes_a_stuck_runner_and_voids_an_arm_that_waited(tmp_path, robot):
    with live_runner(tmp_path, robot.url) as runner:
        back_away(runner, robot)
        runner._inbox.put((stuck := threading.Event()).wait)
        for intent in (intents.Stop(), intents.Arm(), intents.Override("f"), intents.Stop()):
            runner.post(intent)
        eventually(lambda: robot.speed == 0)
        stuck.set()
        eventually(lambda: runner.snapshot.session.setback)
    assert len(robot.moves) == 1


def test_a_key_that_was_held_up_moves_nothing(tmp_path, robot):
    with live_runner(tmp_path, robot.url) as runner:
        runner.post(intents.Override("f"), runner.now() - 1)
        assert "held up" in eventually(lambda: runner.snapshot.session.setback).reason
    assert robot.moves == []


def test_a_full_disk_stops_the_robot_bars_arming_and_loses_nothing(tmp_path, robot):
    with live_runner(tmp_path, robot.url) as runner:
        back_away(runner, robot)
        descriptor = runner.log._file.fileno()
        disk, full = os.dup(descriptor), os.open("/dev/full", os.O_WRONLY)
        os.dup2(full, descriptor)
        runner.post(intents.Code("G"))
        assert "log cannot be written" in fault(runner, robot)
        runner.post(intents.Arm())
        assert eventually(lambda: runner.snapshot.session.setback).reason == "the log cannot be written"
        os.dup2(disk, descriptor)
        os.close(disk)
        os.close(full)
        eventually(lambda: not runner.snapshot.unsaved)
    assert read_log(runner.log.path).fold()[1] == runner.snapshot.session


def test_a_learner_that_throws_or_hangs_pauses_the_session(tmp_path, robot, monkeypatch):
    monkeypatch.setattr(runner_module, "LEARNER_S", 0.2)
    stuck = threading.Event()
    protocol = edited(tmp_path, "chase", "step_s = 3.0", "step_s = 0.1")
    with live_runner(tmp_path, robot.url, protocol, "auto") as runner:
        runner._learner._learn = lambda evidence: 1 / 0
        runner.post(intents.Code("G"))
        assert "ZeroDivisionError" in fault(runner, robot)
        runner._learner._learn = lambda evidence: stuck.wait()
        runner.post(intents.Arm())
        eventually(lambda: (hold := runner.snapshot.session.hold) and "not answered" in hold.reason)
        runner._learner._learn, proposals = runner.task.learn, len(runner.snapshot.session.proposals)
        runner.post(intents.Arm())
        eventually(lambda: len(runner.snapshot.session.proposals) > proposals)
        stuck.set()


def test_an_error_in_the_rules_pauses_the_session_and_the_log_goes_on(tmp_path, robot):
    with live_runner(tmp_path, robot.url) as runner:
        back_away(runner, robot)
        runner.post(intents.Override("no such action"))
        assert "KeyError" in fault(runner, robot)
        runner.post(intents.Sync())
    assert [event.type for event in read_log(runner.log.path).events][-3:] == ["sync", "trial_ended", "end"]
