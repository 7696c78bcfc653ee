import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware import wire
from hardware.commands import RobotError
from hardware.drivers import connector
from hardware.emulator.robot import EmulatedRobot


def test_a_line_ends_in_the_xor_of_its_body():
    assert wire.frame("1 PING") == b"1 PING*01\n"
    assert wire.Lines().feed(b"1 PING*01\r\n1 PING*02\n") == ["1 PING", None]


@given(st.text(max_size=100), st.integers(1, 20))
def test_any_text_is_one_line_however_the_bytes_arrive(text, piece):
    data, lines = wire.frame(f"7 SAY {text}"), wire.Lines()
    bodies = [body for start in range(0, len(data), piece) for body in lines.feed(data[start : start + piece])]
    assert len(bodies) == 1
    assert bodies[0].startswith("7 SAY ")


def test_text_cannot_smuggle_a_command():
    smuggled = wire.frame("2 DRIVE 500 0 400").decode()
    assert wire.Lines().feed(wire.frame(f"1 SAY 你好*\r\n{smuggled}")) == [f"1 SAY 你好* {smuggled[:-1]} "]


def test_an_endless_line_is_damage_and_is_not_kept():
    lines = wire.Lines()
    assert lines.feed(b"x" * 600) == [None]
    assert lines.feed(wire.frame("1 PING")) == ["1 PING"]


class Bench:
    def __init__(self, now=1000):
        self.now = now
        self.robot = EmulatedRobot(clock=lambda: self.now)

    def ask(self, body, after=0):
        self.now += after
        return wire.Lines().feed(self.robot.run(wire.frame(body) if body else b""))


@pytest.mark.parametrize("start", [1000, 2**32 - 100])
def test_the_emulator_drives_until_the_lease_ends_even_as_its_clock_wraps(start):
    bench = Bench(start)
    assert bench.ask(f"1 DRIVE 900 0 {(start + 400) % 2**32}") == [f"1 OK {start}"]
    bench.ask("2 PING", after=399)
    assert bench.robot.velocity == (500, 0)
    bench.ask("", after=1)
    assert bench.robot.velocity == (0, 0)


@pytest.mark.parametrize(
    "body",
    [
        "1 DRIVE 100 0 999",
        "1 DRIVE 100 0 2001",
        "1 DRIVE 1.5 0 1400",
        "1 HELLO 2",
        "1 FLY",
        "1 PING x",
        "1 DO " + "x" * 64,
    ],
)
def test_the_emulator_refuses(body):
    bench = Bench()
    assert bench.ask(body)[0].startswith("1 ERR 1000 ")
    assert bench.robot.velocity == (0, 0)


def test_the_emulator_stops_on_a_bad_checksum():
    bench = Bench()
    bench.ask("1 DRIVE 100 0 1400")
    bench.robot.run(b"2 PING*00\n")
    assert bench.robot.velocity == (0, 0)


def test_speech_finishes_only_while_the_console_keeps_talking():
    heard, abandoned = Bench(), Bench()
    for bench in (heard, abandoned):
        bench.ask("1 SAY Well done, you")
    heard.ask("2 PING", after=350)
    assert heard.ask("", after=350) == ["0 EVENT 1700 done 1"]
    assert abandoned.ask("", after=700) == []


@given(st.binary(max_size=700))
def test_noise_never_moves_the_emulator(noise):
    bench = Bench()
    bench.robot.run(noise + b"\n")
    assert bench.robot.velocity == (0, 0)


@pytest.mark.parametrize(
    ("url", "advice"),
    [
        ("COM4", "Use one of: sim, serial:PORT"),
        ("", "Use one of"),
        ("tcp://127.0.0.1", "tcp://HOST:PORT"),
        ("tcp://127.0.0.1:99999", "tcp://HOST:PORT"),
        ("tcp://a..b:5", "tcp://HOST:PORT"),
        ("serial:", "serial:PORT"),
        ("serial:COM4?baud=fast", "baud=N"),
        ("sim:2", "Write it as sim"),
    ],
)
def test_a_bad_address_says_how_to_write_it(url, advice):
    with pytest.raises(RobotError, match=advice):
        connector(url)
