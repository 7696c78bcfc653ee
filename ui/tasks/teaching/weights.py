"""Each reinforcer's weight, with the tries and successes behind it, and how sure the learner is."""

from console.learning.uncertainty import LEVEL, percent
from console.tasks.teaching.learners.learner import TeachingBelief
from console.tasks.teaching.protocol import TeachingProtocol
from ui.widgets.canvas import Canvas
from ui.widgets.ink import RIGHT, Ink

HEAD = 16


class Weights(Canvas[TeachingBelief]):
    heavy = True

    def __init__(self, protocol: TeachingProtocol) -> None:
        super().__init__("Reinforcer weights", least=(240, HEAD + 17 * len(protocol.reinforcers)))
        self._names = [reinforcer.name for reinforcer in protocol.reinforcers]

    def draw(self, ink: Ink, value: TeachingBelief, width: float, height: float) -> None:
        tall, sure = min(44.0, (height - HEAD) / len(self._names)), value.uncertainty
        full = max((sure.weights.high if sure else value.weights).max(), 2 / len(self._names))
        figures = width - (154 if sure else 128)
        preferred, span = value.preferred, figures - 92
        ink.text((figures, 0, 50, HEAD), "weight", "muted", 11, align=RIGHT)
        ink.text((width - 74, 0, 68, HEAD), "worked", "muted", 11, align=RIGHT)
        if sure:
            ink.text((92, 0, span + 8, HEAD), f"{LEVEL:.0%} interval", "muted", 11)
            ink.text((figures + 50, 0, 44, HEAD), "is best", "muted", 11, align=RIGHT)
        for number, name in enumerate(self._names):
            y, best = HEAD + number * tall, number in preferred
            middle = y + tall / 2 - (5 if sure and tall > 32 else 0)
            if best:
                ink.box((1, y + 1, width - 2, tall - 2), None, outline="text", width=1.5)
            ink.text((8, y, 80, tall), name, number, 13 if tall > 22 else 11, True)
            ink.bar((92, middle - 5, span, 10), value.weights[number] / full, number)
            ink.text((figures, y, 50, tall), f"{value.weights[number]:.3f}", "text", 13, best, RIGHT)
            worked = f"{value.successes[number]:.0f} of {value.tries[number]:.0f}"
            ink.text((width - 74, y, 68, tall), worked, "text" if value.tries[number] else "muted", align=RIGHT)
            if sure:
                low, high = (92 + span * bound[number] / full for bound in (sure.weights.low, sure.weights.high))
                ink.line(low, middle, high, middle, "text", 1.5)
                for end in (low, high):
                    ink.line(end, middle - 6, end, middle + 6, "text", 1.5)
                if tall > 32:
                    ink.text((92, middle + 7, span, 13), sure.weights.words(number), "muted", 10)
                ink.text((figures + 50, y, 44, tall), percent(sure.best[number]), "text", 12, best, RIGHT)
