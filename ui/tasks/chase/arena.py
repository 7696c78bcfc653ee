"""The demo's floor: the simulated robot and child, seen from the side."""

import math
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QPen

from console.tasks.chase.demo import GOAL_M, START_M
from ui.desktop import theme
from ui.desktop.theme import Tone
from ui.widgets.canvas import Canvas
from ui.widgets.ink import Ink


class Scene(NamedTuple):
    robot_m: float
    robot_tone: Tone
    child_m: float
    crawling: bool
    beat: float  # drives the crawl


class Arena(Canvas[Scene]):
    def __init__(self, track_m: float) -> None:
        super().__init__("Simulated child and robot", height=58)
        self._track_m = track_m

    def draw(self, ink: Ink, value: Scene, width: float, height: float) -> None:
        per_m = (width - 64) / (self._track_m + START_M)
        floor = height - 3
        ink.line(0, floor + 1, width, floor + 1, "line", 2)
        goal = 24 + (GOAL_M + self._track_m) * per_m
        ink.line(goal, floor, goal, 2, "muted", 1.5)
        ink.polygon([(goal, 2), (goal + 14, 7), (goal, 12)], "good")
        ink.text((goal + 18, 0, 60, 14), "goal", "muted", 10)
        _draw_robot(ink, 24 + (value.robot_m + self._track_m) * per_m, floor, value.robot_tone, value.robot_m * per_m)
        _draw_child(ink, 24 + (value.child_m + self._track_m) * per_m, floor, value.crawling, value.beat)


def _draw_robot(ink: Ink, x: float, floor: float, tone: Tone, rolled: float) -> None:
    ink.box((x - 17, floor - 24, 30, 17), tone, radius=5)
    ink.box((x - 10, floor - 40, 22, 14), tone, radius=6)
    ink.disc(x + 6, floor - 33, 2.6, "panel")
    for wheel in (x - 10, x + 6):
        ink.disc(wheel, floor - 6, 6, "well", outline="text", width=1.6)
        ink.disc(wheel + 3 * math.cos(rolled / 6), floor - 6 + 3 * math.sin(rolled / 6), 1.2, "text")


def _draw_child(ink: Ink, x: float, floor: float, crawling: bool, beat: float) -> None:
    swing = 4 * math.sin(beat * 7)
    if crawling:
        head, body = (-9, -27), (0, -18, 16, -16)
        limbs = [
            (0, -17, -2 + swing, -2),
            (0, -17, -2 - swing, -2),
            (17, -15, 16 - swing, -2),
            (16 - swing, -2, 27 - swing, -3),
        ]
    else:
        head, body = (9, -34), (11, -21, 13, -7)
        limbs = [(13, -3, -4, -3), (10, -20, 0, -13)]
    tone = "good" if crawling else "muted"
    for thickness, lines in ((12, [body]), (4.5, limbs)):
        ink.setPen(QPen(theme.colour(tone), thickness, c=Qt.PenCapStyle.RoundCap))
        for x1, y1, x2, y2 in lines:
            ink.drawLine(round(x + x1), round(floor + y1), round(x + x2), round(floor + y2))
    ink.disc(x + head[0], floor + head[1], 8, tone)
    ink.disc(x + head[0] - 3.5, floor + head[1] - 1, 1.3, "panel")
