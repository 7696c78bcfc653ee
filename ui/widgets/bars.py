"""The two strips across the top of a session: who and when, and what the operator must know now."""

from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QWidget

from console.session.header import Header
from ui.desktop import theme
from ui.desktop.theme import Tone
from ui.widgets.canvas import Canvas
from ui.widgets.ink import CENTRE, LEFT, RIGHT, WRAP, Ink, text_width
from ui.widgets.panel import Part, row

Light = tuple[Tone, str]


class Strip(QWidget):
    """A full-width band in the panels' colour."""

    def __init__(self, *parts: Part) -> None:
        super().__init__()
        layout = row(*parts)
        layout.setContentsMargins(18, 6, 12, 6)
        self.setLayout(layout)

    def paintEvent(self, event: QPaintEvent) -> None:
        with Ink(self) as ink:
            ink.fillRect(self.rect(), theme.colour("panel"))


class Heading(Canvas[tuple[str, str]]):
    def __init__(self, title: str, subtitle: str) -> None:
        super().__init__(title, height=42)
        self.present((title, subtitle))

    @classmethod
    def of_session(cls, header: Header, *details: str) -> "Heading":
        visit = f"visit {header.visit}" if header.visit else "practice"
        return cls(f"{header.participant} · {visit}", " · ".join(filter(None, (header.protocol.name, *details))))

    def draw(self, ink: Ink, value: tuple[str, str], width: float, height: float) -> None:
        ink.text((0, 2, width, 22), value[0], size=16, bold=True)
        ink.text((0, 24, width, 16), value[1], "muted")


class Clock(Canvas[tuple[str, str]]):
    def __init__(self) -> None:
        super().__init__("Session clock", height=42)

    def draw(self, ink: Ink, value: tuple[str, str], width: float, height: float) -> None:
        digits = text_width(value[0], 28, True) + 12
        ink.text((0, 0, digits, height), value[0], size=28, bold=True)
        ink.text((digits, 6, width - digits, height - 6), value[1], "muted", 13)


class Lights(Canvas[tuple[Light, ...]]):
    def __init__(self) -> None:
        super().__init__("Robot and log status", height=42)

    def draw(self, ink: Ink, value: tuple[Light, ...], width: float, height: float) -> None:
        right = width - 10
        for tone, words in reversed(value):
            wide = text_width(words, 13)
            ink.text((right - wide, 0, wide + 2, height), words, "text" if tone == "good" else tone, 13)
            ink.disc(right - wide - 11, height / 2, 5, tone)
            right -= wide + 34


class Banner(Canvas[tuple[Tone, str, str]]):
    """A tone, a headline and the details. It is always there, so that nothing jumps when it has news."""

    ground = "window"

    def __init__(self, badge: str = "") -> None:
        super().__init__("Banner", height=34)
        self._badge = badge

    def present(self, value: tuple[Tone, str, str]) -> None:
        if value != self.value:
            self.setAccessibleDescription(f"{value[1]} {value[2]}")
        super().present(value)

    def draw(self, ink: Ink, value: tuple[Tone, str, str], width: float, height: float) -> None:
        tone, headline, details = value
        if self._badge:
            wide = text_width(self._badge, 12, True) + 22
            ink.box((width - wide, 1, wide - 1, height - 2), "warn", 0.16, 7, outline="warn")
            ink.text((width - wide, 0, wide, height), self._badge, "warn", 12, True, CENTRE)
            width -= wide + 8
        ink.box((1, 1, width - 2, height - 2), "panel", radius=7)
        if tone != "muted":
            ink.box((1, 1, width - 2, height - 2), tone, 0.16, 7, outline=tone)
        left = 14 + text_width(headline, 14, True) + 12
        ink.text((14, 0, left, height), headline, "text" if tone == "muted" else tone, 14, True)
        room = width - left - 10
        size, align = (13, LEFT) if text_width(details, 13) <= room else (11, LEFT | WRAP)
        ink.text((left, 1, room, height - 2), details, "muted" if tone == "muted" else "text", size, align=align)


class Caption(Canvas[str]):
    """One line of small print, which shortens itself rather than widen its panel."""

    def __init__(self, words: str = "", right: bool = False) -> None:
        super().__init__(words, height=16)
        self._align = RIGHT if right else LEFT
        self.present(words)

    def draw(self, ink: Ink, value: str, width: float, height: float) -> None:
        ink.text((0, 0, width, height), value, "muted", 11, align=self._align)
