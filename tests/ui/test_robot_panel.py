from ui.screens.robot_panel import RobotPanel


def test_checking_a_robot_asks_its_name_and_moves_nothing(qtbot, robot):
    qtbot.addWidget(panel := RobotPanel())
    panel.url = robot.url
    panel.check()
    qtbot.waitUntil(lambda: "emulator answers" in panel.status.text())
    assert set(robot.verbs_heard()) == {"HELLO"}
