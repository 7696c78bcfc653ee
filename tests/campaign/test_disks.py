"""A disk that stalls, fills or has the log replaced, under the real program with real keys and the emulator."""

import shutil
import signal
import sys
import time

import pytest

from console.log.locks import is_being_written
from console.replay.verify import verify
from tests.rigs import eventually
from tests.rigs.program import hridesk
from tests.rigs.sessions import edited

CODES = "gngngngngng"


class Disk:
    def __init__(self, switch):
        self._switch = switch

    def become(self, state):
        self._switch.with_suffix(".new").write_text(state)
        self._switch.with_suffix(".new").replace(self._switch)


@pytest.fixture
def on_a_disk(run_session, robot, tmp_path, monkeypatch):
    """An armed chase. With `shared`, hridesk's own folder is on the study's disk."""

    def start(*options, shared=False):
        if shared:
            monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
        protocol = edited(tmp_path, "chase", "step_s = 3.0", "step_s = 5.0")
        settings = {"DISK_SWITCH": str(tmp_path / "switch"), "DISK_UNDER": str(tmp_path)}
        command = [sys.executable, "-m", "tests.rigs.disk"]
        program = run_session(robot.url, *options, protocol=protocol, command=command, **settings)
        program.arm()
        return program, Disk(tmp_path / "switch")

    return start


def hear(program, words):
    """Reads standard error up to a line with these words, and returns what came before."""
    said = ""
    while words not in (line := program.process.stderr.readline()):
        assert line, said
        said += line
    return said


def coded(program):
    return "".join(event["code"] for event in program.events("code")).lower()


def test_on_a_stalled_disk_t_still_stops_an_approach_and_nothing_restarts_when_it_returns(on_a_disk, robot, desktop):
    program, disk = on_a_disk("--mode", "manual")
    desktop.press("1")
    eventually(lambda: robot.speed == 100)
    disk.become("stalled")
    desktop.press("F2", "t")
    eventually(lambda: robot.speed == 0)
    assert next(words for _, words in robot.did if words.startswith("still")) == "still (told to stop)"
    hear(program, "Not saving")
    desktop.press(*CODES)
    moves = len(robot.moves)
    disk.become("")
    hear(program, "Paused by a fault")
    eventually(lambda: coded(program) == CODES)
    time.sleep(0.3)
    assert (len(robot.moves), robot.speed, verify(program.log).agrees) == (moves, 0, True)


@pytest.mark.parametrize("state", ["stalled", "full"])
def test_ending_on_a_shared_disk_that_fails_says_so_and_waits_to_save_every_code(on_a_disk, desktop, state):
    program, disk = on_a_disk(shared=True)
    disk.become(state)
    desktop.press(*CODES, "ctrl+e", "ctrl+e")
    hear(program, "banner: Not saved")
    program.process.terminate()
    assert "Session ended" not in hear(program, "not saved yet")
    assert (program.process.poll(), coded(program)) == (None, "")
    disk.become("")
    assert program.process.wait(10) == 0
    assert (coded(program), program.events()[-1]["type"], verify(program.log).agrees) == (CODES, "end", True)
    assert list(program.folder.glob("home/hridesk/rescued/*")) == []


def test_giving_up_on_a_shared_full_disk_is_the_operators_choice_and_is_reported(on_a_disk, desktop):
    program, disk = on_a_disk(shared=True)
    disk.become("full")
    desktop.press(*CODES)
    hear(program, "Not saving")
    program.process.send_signal(signal.SIGINT)
    hear(program, "not saved yet")
    program.process.send_signal(signal.SIGINT)
    hear(program, "what it lacks is lost")
    assert program.process.wait(10) == 1
    assert list(program.folder.glob("home/hridesk/rescued/*")) == []


def test_codes_that_only_the_rescued_copy_has_reach_the_study_with_the_next_command(on_a_disk, desktop):
    program, disk = on_a_disk()
    disk.become("full")
    desktop.press(*CODES, "ctrl+e", "ctrl+e")
    hear(program, "Not in the study")
    program.process.kill()
    program.process.wait()
    assert coded(program) == ""
    checked = hridesk("verify", program.log)
    assert (checked.returncode, "whole again" in checked.stderr, coded(program)) == (0, True, CODES)


def test_no_code_is_lost_when_a_sync_client_keeps_replacing_the_log(run_session, robot, desktop, tmp_path):
    program = run_session(robot.url, protocol=edited(tmp_path, "chase", "step_s = 3.0", "step_s = 0.2"))
    program.arm()
    log = program.log
    for key in CODES * 2:
        shutil.copy(log, copy := tmp_path / "copy")
        desktop.press(key)
        time.sleep(0.04)
        copy.replace(log)
    desktop.press("ctrl+e", "ctrl+e")
    program.wait_for("end")
    assert (coded(program), verify(log).agrees) == (CODES * 2, True)
    eventually(lambda: not is_being_written(log))
    log.write_bytes(log.read_bytes()[:-500])  # once more, after the end
    program.wait_for("end")
    assert robot.moves
    assert [event["cause"] for event in program.events("held")] == ["pause"]
