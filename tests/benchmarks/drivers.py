"""What each driver adds between a key and the wire, beside a bare socket, and whether a picture holds up a stop."""

import multiprocessing
import random
import socket
import sys
import time
from contextlib import closing, contextmanager
from importlib.util import find_spec

from hardware import reports, voice, wire
from hardware.commands import Do, Say
from tests.benchmarks.measure import median, p99, report
from tests.rigs.naoqi import Naoqi
from tests.rigs.owner import BACK, Owner
from tests.rigs.robot import WatchedRobot
from tests.rigs.rosbridge import Baxter, RosBase

ROUNDS = 100
BAXTER = "baxter://127.0.0.1:{0.port}?pose_far=1.5+0+0+0+0+0+0&do_far=pose+far&do_look=face+star,face+red"
PEERS = {
    "tcp": (WatchedRobot, (), "{0.url}", BACK),
    "serial": (WatchedRobot, ("pty",), "{0.url}", BACK),
    "ros": (RosBase, (2,), "ros://127.0.0.1:{0.port}?base_timeout=0.4", BACK),
    "baxter": (Baxter, (), BAXTER, Do("far")),
    "nao": (Naoqi, (), "nao://127.0.0.1:{0.port}", BACK),
}
pause = random.Random(0)


def _host(name, pipe):
    make, arguments, url, _ = PEERS[name]
    with closing(make(*arguments)) as peer:
        pipe.send(url.format(peer))
        pipe.recv()


@contextmanager
def peer_url(name):
    """The peer has a process of its own, so that it takes no turn at this one's interpreter."""
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("spawn").Process(target=_host, args=(name, theirs))
    process.start()
    try:
        yield ours.recv()
    finally:
        ours.send(None)
        process.join()


def after_a_rest(work, *arguments):
    """Milliseconds from when a key would have woken this thread until the work is done."""
    wait = pause.uniform(0.01, 0.06)
    due = time.perf_counter() + wait
    time.sleep(wait)
    work(*arguments)
    return (time.perf_counter() - due) * 1000


def drive_and_stop(url, *commands):
    sends, stops = [], []
    with closing(Owner(url)) as owner:
        for _ in range(ROUNDS):
            sends.append(after_a_rest(owner.arm().link.send, 1, commands))
            stops.append(after_a_rest(owner.link.stop))
        assert not any(isinstance(each, reports.Unlinked) for each in owner.reports)
    return sends, stops


def show(name, times, bare):
    report(f"{name}, median", median(times), "ms", median(bare), "under 1 ms more")
    report(f"{name}, p99", p99(times), "ms", p99(bare))


def drivers(_desktop=None, _folder=None):
    sys.setswitchinterval(0.0005)  # as the window sets it
    with peer_url("tcp") as url, socket.create_connection(("127.0.0.1", int(url.rpartition(":")[2]))) as plain:
        bare = [after_a_rest(plain.send, wire.frame("1 PING")) for _ in range(ROUNDS)]
    for name, (*_, motion) in PEERS.items():
        if name == "nao" and not find_spec("qi"):
            continue
        with peer_url(name) as url:
            sends, stops = drive_and_stop(url, motion)
            show(f"{name}: a command written", sends, bare)
            show(f"{name}: a stop written", stops, bare)
            if name == "baxter":
                speech = [Say("Well done")] if voice.can_speak() else []
                show("baxter: a stop amid pictures and speech", drive_and_stop(url, Do("look"), *speech)[1], bare)


if __name__ == "__main__":
    drivers()
