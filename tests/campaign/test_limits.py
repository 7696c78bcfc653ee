"""Whatever the protocol, the keys and the failures, the robot's own odometer stays within the limits."""

import math
import random

import pytest
from msgspec.structs import replace

from console.protocols.loading import adjust, load_protocol
from console.replay.verify import verify
from console.session import events as ev
from console.session.header import new_header
from console.tasks.chase.events import MarkedTooClose, Repositioning, TrialEnded, TrialStarted
from tests.campaign import rounds
from tests.rigs.floor import Floor

TOLERANCE_M = 0.02
GO = "Ctrl+Enter"
KEYS = [*"1111113333334455TTRGGGN", "Esc", "Enter", "Backspace", "Ctrl+Home", "F2", "F2", "F3", "F4", "Ctrl+E"]


def random_protocol(luck):
    fastest = luck.choice([100, 100, 300, 300, 800])

    def speed():
        return luck.choice([fastest, luck.randint(20, fastest)])

    def turn():
        return luck.choice([-1, 1]) * luck.choice([15, 60, 90, luck.randint(1, 90), luck.randint(90, 360)])

    velocities = [(speed(), 0), (0, 0), (-speed(), 0)]
    for _ in range(2):
        velocities.append(luck.choice([(0, turn()), (speed(), turn()), (-speed(), turn()), (speed(), 0)]))
    actions = [
        {"id": name, "name": name, "key": str(key), "mm_s": mm_s, "deg_s": deg_s}
        for key, (name, (mm_s, deg_s)) in enumerate(zip("fsbxy", velocities, strict=True), 1)
    ]
    settings = {
        "actions": actions,
        "max_mm_s": fastest,
        "rewards": {name + response: luck.randint(0, 3) for name in "FSBXY" for response in "NG"},
        "step_s": luck.choice([0.05, 0.2, 0.5, 1.0, 3.0, 8.0]),
        "pace": luck.choice(["timed", "timed", "key"]),
        "learner.exploration": 20,
        "track.length_m": luck.choice([0.8, 3.0]),
        "track.forward_m": luck.choice([0.2, 0.6]),
    }
    return adjust(load_protocol("chase"), settings)


class Referee:
    """Judges from the odometer alone. A robot that is past a limit for a reason that it knows may only go back."""

    def __init__(self, floor, limits, luck):
        self.floor, self.limits, self.luck = floor, limits, luck
        self.worst_m, self.slips, self.unmoved_after = 0.0, set(), set()
        self.too_close_between_trials, self.stopping_until = False, 0
        self.reposition()
        floor.watch, floor.hear = self.watch, self.hear

    def reposition(self):
        robot = self.floor.robot
        robot.x = robot.y = robot.heading = self.furthest_back = 0.0
        self.line = -self.limits.back_off_m if self.too_close_between_trials else math.inf
        self.excused, self.unmoved_after = self.excesses(), set()

    def too_close(self, in_flight_ms):
        self.line = min(self.line, self.floor.robot.x - self.limits.back_off_m)
        self.stopping_until = self.floor.ms + in_flight_ms
        self.excused["too close"] = self.excesses()["too close"]

    def hear(self, event):
        if isinstance(event, TrialEnded | Repositioning):  # the pair is placed anew, so an earlier line is void
            self.too_close_between_trials = False
        if isinstance(event, TrialEnded) and event.outcome == "goal" and self.luck.random() < 0.5:
            first_end = not any(end.trial == event.trial for end in self.floor.session.task.track_ends)
            self.slips = {event.seq} if first_end else set()
        elif isinstance(event, Repositioning):
            self.slips = {event.seq} if self.luck.random() < 0.5 else set()
        elif isinstance(event, MarkedTooClose):
            self.too_close_between_trials = self.floor.session.task.trial is None
        elif isinstance(event, ev.Corrected):
            self.stopping_until = max(self.stopping_until, self.floor.ms + self.in_flight_ms())
        elif isinstance(event, ev.Resumed):
            self.slips = {seq for seq in self.slips if self.floor.session.code(seq)}
        elif isinstance(event, TrialStarted):
            self.unmoved_after |= self.slips
            if not self.slips:
                self.reposition()
            self.slips, self.too_close_between_trials = set(), False

    def in_flight_ms(self):
        """No console can stop a robot sooner than its cable carries the word."""
        cable = self.floor.cable
        return max(cable.stalled_until["out"] - self.floor.ms, 0) + cable._lag_ms

    def excesses(self):
        robot, limits = self.floor.robot, self.limits
        return {
            "forward": max(robot.x - self.furthest_back - limits.forward_m, 0),
            "too close": max(robot.x - self.line, 0),
            "end": max(-robot.x - limits.length_m, 0),
            "side": max(abs(robot.y) - limits.length_m, 0),
        }

    def watch(self):
        floor = self.floor
        self.furthest_back = min(self.furthest_back, floor.robot.x)
        misled = any(floor.session.code(goal).value for goal in self.unmoved_after)  # by a slip not yet retracted
        for limit, excess in self.excesses().items():
            if misled or (floor.ms <= self.stopping_until and (limit == "too close" or self.unmoved_after)):
                self.excused[limit] = excess
            self.excused[limit] = min(self.excused[limit], excess)
            self.worst_m = max(self.worst_m, excess - self.excused[limit])
            assert self.worst_m <= TOLERANCE_M, f"the {limit} limit is passed at {floor.ms} ms"


def mishap(floor, luck):
    until = floor.ms + luck.choice([50, 200, 300, 450, 1500])
    match luck.choice(["runner", "disk", "out", "back", "crash", "stall and crash"]):
        case "runner":
            floor.runner_stalled_until = until
        case "disk":
            floor.disk_stalled_until = until
        case "crash":
            floor.crash_at = until
        case "stall and crash":
            floor.disk_stalled_until, floor.crash_at = math.inf, until
        case way:
            floor.cable.stalled_until[way] = until


def play(seed, folder, monkeypatch):
    luck = random.Random(seed)
    protocol = random_protocol(luck)
    header = replace(
        new_header(protocol, "P01", robot="tcp://127.0.0.1:1", seed=seed), mode=luck.choice(["auto", "manual"])
    )
    floor = Floor(header, folder, monkeypatch, luck.choice([0, 0, 10, 30]), luck.choice([0, 0, 80, 400]))
    referee = Referee(floor, protocol.track, luck)
    floor.wait(0.2)
    for key in luck.choices(KEYS, k=60):
        if not floor.session.armed and luck.random() < 0.8:
            floor.press(GO)
            floor.wait(0.07)
        if luck.random() < 0.12:
            mishap(floor, luck)
            floor.wait(luck.choice([0, 0.1]))
        if key == "T":
            referee.too_close(referee.in_flight_ms())
        if key != "Ctrl+E" or not (floor.session.asked_to_end or floor.ms < floor.runner_stalled_until):
            floor.press(key, late_s=luck.choice([0] * 16 + [0.2, 0.2, 0.7]))
        floor.wait(luck.choice([0.02, 0.1, 0.3, 0.6, 1.1, 3.2, 3.2]))
    return floor, referee


@pytest.mark.parametrize("batch", rounds(4, 100))
def test_the_robot_never_passes_a_limit_by_over_2_cm(tmp_path, monkeypatch, batch):
    driven_m = 0
    for seed in range(10 * batch, 10 * batch + 10):
        print("seed", seed)
        floor, _ = play(seed, tmp_path, monkeypatch)
        assert verify(floor.save()).agrees
        driven_m += floor.robot.driven
    assert driven_m > 5  # a robot that never moved would pass too
