"""The paper's loop: the robot's reinforcer rewards the participant, and the participant's placement the robot."""

from typing import NamedTuple

from console.tasks.teaching.protocol import CORRECT, TeachingProtocol
from ui.widgets import arrows
from ui.widgets.canvas import Canvas
from ui.widgets.ink import CENTRE, Ink


class LoopView(NamedTuple):
    chances: tuple[float, ...]
    lit: int | None  # the reinforcer whose outcome is awaited
    outcome: str | None  # the last placement, while no reinforcer has followed it


class Loop(Canvas[LoopView]):
    heavy = True

    def __init__(self, protocol: TeachingProtocol) -> None:
        super().__init__("Robot and participant", least=(220, 170))
        self._names = [reinforcer.name for reinforcer in protocol.reinforcers]

    def draw(self, ink: Ink, value: LoopView, width: float, height: float) -> None:
        span = width - 44
        cell, middle = span / len(self._names), height / 2
        radius = max(2.0, min(28.0, cell * 0.46, height / 9))
        robot, person = complex(span / 2, 17), complex(span / 2, height - 17)
        taken: list[complex] = []
        for number, chance in enumerate(value.chances):
            node, lit = complex((number + 0.5) * cell, middle), number == value.lit
            sideways = (node.real - robot.real) * 0.3
            offered = _between(robot + sideways + 16j, node - radius * 1j)
            thickness = 1 + 7 * min(chance * len(self._names) / 3, 1) * radius / 28
            arrows.draw_arrow(ink, offered, number, thickness, 1.0 if lit else 0.6)
            arrows.draw_arrow(
                ink,
                _between(node + radius * 1j, person + sideways - 16j),
                number,
                3 if lit else 1,
                1.0 if lit else 0.35,
            )
            ink.disc(node.real, middle, radius, "well", outline=number, width=3 if lit else 1.2)
            if lit:
                ink.disc(node.real, middle, radius, number, 0.25)
            if radius > 7:
                words = self._names[number] if radius > 22 else str(number + 1)
                ink.text((node.real - radius, middle - 8, 2 * radius, 16), words, "text", 11, lit, CENTRE)
            if cell > 40:
                arrows.draw_label(ink, offered, f"{chance:.2f}", number, lit, taken)
        tone = "muted" if value.outcome is None else "good" if value.outcome == CORRECT else "alarm"
        back = arrows.Arc(person + 56, complex(width + 14, person.imag), complex(width + 14, robot.imag), robot + 56)
        arrows.draw_arrow(ink, back, tone, 1.5 if value.outcome is None else 3.5)
        words = value.outcome or "placement"
        ink.text(
            (person.real + 60, height - 16, width - person.real - 60, 16), words, tone, 12, bool(value.outcome), CENTRE
        )
        for centre, name in ((robot, "Robot"), (person, "Participant")):
            box = (centre.real - 54, centre.imag - 15, 108, 30)
            ink.box(box, "well", radius=15, outline="muted")
            ink.text(box, name, "text", 13, True, CENTRE)


def _between(start: complex, end: complex) -> arrows.Arc:
    bend = (end.imag - start.imag) * 0.45j
    return arrows.Arc(start, start + bend, end - bend, end)
