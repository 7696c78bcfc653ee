import multiprocessing

import pytest

from tests.rigs.program import read_csv
from tests.rigs.sessions import Operator
from ui.chase.model import ModelPanels
from ui.chase.robot_now import why
from ui.chase.value_table import cells
from ui.screens.simulate import SimulateScreen


@pytest.fixture
def screen(window):
    window.setCentralWidget(screen := SimulateScreen())
    screen.show()
    return screen


def test_two_learners_are_compared_planned_for_and_saved(screen, qtbot, tmp_path):
    screen.protocol.setCurrentIndex(screen.protocol.findData("teaching"))
    screen.seed.setText("4")
    screen.bar.start_button.click()
    qtbot.waitUntil(lambda: screen.result is not None, timeout=60_000)
    given = screen.plots[1].curves
    assert given["bayes"].low[-1] > given["mrl"].high[-1]
    screen.tabs.choose("arms")
    assert screen.table.source.rows[-1][0] == "Participants per arm, for 0.05"
    screen.save(tmp_path / "steps.csv")
    qtbot.waitUntil(lambda: "Saved" in screen.news.text())
    assert len(read_csv(tmp_path / "steps.csv")) == 200 * 12


def test_leaving_the_screen_cancels_the_work(screen, window, qtbot):
    screen.steps.setValue(10_000)
    screen.start()
    qtbot.waitUntil(lambda: screen.bar.meter.value > 0, timeout=60_000)
    window.show_home()
    qtbot.waitUntil(lambda: not multiprocessing.active_children(), timeout=5000)


def test_a_bad_table_is_named_on_screen(screen, qtbot, tmp_path):
    (path := tmp_path / "children.csv").write_text("participant,state,action,response,p\nAda,SN,f,G,\n")
    screen.open_table(path)
    screen.start()
    qtbot.waitUntil(lambda: "line 2: p is empty" in screen.news.text())
    assert not screen.bar.running


def test_the_chase_panels_show_bayes_intervals_and_reasons(window):
    operator = Operator(learner__name="bayes", track__length_m=99).play("Ctrl+Enter", *["N", 9.0, "G", 3.0] * 6)
    panels, sure = ModelPanels(operator.task), operator.belief.uncertainty
    panels.present(operator.belief, 1, True, operator.session.proposals)
    assert next(cells(panels.table.value, 1)).interval == f"{sure.q.low[1, 0]:.1f} to {sure.q.high[1, 0]:.1f}".replace(
        "-", "−"
    )
    panels.numbers.turn()
    assert next(cells(panels.table.value, 1)).words == f"{sure.best[1, 0]:.0%}"
    hopeful = next(event for event in operator.of("proposal") if event.basis == "optimistic")
    assert why(operator.task, operator.session, hopeful, True).startswith("worth a try")
