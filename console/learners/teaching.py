"""What a teaching learner believes, from the reinforcers so far and their outcomes."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from console.draws import Floats
from console.learners import mrl
from console.learners.chase import best
from console.protocols.teaching import TeachingLearning
from console.series import Series

LEARNERS = {"mrl": "Mutual reinforcement learning"}
MOST_POINTS = 200


class Outcomes(Struct, frozen=True, eq=False):
    lessons: Series[int] = Series()  # each is 2 × the reinforcer's number, plus 1 for a success
    awaited: int | None = None  # the reinforcer whose outcome the next placement will be


class TeachingBelief(Struct, frozen=True, eq=False):
    weights: Floats
    tries: Floats
    successes: Floats
    # A reinforcer only ever follows a mistake. So the coming one is drawn as if that mistake had been made,
    # and what is on screen is then both what will be given and what the algorithm would give.
    coming: Floats
    history_at: Sequence[int]  # numbers of lessons, thinned for plotting
    history: Floats  # the weights after each of those

    @property
    def preferred(self) -> list[int]:
        """The largest weight among reinforcers that have worked: none without a success, and several in a tie."""
        worked = self.successes > 0
        return np.flatnonzero(best(self.weights, worked) & worked).tolist()


class TeachingLearner:
    """Remembers the way it came, so that one more lesson costs one update."""

    def __init__(self, reinforcers: int, settings: TeachingLearning) -> None:
        self._reinforcers, self._settings = reinforcers, settings
        self._path = (np.zeros(0, int), [mrl.start((reinforcers,))])

    def learn(self, outcomes: Outcomes) -> TeachingBelief:
        lessons = np.fromiter(outcomes.lessons, int)
        states = self._states(lessons)
        now = states[len(lessons)]
        coming = now if outcomes.awaited is None else mrl.update(now, outcomes.awaited, False, self._settings)
        counts = np.bincount(lessons, minlength=2 * self._reinforcers).reshape(-1, 2).astype(float)
        at = [*range(0, len(lessons), len(lessons) // MOST_POINTS + 1), len(lessons)]
        history = np.array([states[index].weights for index in at])
        return TeachingBelief(now.weights, counts.sum(-1), counts[:, 1], coming.weights, at, history)

    def _states(self, lessons: NDArray[np.int_]) -> list[mrl.Mrl]:
        known, states = self._path
        both = min(len(known), len(lessons))
        shared = next(iter(np.flatnonzero(known[:both] != lessons[:both])), both)
        if shared < len(lessons):
            states = states[: shared + 1]
            for lesson in lessons[shared:]:
                states.append(mrl.update(states[-1], lesson // 2, lesson % 2, self._settings))
            self._path = (lessons, states)
        return states
