"""How late timed steps reach the robot, and whether they drift. HRIDESK_MINUTES sets how long it runs."""

import os
import time

from tests.benchmarks.measure import median, memory_mb, p99, report
from tests.rigs.program import Program
from tests.rigs.robot import WatchedRobot
from tests.rigs.sessions import edited

STEPS = 1200  # an hour's worth at the usual length


def timed_steps(desktop, folder):
    minutes = float(os.environ.get("HRIDESK_MINUTES", 2))
    step_s = minutes * 60 / STEPS
    far = ("length_m = 3.0", "length_m = 9000", "forward_m = 0.6", "forward_m = 9000")
    protocol = edited(folder, "chase", "step_s = 3.0", f"step_s = {step_s}", *far)
    robot = WatchedRobot()
    program = Program(desktop, folder, "run", protocol, "--study", folder, "--participant", "P1", "--robot", robot.url)
    program.arm()
    for number in range(60):
        desktop.press("gn"[number % 2])
        time.sleep(minutes)
    report(f"Memory after {STEPS:,} steps in {minutes:g} minutes", memory_mb(program.process.pid), "MB")
    program.close()
    robot.close()
    steps = {event["seq"]: event for event in program.events("step_started")}
    first = next(iter(steps.values()))["t"]
    due = {seq: first + (step["step"] - 1) * step_s for seq, step in steps.items()}
    late = [(event["t"] - due[event["target"]]) * 1000 for event in program.events("acknowledged")]
    report("Steps run", len(late), "")
    report("Robot's answer after the step was due, median", median(late), "ms")
    report("Robot's answer after the step was due, p99", p99(late), "ms", target="near 5 ms")
    report("Drift: the last 50 steps less the first 50", median(late[-50:]) - median(late[:50]), "ms", target="none")
