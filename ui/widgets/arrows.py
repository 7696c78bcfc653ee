"""Arrows between round nodes, routed clear of the other nodes, with labels that keep clear of each other.

Points are complex numbers, which makes turning and scaling plain arithmetic.
"""

import cmath
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainterPath

from ui.desktop.theme import Tone
from ui.widgets.ink import CENTRE, Ink, text_width


class Arc(NamedTuple):
    """A cubic Bézier curve."""

    start: complex
    first: complex
    second: complex
    end: complex

    def at(self, t: float) -> complex:
        u = 1 - t
        return u**3 * self.start + 3 * u * u * t * self.first + 3 * u * t * t * self.second + t**3 * self.end


def _unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else -1j


def loop(node: complex, radius: float, outward: complex) -> Arc:
    out, turn = _unit(outward), cmath.rect(1, 0.5)
    reach = radius + min(54.0, radius * 1.5)
    return Arc(
        node + radius * out / turn, node + reach * out / turn, node + reach * out * turn, node + radius * out * turn
    )


def route(start: complex, end: complex, radius: float, nodes: Sequence[complex], middle: complex, apart: bool) -> Arc:
    """The straightest clear way, bending away from `middle`. `apart` keeps it off the arrow that comes back."""
    side = _unit(end - start) * 1j
    halfway = (start + end) / 2
    away = 1 if ((halfway - middle) / side).real >= 0 else -1
    nudge = radius * 0.55 if apart else 0.0
    reach = abs(end - start) / 2 + radius
    others = [node for node in nodes if node not in (start, end) and abs(node - halfway) < reach]
    for bend in (0, 2.9 * away, -2.9 * away, 0):
        pull = halfway + side * (bend * radius + nudge)
        a, b = start + _unit(pull - start) * radius, end + _unit(pull - end) * radius
        curve = Arc(a, a + (pull - a) * 2 / 3, b + (pull - b) * 2 / 3, b)
        if len(others) > 6 or all(abs(curve.at(t / 8) - node) > radius + 5 for node in others for t in range(1, 8)):
            break
    return curve


def draw_arrow(ink: Ink, curve: Arc, tone: Tone, width: float, alpha: float = 1.0) -> None:
    back = _unit(curve.second - curve.end)
    head = 6 + 1.5 * width
    neck = curve.end + back * head
    path = QPainterPath(_point(curve.start))
    path.cubicTo(_point(curve.first), _point(curve.second), _point(neck))
    ink.stroke(tone, width, round(alpha, 2))
    ink.drawPath(path)
    corners = (curve.end, neck + back * 0.5j * head, neck - back * 0.5j * head)
    ink.polygon([(corner.real, corner.imag) for corner in corners], tone, alpha)


def draw_label(ink: Ink, curve: Arc, words: str, tone: Tone, bold: bool, taken: list[complex]) -> None:
    """Writes on the curve, at the first spot that is not near one already `taken`."""
    wide = text_width(words, 12, bold) + 8
    spots = [curve.at(t) for t in (0.5, 0.62, 0.38, 0.72, 0.28)]
    clear = (s for s in spots if all(abs((s - t).real) > wide or abs((s - t).imag) > 17 for t in taken))
    taken.append(spot := next(clear, spots[0]))
    box = (spot.real - wide / 2, spot.imag - 8, wide, 16)
    ink.box(box, "panel", radius=4)
    ink.text(box, words, tone, 12, bold, CENTRE)


def _point(point: complex) -> QPointF:
    return QPointF(point.real, point.imag)
