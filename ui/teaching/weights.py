"""Each reinforcer's weight, with the tries and successes behind it."""

from console.learners.teaching import TeachingBelief
from console.protocols.teaching import TeachingProtocol
from ui.widgets.canvas import Canvas
from ui.widgets.ink import RIGHT, Ink

HEAD = 16


class Weights(Canvas[TeachingBelief]):
    heavy = True

    def __init__(self, protocol: TeachingProtocol) -> None:
        super().__init__("Reinforcer weights", least=(240, HEAD + 17 * len(protocol.reinforcers)))
        self._names = [reinforcer.name for reinforcer in protocol.reinforcers]

    def draw(self, ink: Ink, value: TeachingBelief, width: float, height: float) -> None:
        tall = min(44.0, (height - HEAD) / len(self._names))
        full = max(value.weights.max(), 2 / len(self._names))
        preferred, span = value.preferred, width - 92 - 128
        ink.text((width - 128, 0, 50, HEAD), "weight", "muted", 11, align=RIGHT)
        ink.text((width - 74, 0, 68, HEAD), "worked", "muted", 11, align=RIGHT)
        for number, name in enumerate(self._names):
            y, best = HEAD + number * tall, number in preferred
            if best:
                ink.box((1, y + 1, width - 2, tall - 2), None, outline="text", width=1.5)
            ink.text((8, y, 80, tall), name, number, 13 if tall > 22 else 11, True)
            ink.bar((92, y + tall / 2 - 5, span, 10), value.weights[number] / full, number)
            ink.text((width - 128, y, 50, tall), f"{value.weights[number]:.3f}", "text", 13, best, RIGHT)
            worked = f"{value.successes[number]:.0f} of {value.tries[number]:.0f}"
            ink.text((width - 74, y, 68, tall), worked, "text" if value.tries[number] else "muted", align=RIGHT)
