"""The rules of docs/safety.md, each on the real program with the emulator on a socket or pty.

Rule 5 is in tests/hardware/test_link.py, and rule 4's faults that need no window in tests/console/live/.
"""

import signal
import sys
import time
from pathlib import Path

import pytest

from console.formats.export import export
from hardware.drivers import DRIVERS
from tests.rigs import eventually
from tests.rigs.program import ROOT, hridesk, read_csv
from tests.rigs.sessions import Operator

# The program, but SIGUSR1 makes its window do something first.
MEDDLED = """
import signal, time
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMessageBox
def dialog():
    QMessageBox.information(QApplication.activeWindow(), "A dialog", "In the way")
signal.signal(signal.SIGUSR1, lambda *_: QTimer.singleShot(0, lambda: {}))
from ui.cli import main
main()
"""


def meddled(action):
    return [sys.executable, "-c", MEDDLED.format(action)]


def set_moving(program, robot):
    program.arm()
    acknowledged = len(program.events("acknowledged"))
    program.desktop.press("3")
    program.wait_for("acknowledged", acknowledged + 1)
    eventually(lambda: robot.speed == -100)


def seconds_until_still(robot, since):
    eventually(lambda: robot.speed == 0 and robot.did[-1][1].startswith("still"))
    return robot.did[-1][0] - since


def test_rules_1_and_2_esc_and_space_stop_from_anywhere_and_latch(run_session, robot, desktop):
    program = run_session(robot.url, "--mode", "manual", command=meddled("dialog()"))
    program.wait_for("linked")
    desktop.press("3", "enter")
    program.wait_for("ignored")
    assert robot.moves == []
    for number, key in enumerate(["esc", "space", "shift+esc"], 1):
        set_moving(program, robot)
        desktop.press(key)
        assert program.wait_for("held", number)["cause"] == "stop"
        desktop.press("1", "enter", "g")
        program.wait_for("code", number)
        assert (robot.speed, len(robot.moves)) == (0, number)

    set_moving(program, robot)
    desktop.press("/", "a", "space", "b", "esc")
    assert program.wait_for("note")["text"] == "a b"
    assert [event["type"] for event in program.events() if event["type"] != "moved"][-3:] == [
        "note_opened",
        "held",
        "note",
    ]

    set_moving(program, robot)
    program.process.send_signal(signal.SIGUSR1)
    desktop.focus("A dialog")
    desktop.press("esc")
    eventually(lambda: robot.speed == 0 and program.events("held")[4:])
    assert program.events("held")[4]["cause"] == "stop"


def test_rule_3_after_kill_9_the_robot_is_still_and_no_code_is_lost(run_session, any_robot, desktop, tmp_path):
    program = run_session(any_robot.url, "--mode", "manual")
    set_moving(program, any_robot)
    desktop.press(*"gngng")
    program.wait_for("code", 5)  # the screen is drawn only after this
    killed = time.monotonic()
    program.process.kill()
    assert seconds_until_still(any_robot, killed) < 0.5
    assert export(program.log, "events", out := tmp_path / "events.csv").whole
    assert [row["code"] for row in read_csv(out) if row["type"] == "code"] == list("GNGNG")


def test_rule_3_a_hung_window_stops_the_robot_and_keeps_the_keys_pressed_meanwhile(run_session, robot, desktop):
    program = run_session(robot.url, "--mode", "manual", command=meddled("time.sleep(1.5)"))
    set_moving(program, robot)
    desktop.press("n")
    first = program.wait_for("code")["t"]
    program.process.send_signal(signal.SIGUSR1)
    assert "froze" in program.wait_for("held")["reason"]
    assert robot.speed == 0 or seconds_until_still(robot, time.monotonic()) < 0.15
    desktop.press("g", "ctrl+enter")
    assert "held up" in program.wait_for("ignored")["reason"]
    assert program.events("code")[1]["t"] - first < 1.2  # its press, not its handling
    assert len(robot.moves) == 1


def test_rule_3_a_suspended_process_does_not_drive_on_when_it_wakes(run_session, robot):
    program = run_session(robot.url, "--mode", "manual")
    set_moving(program, robot)
    program.process.send_signal(signal.SIGSTOP)
    assert seconds_until_still(robot, time.monotonic()) < 0.5
    time.sleep(0.1)
    program.process.send_signal(signal.SIGCONT)
    assert program.wait_for("held")["cause"] == "fault"
    assert (program.events("step_ended")[0]["cause"], len(robot.moves)) == ("fault", 1)


def test_rule_4_each_fault_stops_the_robot_and_says_why(run_session, robot, desktop):
    program = run_session(robot.url, "--mode", "manual", command=meddled("1 / 0"))
    faults = {
        "keyboard": desktop.open_another_program,
        "bumped": lambda: robot.send("bump"),
        "ZeroDivisionError": lambda: program.process.send_signal(signal.SIGUSR1),
        "stopped answering": lambda: setattr(robot, "mute", True),
    }
    for number, (reason, cause) in enumerate(faults.items(), 1):
        desktop.focus()
        set_moving(program, robot)
        cause()
        assert reason in program.wait_for("held", number)["reason"]
        eventually(lambda: robot.speed == 0)
    robot.mute = False
    program.wait_for("linked", 2)
    desktop.press("3")
    program.wait_for("ignored")
    assert len(robot.moves) == len(faults)
    assert "ZeroDivisionError" in program.close()
    program.close = str  # its traceback was asked for


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_the_robot_and_closes_the_log(run_session, robot, desktop, ending):
    program = run_session(robot.url, "--mode", "manual")
    set_moving(program, robot)
    program.process.send_signal(ending)
    assert program.process.wait(10) == 0
    assert (robot.did[-1][1], program.events()[-1]["reason"]) == ("still (told to stop)", f"ended by {ending.name}")


def test_rule_6_reading_a_log_never_reaches_its_robot(robot, tmp_path):
    log = Operator(robot=robot.url).play("Ctrl+Enter", "G", 9).save(tmp_path / "a.jsonl")
    assert hridesk("fit", log).returncode == 0
    assert robot.heard == []


def test_rule_7_a_session_on_the_sim_robot_opens_no_network_socket(run_session):
    program = run_session("sim")
    program.arm()
    process = Path(f"/proc/{program.process.pid}")
    sockets = {str(fd.readlink()).removeprefix("socket:[").rstrip("]") for fd in (process / "fd").iterdir()}
    tables = [path for name in ("tcp", "tcp6", "udp", "udp6") if (path := process / "net" / name).exists()]
    assert tables
    assert not sockets & {line.split()[9] for table in tables for line in table.read_text().splitlines()[1:]}


def test_rule_8_the_docs_say_which_drivers_have_met_a_physical_robot():
    page = (ROOT / "docs" / "safety.md").read_text(encoding="utf-8")
    assert "physical stop" in page
    assert [scheme for scheme in DRIVERS if f"| `{scheme}" not in page] == []
