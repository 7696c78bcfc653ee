"""What every driver must do, shown by a live session with a cable to the most real peer that can run here.

`cue` has no cable, so test_cue.py asks the same of it. A new driver adds one line to PEERS.
"""

import time
from collections import namedtuple
from contextlib import ExitStack, closing
from unittest.mock import patch

import pytest

from console.log.reader import read_log
from console.session import events as ev
from console.session import intents
from hardware import link
from hardware.drivers import DRIVERS
from tests.rigs import eventually
from tests.rigs.arduino import Arduino
from tests.rigs.cable import Cable
from tests.rigs.naoqi import Naoqi
from tests.rigs.robot import WatchedRobot
from tests.rigs.rosbridge import Baxter, RosBase
from tests.rigs.sessions import edited, live_runner

# `dated` says that the robot can tell a command that was held up on the way.
Peer = namedtuple("Peer", "make url dated")
ROS = "ros://{}?base_timeout=0.4&events=/events"
PEERS = {
    "tcp": Peer(WatchedRobot, "tcp://{}", True),
    "serial": Peer(Arduino, "{}", True),
    "ros 1": Peer(lambda: RosBase(1), ROS, False),
    "ros 2": Peer(lambda: RosBase(2), ROS, True),
    "baxter": Peer(Baxter, "baxter://{}?pose_far=1.5+0+0+0+0+0+0&do_reach=pose+far", False),
    "nao": Peer(Naoqi, "nao://{}", False),
}
WITHOUT_WHEELS = ("mm_s = 100", "", "mm_s = -100", 'do = "reach"')


class Visit:
    def __init__(self, peer, robot, cable, runner):
        self.peer, self.robot, self.cable, self.runner = peer, robot, cable, runner

    @property
    def session(self):
        return self.runner.snapshot.session

    def set_moving(self):
        eventually(lambda: isinstance(self.session.link, ev.Linked))
        self.runner.post(intents.Arm())
        self.runner.post(intents.Override("b"))
        eventually(lambda: self.robot.moving and self.session.armed)

    def is_paused_by(self, *causes):
        hold = eventually(lambda: not self.session.armed and self.session.hold)
        assert hold.cause == "fault"
        assert any(cause in hold.reason for cause in causes), hold.reason
        eventually(lambda: not self.robot.moving)

    def is_soon_paused_by(self, *causes):
        """For a fault that only silence may give away, without waiting out the whole of it."""
        with patch.object(link, "SILENCE_S", 0.2):
            eventually(lambda: not self.session.armed)
        self.is_paused_by(*causes)

    def links_again_and_stays_still(self):
        lost = self.session.hold.seq
        eventually(lambda: isinstance(self.session.link, ev.Linked) and self.session.link.seq > lost)
        self.stays_still()

    def stays_still(self):
        eventually(lambda: not self.robot.moving)
        orders = self.robot.orders
        self.runner.post(intents.Override("b"))
        time.sleep(link.HEARTBEAT_S)
        assert (self.robot.moving, self.robot.orders, self.session.armed) == (False, orders, False)


@pytest.fixture(params=PEERS)
def visit(request, tmp_path):
    """Every test also shows that a code keyed before the trouble, and one keyed after it, reach the log."""
    peer = PEERS[request.param]
    protocol = edited(tmp_path, "chase", *WITHOUT_WHEELS) if peer.make is Baxter else "chase"
    with ExitStack() as stack:
        robot = stack.enter_context(closing(peer.make()))
        cable = Cable(robot.dial, pty=request.param == "serial")
        stack.callback(cable.unplug)
        runner = stack.enter_context(live_runner(tmp_path, peer.url.format(cable.place), protocol))
        assert robot.orders == 0
        runner.post(intents.Code("G"))
        yield Visit(peer, robot, cable, runner)
        runner.post(intents.Code("N"))
    events = list(read_log(runner.log.path).events)
    assert [event.code for event in events if isinstance(event, ev.Coded)] == ["G", "N"]
    assert isinstance(events[-1], ev.Ended)


def test_every_driver_has_a_peer():
    assert {name.split()[0] for name in PEERS} == set(DRIVERS) - {"sim", "cue"}


def test_a_stop_latches_and_so_does_the_robots_own(visit):
    visit.set_moving()
    visit.runner.post(intents.Stop())
    visit.stays_still()
    visit.set_moving()
    visit.robot.bump()
    visit.is_paused_by("bumped", "stop button")
    visit.stays_still()


def test_garbage_half_a_line_a_reboot_and_unplugging_each_pause_the_session(visit):
    lost = ("garbled", "broke", "stopped answering", "restarted", "screen failed")

    def reboot():
        visit.robot.reboot()
        if visit.peer.make not in (WatchedRobot, Arduino):  # whose clocks give a reboot away
            visit.cable.drop_connections()

    for fault in (
        lambda: visit.cable.inject(b"\xff\x00noise\n" * 8),
        lambda: setattr(visit.cable, "halve", True),
        reboot,
    ):
        visit.set_moving()
        fault()
        visit.is_soon_paused_by(*lost)
        visit.links_again_and_stays_still()
    visit.set_moving()
    visit.cable.unplug()
    visit.is_paused_by("broke", "screen failed")


def test_a_frozen_peer_pauses_the_session(visit):
    visit.set_moving()
    visit.cable.mute = True
    visit.is_soon_paused_by("stopped answering")
    visit.stays_still()


def test_in_a_stalled_link_the_robot_stops_by_itself_and_a_flush_leaves_it_stopped(visit):
    """To the robot, a stalled link is a console that died."""
    visit.set_moving()
    visit.cable.stalled = True
    visit.is_paused_by("stopped answering")
    orders = visit.robot.orders
    visit.cable.stalled = False
    visit.links_again_and_stays_still()
    assert visit.robot.orders == orders or not visit.peer.dated
