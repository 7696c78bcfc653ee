"""Stopwatches and the report that the benchmarks share."""

import os
import platform
import subprocess
import time
from pathlib import Path

import numpy as np

from tests.rigs import eventually
from tests.rigs.program import environment


def report(name, value, unit, baseline=None, target=""):
    against = f"{value / baseline:6.3f}x of {baseline:8.2f}" if baseline else ""
    print(f"{name:<58}{value:10.2f} {unit:<4}{against:<22}{target}", flush=True)


def machine():
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"


def median(values):
    return float(np.median(values))


def p99(values):
    return float(np.percentile(values, 99))


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def memory_mb(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def cpu_percent(pid, over_s):
    def used():
        return sum(int((task / "schedstat").read_text().split()[0]) for task in Path(f"/proc/{pid}/task").iterdir())

    before = used()
    time.sleep(over_s)
    return (used() - before) / 1e7 / over_s


def open_and_weigh(desktop, command, title="hridesk", **env):
    """Seconds until the window is mapped, seconds until it is painted, and megabytes a second later."""
    began = time.monotonic()
    process = subprocess.Popen(
        list(map(str, command)),
        env=environment(**desktop.env, **env),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    try:
        window = eventually(lambda: desktop.find(title), 60)
        mapped = time.monotonic() - began
        eventually(lambda: len(set(window.get_image(0, 0, 300, 60, 2, 0xFFFFFFFF).data)) > 3)
        painted = time.monotonic() - began
        time.sleep(1)
        return mapped, painted, memory_mb(process.pid)
    finally:
        process.kill()
        process.wait()
        eventually(lambda: not desktop.find(title))
