"""The demo's table: the simulated robot and participant, and what each is saying or doing."""

from typing import NamedTuple

from console.tasks.teaching.protocol import CORRECT
from ui.widgets.canvas import Canvas
from ui.widgets.ink import CENTRE, RIGHT, Ink, text_width


class SceneView(NamedTuple):
    robot_words: str
    placed: str | None
    favourite: str


class TableScene(Canvas[SceneView]):
    def __init__(self) -> None:
        super().__init__("Simulated participant and robot", height=52)

    def draw(self, ink: Ink, value: SceneView, width: float, height: float) -> None:
        busy = bool(value.robot_words)
        ink.box((8, 24, 32, 28), "accent", radius=6)
        ink.box((10, 2, 28, 19), "accent", radius=5)
        for eye in (19, 30):
            ink.disc(eye, 11, 2.4, "panel")
        ink.line(38, 31, 54, 20 if busy else 44, "accent", 5)
        ink.disc(width - 22, 12, 10, "muted")
        ink.box((width - 37, 24, 30, 28), "muted", radius=10)
        ink.line(width - 33, 31, width - 54, 26 if value.placed else 44, "muted", 5)
        if busy:
            bubble = (62, 4, min(text_width(value.robot_words) + 18, width * 0.56), 26)
            ink.box(bubble, "well", radius=10, outline="accent")
            ink.text((bubble[0] + 8, 4, bubble[2] - 14, 26), value.robot_words)
        if value.placed:
            tone, words = ("good", "places it right") if value.placed == CORRECT else ("alarm", "gets it wrong")
            ink.box(reply := (width - 178, 4, 116, 26), tone, 0.18, 10, tone)
            ink.text(reply, words, "text", 12, True, CENTRE)
        ink.text((60, 35, width - 122, 16), f"Secret favourite: {value.favourite}", "muted", 11, align=RIGHT)
