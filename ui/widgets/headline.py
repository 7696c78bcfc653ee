"""What the robot is doing, in words that can be read from across the room, and why."""

from typing import NamedTuple

from ui.desktop.theme import Tone
from ui.widgets.canvas import Canvas
from ui.widgets.ink import TOP, WRAP, Ink, text_width


class Doing(NamedTuple):
    headline: str
    tone: Tone
    why: str


class Headline(Canvas[Doing]):
    def __init__(self) -> None:
        super().__init__("Robot now", least=(200, 60))

    def draw(self, ink: Ink, value: Doing, width: float, height: float) -> None:
        size = next((size for size in (26, 22, 18) if text_width(value.headline, size, True) <= width), 15)
        ink.text((0, 0, width, 32), value.headline, value.tone, size, True)
        ink.text((0, 33, width, height - 33), value.why, "muted", 13 if height > 68 else 11, align=TOP | WRAP)
