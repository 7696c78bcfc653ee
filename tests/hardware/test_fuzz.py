"""Whatever a robot sends, the console's parser gives replies or a plain error, and nothing else."""

from contextlib import suppress
from threading import Event

from hypothesis import given, settings
from hypothesis import strategies as st

from hardware import wire
from hardware.commands import RobotError
from hardware.drivers.wired import WireDriver
from hardware.emulator.robot import EmulatedRobot

WORDS = st.sampled_from(["OK", "ERR", "EVENT", "done", "bump", "DRIVE", "SAY", "HELLO", "", "*", "٣", "-1", "9" * 30])
BODIES = st.lists(WORDS | st.integers(0, 2**33).map(str) | st.text(max_size=5), max_size=6).map(" ".join)
ANSWERS = st.builds("{} {} {} {}".format, st.integers(0, 3), WORDS, st.integers(0, 2**33), BODIES)
CHUNKS = st.lists((BODIES | ANSWERS).map(wire.frame) | st.binary(max_size=600), max_size=6)


class Playback:
    def __init__(self, chunks):
        self._chunks = iter(chunks)

    def write(self, data):
        return len(data)

    def read(self):
        if (chunk := next(self._chunks, None)) is None:
            raise OSError("the end")
        return chunk


@settings(max_examples=100)
@given(CHUNKS, st.booleans())
def test_no_bytes_crash_the_console_or_the_emulator(chunks, greeted):
    driver, robot = WireDriver(Playback([wire.frame("1 OK 5 robot DRIVE")] * greeted + chunks)), EmulatedRobot()
    with suppress(RobotError):
        driver.greet(Event())
        while True:
            assert all(reply.kind in ("ok", "refused", "done", "event") for reply in driver.receive())
    assert None not in wire.Lines().feed(b"".join(map(robot.run, chunks)))


def test_no_flipped_bit_or_cut_turns_one_answer_into_another():
    body = "12 OK 34567"
    line = wire.frame(body)
    flipped = [line[:i] + bytes([line[i] ^ 1 << bit]) + line[i + 1 :] for i in range(len(line)) for bit in range(8)]
    for damaged in flipped + [line[:i] for i in range(len(line))]:
        assert set(wire.Lines().feed(damaged + b"\n")) <= {None, body}
