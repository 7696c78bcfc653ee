"""The reference firmware in simavr, reached through pyserial on a pty."""

import time
from itertools import pairwise

import pytest

from hardware import reports, wire
from hardware.check import check
from hardware.commands import Drive
from hardware.drivers import connector
from tests.rigs import eventually
from tests.rigs.arduino import Arduino
from tests.rigs.cable import Cable

DUTY_PER_MM_S = 255 / 500


@pytest.fixture
def board(kept):
    return kept(Arduino())


@pytest.fixture
def url(board):
    cable = Cable(board.dial, pty=True)
    yield cable.place
    cable.unplug()


class Uart:
    def __init__(self, board):
        self._socket, self._lines = board.dial(), wire.Lines()
        self._socket.settimeout(10)
        time.sleep(0.05)  # what arrives before the UART is switched on is lost

    def ask(self, line):
        self._socket.sendall(line)
        while not (bodies := self._lines.feed(self._socket.recv(100))):
            pass
        return bodies[0].split(" ", 3)

    def drive(self, mm_s):
        clock = int(self.ask(wire.frame("1 PING"))[2])
        return self.ask(wire.frame(f"2 DRIVE {mm_s} 0 {clock + 1000}"))

    def close(self):
        self._socket.close()


def test_it_passes_the_check_without_turning_a_wheel(board, url):
    findings = list(check(connector(url), move=False))
    assert [finding.words for finding in findings if not finding.passed] == []
    assert any("expired lease" in finding.words for finding in findings)
    assert board.orders == 0


def test_speed_and_acceleration_are_limited_and_the_stop_button_holds_it(board, url, link_to):
    owner = link_to(url).arm()
    owner.link.send(1, [Drive(1000, 0, 60)])
    eventually(lambda: board.duties == (int(300 * DUTY_PER_MM_S),) * 2)
    ramp = [(ms, left) for _, ms, left, _ in board.motors[1:]]
    assert ramp[-1][0] - ramp[0][0] >= 480  # by the board's clock: 300 mm/s at 600 mm/s²
    assert all(0 <= later[1] - earlier[1] <= 4 for earlier, later in pairwise(ramp))
    owner.link.send(2, [Drive(0, 45, 60)])
    eventually(lambda: board.duties == (-31, 31))
    board.switch("E")
    assert "stop button" in owner.told(reports.Alarm).reason
    eventually(lambda: not board.moving)
    orders = board.orders
    owner.arm().link.send(3, [Drive(-100, 0, 60)])
    assert "stop button is down" in owner.told(reports.Refused).reason
    assert board.orders == orders


def test_a_drive_that_follows_a_lease_at_once_takes_up_its_speed_and_a_later_one_starts_from_rest(board, kept):
    uart = kept(Uart(board))
    for wait_ms, lowest in ((5, 51), (200, 3)):
        ends = int(uart.drive(100)[2]) + 400
        uart.ask(wire.frame(f"3 DRIVE 100 0 {ends}"))
        while (clock := int(uart.ask(wire.frame("4 PING"))[2])) < ends + wait_ms:
            pass
        uart.ask(wire.frame(f"5 DRIVE 100 0 {clock + 400}"))
        first = eventually(
            lambda since=ends + wait_ms: [left for _, ms, left, _ in board.motors if ms > since and left]
        )[0]
        assert first == lowest or clock > ends + 30 > ends + wait_ms  # unless this machine was too slow to follow


def test_a_damaged_or_endless_line_stops_it_and_a_strange_one_is_refused(board, kept):
    uart = kept(Uart(board))
    for noise in (b"3 PING*00\n", b"x" * 600 + b"\n"):
        assert uart.drive(100)[1] == "OK"
        eventually(lambda: board.moving)
        assert uart.ask(noise)[3] == "garbled"
        eventually(lambda: not board.moving, 0.5)  # well before its lease would
    orders = board.orders
    for body in (
        "SAY " + "x" * 400,
        "DRIVE 1.5 0 9",
        "DRIVE 100 0 99999999999",
        "DRIVE 100  0",
        "DRIVE --1 0 9",
        "STOPS",
    ):
        assert uart.ask(wire.frame(f"4 {body}"))[:2] == ["4", "ERR"]
    assert board.orders == orders


def test_the_console_plays_a_chase_and_when_it_is_killed_the_motor_pins_drop(board, url, run_session, desktop):
    program = run_session(url, "--mode", "manual", "--pace", "key")
    program.arm()
    desktop.press("3")
    eventually(lambda: board.duties == (-51, -51))
    time.sleep(0.15)  # a code sooner than this is a double tap
    desktop.press("g")
    assert program.wait_for("step_ended")["cause"] == "code"
    desktop.press("1")
    eventually(lambda: board.duties == (51, 51))
    program.process.kill()
    killed = time.monotonic()
    eventually(lambda: not board.moving)
    assert board.motors[-1][0] - killed < 0.5
    assert len(program.events("acknowledged")) == 2
