"""Drawing in the theme's colours and units. Text is always plain text."""

from functools import lru_cache
from typing import Self

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPaintDevice, QPainter, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from ui.desktop import theme
from ui.desktop.theme import Tone

LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
CENTRE = int(Qt.AlignmentFlag.AlignCenter)
WRAP = int(Qt.TextFlag.TextWordWrap)
TOP = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
Box = tuple[float, float, float, float]


@lru_cache(maxsize=4096)
def text_width(words: str, size: int = 12, bold: bool = False) -> float:
    return QFontMetricsF(theme.font(size, bold)).horizontalAdvance(words)


@lru_cache(maxsize=4096)
def _fitted(words: str, width: int, size: int, bold: bool) -> str:
    line = " ".join(words[:500].splitlines())
    return QFontMetricsF(theme.font(size, bold)).elidedText(line, Qt.TextElideMode.ElideRight, width + 1)


class Ink(QPainter):
    def __init__(self, device: QPaintDevice) -> None:
        super().__init__(device)
        self.on_screen = isinstance(device, QWidget)
        self.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.scale(theme.scale, theme.scale)

    def __enter__(self) -> Self:
        return self

    def text(
        self, box: Box, words: str, tone: Tone = "text", size: int = 12, bold: bool = False, align: int = LEFT
    ) -> None:
        self.setFont(theme.font(size, bold))
        self.setPen(theme.colour(tone))
        self.drawText(QRectF(*box), align, words if align & WRAP else _fitted(words, int(box[2]), size, bold))

    def box(
        self,
        box: Box,
        fill: Tone | None,
        alpha: float = 1.0,
        radius: float = 6,
        outline: Tone | None = None,
        width: float = 1.2,
    ) -> None:
        self._paints(fill, alpha, outline, width)
        self.drawRoundedRect(QRectF(*box), radius, radius)

    def disc(
        self,
        x: float,
        y: float,
        radius: float,
        fill: Tone | None,
        alpha: float = 1.0,
        outline: Tone | None = None,
        width: float = 1.2,
    ) -> None:
        self._paints(fill, alpha, outline, width)
        self.drawEllipse(QPointF(x, y), radius, radius)

    def polygon(self, points: list[tuple[float, float]], fill: Tone, alpha: float = 1.0) -> None:
        self._paints(fill, alpha, None, 0)
        self.drawPolygon(QPolygonF([QPointF(x, y) for x, y in points]))

    def line(self, x1: float, y1: float, x2: float, y2: float, tone: Tone = "line", width: float = 1.0) -> None:
        self.stroke(tone, width)
        self.drawLine(QLineF(x1, y1, x2, y2))

    def bar(self, box: Box, share: float, tone: Tone) -> None:
        x, y, width, height = box
        self.box(box, "line", radius=height / 2)
        if share > 0:
            self.box((x, y, max(height, width * min(share, 1)), height), tone, radius=height / 2)

    def stroke(self, tone: Tone, width: float, alpha: float = 1.0) -> None:
        self.setPen(QPen(theme.colour(tone, alpha), width, c=Qt.PenCapStyle.FlatCap))
        self.setBrush(Qt.BrushStyle.NoBrush)

    def _paints(self, fill: Tone | None, alpha: float, outline: Tone | None, width: float) -> None:
        self.setPen(Qt.PenStyle.NoPen if outline is None else QPen(theme.colour(outline), width))
        self.setBrush(Qt.BrushStyle.NoBrush if fill is None else theme.colour(fill, round(alpha, 2)))
