import sys

import pytest

from console.live import preflight
from console.protocols.loading import load_protocol
from hardware import reports
from hardware.commands import Do, Drive, RobotError, Say
from hardware.drivers import connector
from tests.rigs import eventually
from tests.rigs.naoqi import Naoqi
from tests.rigs.owner import BACK


@pytest.fixture
def nao(kept):
    nao = kept(Naoqi())
    nao.url = f"nao://127.0.0.1:{nao.port}"
    return nao


def test_it_is_woken_only_by_arming_and_then_walks_in_short_moves(nao, link_to):
    nao.awake = False
    owner = link_to(nao.url)
    eventually(lambda: "stopAll" in nao.called())
    assert set(nao.called()) == {"stopMove", "stopAll"}
    owner.arm().link.send(1, [BACK])
    assert "not standing" in owner.told(reports.Alarm).reason
    nao.awake = True
    eventually(lambda: nao.playing.get("wakeUp")).setValue(None)
    asked = nao.asked
    eventually(lambda: nao.asked > asked + 1)
    owner.arm().link.send(2, [BACK])
    eventually(lambda: len(nao.called("moveTo")) > 1)
    assert nao.called().index("moveInit") < nao.called().index("moveTo")
    assert all(move == pytest.approx((-0.04, 0, 0, 0.4)) for move in nao.called("moveTo"))
    owner.link.send(3, [Drive(900, 0, 1)])
    eventually(lambda: any("no faster" in getattr(report, "reason", "") for report in owner.reports))


def test_speech_and_gestures_finish_fail_or_are_cut_short(nao, link_to):
    owner = link_to(nao.url, settings={"do_bow": "animations/Stand/Gestures/BowShort_1"}).arm()
    owner.link.send(1, [Say("Hi \\pau=9999\\ 你好"), Do("nod")])
    eventually(lambda: len(nao.playing) == 2)
    assert set(nao.playing) == {"Hi  pau=9999  你好", "animations/Stand/Gestures/Yes_1"}
    for promise in nao.playing.values():
        promise.setValue(None)
    assert owner.told(reports.Finished).ticket == 1
    owner.link.send(2, [Do("missing/animation")])
    assert "no such animation" in owner.told(reports.Refused).reason
    owner.link.send(3, [Say("On and on"), Do("bow")])
    bow = eventually(lambda: nao.playing.get("animations/Stand/Gestures/BowShort_1"))
    owner.link.stop()
    eventually(lambda: bow.future().isCanceled() and len(nao.called("stopAll")) == 2)


def test_a_fall_is_an_alarm_and_a_released_bumper_is_not(nao, link_to):
    owner = link_to(nao.url).arm()
    nao.raise_event("LeftBumperPressed", 0.0)
    nao.raise_event("robotHasFallen", 0)
    assert "fell" in owner.told(reports.Alarm).reason


def test_a_robot_that_would_move_by_itself_is_not_linked(nao, link_to):
    nao.life = "solitary"
    assert "Autonomous Life" in link_to(nao.url).told(reports.Unlinked).reason


def test_it_has_every_gesture_of_the_teaching_task_and_names_one_that_it_lacks(nao):
    assert callable(preflight.check_robot(nao.url, load_protocol("teaching")))
    with pytest.raises(RobotError, match="Define do_juggle"):
        connector(nao.url, {}, ["juggle"])


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "qi", None)
    with pytest.raises(RobotError, match=r"\.\[nao\]"):
        connector("nao://127.0.0.1")
