"""kill -9 at a random moment, and an error in a panel, on the real program with real keys."""

import random
import signal
import sys
import time

import pytest

from console.log.reader import read_log
from console.replay.verify import verify
from tests.campaign import rounds
from tests.rigs import eventually
from tests.rigs.sessions import edited
from tests.ui.live.test_safety import meddled, set_moving

# The program, but it says on standard error which event each drawing of the screen includes.
TELLING = """
import os
from ui.session.view import SessionView
present = SessionView.present
def telling(self, session, belief):
    os.write(2, b"shown %d\\n" % session.seq)
    present(self, session, belief)
SessionView.present = telling
from ui.cli import main
main()
"""
KEYS = {"chase": [*"ggnnu1233sy", "backspace", "ctrl+g", "ctrl+enter"], "teaching": [*"ccmmm13s", "backspace", "F5"]}


@pytest.mark.parametrize("seed", rounds(3, 500))
def test_a_kill_loses_nothing_shown_and_the_robot_is_soon_still(run_session, make_robot, desktop, tmp_path, seed):
    luck = random.Random(seed)
    task, robot = "teaching" if seed % 3 == 2 else "chase", make_robot(luck.choice(["tcp", "pty"]))
    protocol = edited(tmp_path, task, *(("step_s = 3.0", "step_s = 0.1") if task == "chase" else ()))
    program = run_session(robot.url, protocol=protocol, command=[sys.executable, "-c", TELLING])
    program.arm()
    desktop.press("ctrl+Right")
    for _ in range(luck.randrange(1, 25)):
        desktop.press(luck.choice(KEYS[task]))
        time.sleep(luck.uniform(0, 0.03))
    killed = time.monotonic()
    program.process.kill()
    shown = max(int(line.split()[1]) for line in program.close().splitlines() if line.startswith("shown"))
    eventually(lambda: robot.speed == 0)
    assert all(t - killed < 0.5 for t, words in robot.did if words.startswith("still"))
    assert read_log(program.log).events[-1].seq >= shown
    assert verify(program.log).agrees


@pytest.mark.parametrize("part", ["Graph.draw", "ChaseBoard.present", "ChaseBoard.animate"])
def test_a_panel_that_keeps_failing_pauses_the_session_and_coding_goes_on(run_session, robot, desktop, part):
    owner, method = part.split(".")
    module = {"Graph": "ui.tasks.chase.graph", "ChaseBoard": "ui.tasks.chase.board"}[owner]
    breaks = f"setattr(__import__('sys').modules['{module}'].{owner}, '{method}', lambda *_: 1 / 0)"
    program = run_session(robot.url, "--mode", "manual", command=meddled(breaks))
    set_moving(program, robot)
    program.process.send_signal(signal.SIGUSR1)
    time.sleep(0.25)
    desktop.press("g", "Prior")
    assert "ZeroDivisionError" in program.wait_for("held")["reason"]
    desktop.press("n")
    program.wait_for("code", 2)
    errors, program.close = program.close(), str  # its traceback was asked for
    assert (robot.speed, errors.count("Traceback"), program.process.returncode) == (0, 1, 0), errors
    assert verify(program.log).agrees
