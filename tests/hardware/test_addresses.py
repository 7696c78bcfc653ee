"""Settings, serial ports that change their names, and drivers from other packages."""

import re
import subprocess
import sys
import threading

import pytest
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from hardware import reports
from hardware.commands import Do, RobotError
from hardware.drivers import connector, serial_port
from tests.rigs.program import ROOT, environment


@pytest.mark.parametrize(
    ("url", "settings", "advice"),
    [
        ("ros://127.0.0.1:0", {}, "ros://HOST:PORT"),
        ("ros://127.0.0.1?base_timeout=2", {}, "between 0.2 and 0.5"),
        ("ros://127.0.0.1?base_timeout=nan", {}, "between 0.2 and 0.5"),
        ("ros://127.0.0.1?base_timeout=soon", {}, "base_timeout is wrong"),
        ("ros://127.0.0.1?cmd_vel=cmd vel", {}, "cmd_vel is wrong"),
        ("ros://127.0.0.1?wheels=2", {}, "Use one of: base_timeout"),
        ("ros://127.0.0.1", {"base_timout": 0.5}, "Did you mean base_timeout"),
        ("baxter://127.0.0.1", {"arm": "middle"}, "arm is wrong"),
        ("nao://", {}, r"nao://HOST\[:PORT\]"),
        ("cue:1", {}, "Write it as cue"),
    ],
)
def test_a_bad_setting_says_how_to_mend_it(url, settings, advice):
    with pytest.raises(RobotError, match=advice):
        connector(url, settings)


def test_a_driver_is_imported_only_when_it_is_used():
    script = "import sys, ui.cli, console.live.launch as l; l.connector('sim'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], env=environment(), text=True).split()
    assert "hardware.drivers.sim" in loaded
    assert not {"websockets", "PIL", "qi", "pylsl", "serial", "PySide6"} & set(loaded)


@pytest.fixture
def plug_in(make_robot, monkeypatch):
    """A pty has no USB identity, so the system's list of ports is the one part that is made up."""
    plugged = {}

    def plug(serial_number):
        robot = make_robot("pty")
        port = plugged[robot] = ListPortInfo(robot.url.removeprefix("serial:"))
        port.vid, port.pid, port.serial_number, port.description = 0x2341, 0x43, serial_number, "Arduino Uno"
        return robot

    plug.ports = plugged
    monkeypatch.setattr(list_ports, "comports", lambda: list(plugged.values()))
    return plug


def test_a_robot_is_found_again_when_its_port_changes_name(plug_in, link_to):
    first, other = plug_in("A 1"), plug_in("B2")
    remembered = next(port.url for port in serial_port.ports() if port.url.startswith(f"{first.url}?"))
    assert remembered == f"{first.url}?usb=2341:0043:A%201"
    owner = link_to(first.url)
    owner.told(reports.Linked)
    moved = plug_in("A 1")
    del plug_in.ports[first]
    first.close()
    owner.told(reports.Linked, 2)
    owner.close()
    link_to(remembered).told(reports.Linked)
    assert moved.verbs_heard().count("HELLO") >= 2
    assert other.heard == []


def test_a_missing_device_and_twins_are_not_guessed_at(plug_in):
    twins = plug_in(None), plug_in(None)
    for usb, advice in (("2341:0043", "look alike"), ("2341:0043:A1", "not plugged in")):
        with pytest.raises(RobotError, match=advice):
            connector(f"serial:COM4?baud=9600&usb={usb}")(threading.Event())
    assert [twin.heard for twin in twins] == [[], []]


def test_the_driver_in_the_docs_plugs_in_through_its_entry_point(tmp_path, monkeypatch, link_to, capsys):
    page = (ROOT / "docs" / "robots" / "adding-a-driver.md").read_text(encoding="utf-8")
    (tmp_path / "puppet.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    (installed := tmp_path / "puppet-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: puppet\nVersion: 1\n")
    (installed / "entry_points.txt").write_text("[hridesk.drivers]\npuppet = puppet:parse\nbroken = nowhere:parse\n")
    monkeypatch.syspath_prepend(tmp_path)
    owner = link_to("puppet:", ["DO"]).arm()
    owner.link.send(1, [Do("wave")])
    owner.told(reports.Finished)
    assert "wave" in capsys.readouterr().out
    for url, advice in (("broken:", "cannot be loaded"), ("pupet:", "puppet:")):
        with pytest.raises(RobotError, match=advice):
            connector(url)
