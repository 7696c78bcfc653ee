"""What an operator can ask for in a chase alone."""

from console.session.intents import Intent


class ReachGoal(Intent, frozen=True):
    title = "Goal reached"


class TooClose(Intent, frozen=True):
    title = "Too close"
    halts = "an approach"


class Reposition(Intent, frozen=True):
    title = "End the trial with no goal, to reposition the pair"
