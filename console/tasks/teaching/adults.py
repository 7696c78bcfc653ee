"""Kinds of simulated participant for teaching."""

from functools import partial

from console.simulation.populations import Population, favourite, free

AFTER_FAVOURITE, AFTER_OTHERS = 0.8, 0.4
POPULATIONS = {
    "favourite": Population(
        f"correct {AFTER_FAVOURITE} after one reinforcer, {AFTER_OTHERS} after the rest",
        partial(favourite, after=AFTER_FAVOURITE, otherwise=AFTER_OTHERS),
    ),
    "slight": Population(
        "correct 0.65 after one reinforcer, 0.45 after the rest", partial(favourite, after=0.65, otherwise=0.45)
    ),
    "free": Population("every reinforcer unrelated to the rest", free),
}
