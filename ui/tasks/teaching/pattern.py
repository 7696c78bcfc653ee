"""The target pattern, with the current block marked."""

from typing import NamedTuple

from PySide6.QtGui import QColor

from console.tasks.teaching.protocol import Place, TeachingProtocol
from ui.widgets.canvas import Canvas
from ui.widgets.ink import CENTRE, WRAP, Ink

FOOT = 52


class PatternView(NamedTuple):
    places: tuple[Place, ...]
    current: int  # the number of places before it; all of them when none is current
    caption: str


class PatternPicture(Canvas[PatternView]):
    def __init__(self, protocol: TeachingProtocol) -> None:
        super().__init__("Target pattern", least=(160, 140))
        self._blocks = {block.id: block for block in protocol.blocks}

    def draw(self, ink: Ink, value: PatternView, width: float, height: float) -> None:
        rows, columns = max(p.row for p in value.places), max(p.column for p in value.places)
        cell = min(72.0, (width - 8) / columns, (height - FOOT - 12) / rows)
        left, floor = (width - cell * columns) / 2, (height - FOOT + cell * rows) / 2
        ink.line(left - 4, floor + 3, left + cell * columns + 4, floor + 3, "line", 2)
        for number, place in enumerate(value.places):
            block, pad = self._blocks[place.block], min(3.0, cell / 12)
            x, y, side = left + (place.column - 1) * cell + pad, floor - place.row * cell + pad, cell - 2 * pad
            solid = number <= value.current
            ink.box((x, y, side, side), block.colour, 1.0 if solid else 0.2, 5, None if solid else block.colour)
            tone = "text" if not solid else "#101318" if QColor(block.colour).lightnessF() > 0.4 else "white"
            if side > 36:
                ink.text((x, y + side * 0.12, side, side * 0.45), str(number + 1), tone, 16, True, CENTRE)
                ink.text((x + 2, y + side * 0.55, side - 4, side * 0.3), block.name or block.id, tone, 11, align=CENTRE)
            elif side > 13:
                ink.text((x, y, side, side), str(number + 1), tone, 10, True, CENTRE)
            if number == value.current:
                ink.box((x - pad, y - pad, cell, cell), None, radius=7, outline="text", width=3.5)
        if value.current < len(value.places):
            place = value.places[value.current]
            name = self._blocks[place.block].name or place.block
            ink.text(
                (0, height - FOOT, width, 22),
                f"{name}: row {place.row}, column {place.column}",
                "text",
                15,
                True,
                CENTRE,
            )
        ink.text((0, height - FOOT + 22, width, 30), value.caption, "muted", 12, align=CENTRE | WRAP)
