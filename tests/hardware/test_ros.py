"""The stand-in checks every message against its ROS definition, and fails the test as it closes."""

import math
import threading

import pytest

from hardware import reports
from hardware.commands import Drive, RobotError, Say
from hardware.drivers import connector, rosbridge
from tests.rigs.owner import BACK
from tests.rigs.ros_messages import check_message
from tests.rigs.rosbridge import RosBase


def url(base, query=""):
    return f"ros://127.0.0.1:{base.port}{query}"


@pytest.mark.parametrize(
    ("version", "kind"),
    [(1, "geometry_msgs/Twist"), (2, "geometry_msgs/msg/Twist"), (2, "geometry_msgs/msg/TwistStamped")],
)
def test_the_base_gets_metres_and_radians_in_the_type_that_it_listens_for(kept, link_to, version, kind):
    base = kept(RosBase(version, "/base/cmd", kind))
    owner = link_to(url(base, "?cmd_vel=/base/cmd"), ["DRIVE"], {"cmd_vel": "/other", "base_timeout": 0.4}).arm()
    owner.link.send(1, [Drive(-100, 90, 60)])
    owner.told(reports.Acknowledged)
    assert base.velocity == (-0.1, math.pi / 2)
    owner.close()
    last = base.on("/base/cmd")[-1]
    assert last.get("twist", last)["linear"]["x"] == 0


def test_driving_is_refused_until_the_time_out_is_stated(kept, link_to):
    base = kept(RosBase())
    assert "base_timeout" in link_to(url(base), ["DRIVE"]).told(reports.Unlinked).reason
    unforeseen = link_to(url(base)).arm()
    unforeseen.link.send(1, [BACK])
    assert "base_timeout" in unforeseen.told(reports.Alarm).reason
    assert base.orders == 0


def test_whatever_rosbridge_would_drop_in_silence_is_found_on_connecting(kept, robot, monkeypatch):
    monkeypatch.setattr(rosbridge, "ANSWER_S", 0.3)
    base, odd, bare, barred = (kept(RosBase(kind=kind)) for kind in (None, "std_msgs/String", None, None))
    bare.has_rosapi = barred.may_publish = False
    for address, advice in (
        (url(base, "?cmd_vel=/typo"), "Nothing listens on /typo"),
        (url(odd), "not Twist or TwistStamped"),
        (url(bare), "rosapi"),
        (url(barred), "will not publish"),
        (robot.url.replace("tcp", "ros"), "as rosbridge does"),
    ):
        with pytest.raises(RobotError, match=advice):
            connector(address)(threading.Event())


def test_speech_comes_from_this_computer_and_stays_text(kept, link_to, loudspeaker, tmp_path):
    owner = link_to(url(kept(RosBase())), ["SAY"]).arm()
    owner.link.send(1, [Say(f"-w {tmp_path}/a; touch {tmp_path}/a")])
    owner.told(reports.Finished)
    assert any(loudspeaker.read_bytes())
    assert not (tmp_path / "a").exists()


def test_speech_that_nobody_could_hear_is_refused(kept, link_to, loudspeaker):
    loudspeaker.with_name("alsa.conf").write_text("")
    owner = link_to(url(kept(RosBase()))).arm()
    owner.link.send(1, [Say("Hello")])
    assert "could not play sound" in owner.told(reports.Refused).reason


def test_a_robot_that_needs_a_voice_says_what_to_install(kept, link_to, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "Install" in link_to(url(kept(RosBase())), ["SAY"]).told(reports.Unlinked).reason


@pytest.mark.parametrize("message", [{"linear": {"x": 1.0}}, {"data": 1}, {"data": 1.0, "extra": 1.0}])
def test_the_stand_in_rejects_a_wrong_message(message):
    with pytest.raises(AssertionError):
        check_message("geometry_msgs/Twist" if "linear" in message else "std_msgs/Float64", message, 1)
