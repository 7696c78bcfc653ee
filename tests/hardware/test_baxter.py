"""The stand-in checks every message against its ROS definition, and fails the test as it closes."""

import socket
import time
import tomllib
from base64 import b64decode

import pytest
from PIL import Image

from console.live import preflight
from console.protocols.loading import load_protocol
from hardware import reports
from hardware.commands import Do, RobotError, Stand
from hardware.drivers import connector
from tests.rigs import eventually
from tests.rigs.cable import Cable
from tests.rigs.program import hridesk
from tests.rigs.rosbridge import Baxter

FAR = {"pose_far": "1.5 0 0 0 0 0 0", "do_far": "pose far"}


@pytest.fixture
def baxter(kept):
    baxter = kept(Baxter())
    baxter.url = f"baxter://127.0.0.1:{baxter.port}"
    return baxter


def test_it_is_enabled_only_by_arming_and_then_nods_and_shows_a_face(baxter, link_to, tmp_path):
    Image.new("RGB", (256, 150), (200, 100, 0)).save(tmp_path / "orange.png")
    owner = link_to(baxter.url, ["DO"], {"face_own": str(tmp_path / "orange.png"), "do_hello": "face own, nod"})
    owner.told(reports.Linked)
    eventually(lambda: owner.link.round_trip_s)
    assert baxter.published == []
    owner.arm().link.send(1, [Do("hello")])
    owner.told(reports.Finished)
    assert baxter.enabled
    assert baxter.on("/robot/head/command_head_nod")[0] == {"data": True}
    [image] = baxter.on("/robot/xdisplay")
    assert (image["width"], image["height"], image["encoding"], image["step"]) == (1024, 600, "bgr8", 3072)
    assert b64decode(image["data"]) == bytes([0, 100, 200]) * 1024 * 600


def test_a_block_is_picked_and_placed_through_the_taught_poses(baxter, link_to):
    baxter.rad_s = 10
    poses = {"over_red": 0.05, "at_red": 0.1, "over_1_2": 0.0, "at_1_2": -0.15}
    owner = link_to(baxter.url, ["DO"], {f"pose_{name}": f"{at} 0 0 0 0 0 0" for name, at in poses.items()}).arm()
    owner.link.send(1, [Do("place_red_1_2")])
    owner.told(reports.Finished)
    at, grips = 0.0, []
    for _, topic, message in baxter.published:
        if topic.endswith("joint_command"):
            assert abs(message["command"][0] - at) <= 0.1001
            at = message["command"][0]
        elif topic.endswith("gripper/command"):
            grips.append((round(at, 2), message["args"]))
    assert grips == [(0.0, '{"position": 100.0}'), (0.1, '{"position": 0.0}'), (-0.15, '{"position": 100.0}')]


def test_only_a_latching_stop_of_a_moving_arm_cuts_its_power(baxter, link_to):
    owner = link_to(baxter.url, ["DO"], FAR).arm()
    owner.link.send(1, [Do("far")])
    eventually(lambda: baxter.moving)
    owner.link.send(0, [Stand()])
    owner.link.stop()
    eventually(lambda: not baxter.moving)
    owner.arm().link.send(2, [Do("far")])
    eventually(lambda: baxter.moving)
    assert baxter.on("/robot/set_super_stop") == []
    owner.link.stop()
    eventually(lambda: baxter.stopped)
    owner.arm()
    eventually(lambda: baxter.enabled)
    assert not any(isinstance(report, reports.Alarm | reports.Finished) for report in owner.reports)


def test_while_a_picture_is_stuck_on_the_way_a_stop_gets_through_and_nothing_moves(baxter, link_to):
    screen = Cable(baxter.dial)
    ends = iter([baxter.dial, lambda: socket.create_connection(("127.0.0.1", int(screen.place.partition(":")[2])))])
    cable = Cable(lambda: next(ends)())
    owner = link_to(f"baxter://{cable.place}", ["DO"], FAR | {"do_look": "face star"}).arm()
    screen.stalled = True
    owner.link.send(1, [Do("look")])
    eventually(lambda: screen.held > 10_000)
    owner.link.send(2, [Stand()])
    assert owner.told(reports.Acknowledged, 2).ticket == 2
    eventually(lambda: baxter.enabled)
    owner.link.send(3, [Do("far")])
    time.sleep(0.2)
    assert (baxter.on("/robot/xdisplay"), baxter.orders) == ([], 0)
    screen.stalled = False
    eventually(lambda: baxter.moving)
    owner.close()
    cable.unplug()
    screen.unplug()


def test_a_gesture_that_cannot_be_done_is_refused_and_a_silent_baxter_is_lost(baxter, link_to):
    baxter.calibrated = 0
    owner = link_to(baxter.url, ["DO"], {"do_grab": "close"}).arm()
    owner.link.send(1, [Do("juggle")])
    assert "do_juggle" in owner.told(reports.Refused).reason
    owner.link.send(2, [Do("grab")])
    assert "not calibrated" in owner.told(reports.Refused, 2).reason
    baxter.silent = True
    assert "Baxter stopped answering" in owner.told(reports.Unlinked).reason


def test_a_printed_pose_is_a_setting_and_recording_it_moves_nothing(baxter):
    baxter.angles = [0.1, -0.55, 0.0, 0.75, 0.0, 1.26, 0.0]
    settings = tomllib.loads(hridesk("pose", baxter.url, "rest").stdout)
    assert settings == {"pose_rest": "0.100 -0.550 0.000 0.750 0.000 1.260 0.000"}
    assert baxter.published == []


def test_teaching_needs_no_pose_but_once_one_is_taught_it_needs_them_all():
    teaching = load_protocol("teaching")
    assert callable(preflight.check_robot("baxter://127.0.0.1:9090", teaching))
    with pytest.raises(RobotError, match="needs pose_over_reward, pose_at_reward, pose_offer"):
        preflight.check_robot("baxter://127.0.0.1:9090?pose_a=0+0+0+0+0+0+0", teaching)


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"pose_a": "1 2 3"}, "seven angles"),
        ({"pose_a": "nan 0 0 0 0 0 0"}, "turns s0"),
        ({"pose_a": "0 0 0 90 0 0 0"}, "turns e1 to 90"),
        ({"do_nod": "fly"}, "has the step 'fly'"),
        ({"do_nod": "face cross"}, "face_cross"),
        ({"face_a": __file__}, "cannot be read as a picture"),
        ({"speed": 1.0}, "speed is wrong"),
    ],
)
def test_a_bad_setting_is_refused_before_connecting(settings, advice):
    with pytest.raises(RobotError, match=advice):
        connector("baxter://127.0.0.1:9090", settings, ["nod"])
