"""The live learners, playing many participants at once. Every array has a leading axis of participants."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from console.draws import Floats, pick
from console.learners import chase
from console.learners.bandits import make_bandit
from console.learners.chase import Flags
from console.learners.mdp import Mdp
from console.learners.planners import policy_iteration
from console.learners.teaching import preference
from console.protocols import AnyProtocol
from console.protocols.chase import ChaseProtocol
from console.protocols.teaching import CORRECT, MISTAKE, TeachingProtocol

Indexes = NDArray[np.intp]


class Names(NamedTuple):
    states: list[str]
    actions: list[str]
    responses: list[str]


def names_in(protocol: AnyProtocol) -> Names:
    """The ids along each axis of a participant's chances."""
    if isinstance(protocol, ChaseProtocol):
        return Names(list(protocol.states()), [a.id for a in protocol.actions], [r.id for r in protocol.responses])
    return Names([""], [reinforcer.id for reinforcer in protocol.reinforcers], [MISTAKE, CORRECT])


class Player(ABC):
    state: Indexes

    @abstractmethod
    def choose(self, draws: Floats) -> Indexes:
        """The next action, from two draws for each participant."""

    @abstractmethod
    def learn(self, action: Indexes, response: Indexes) -> None:
        """Take in the step, and move to the state that it leads to."""

    @abstractmethod
    def guesses(self) -> Flags:
        """The actions that the learner holds best, indexed [participant, state, action]."""

    @abstractmethod
    def worth(self, truth: Floats) -> Floats:
        """What each action is really worth in each state, given the true chances."""


class ChasePlayer(Player):
    """There is no track, so every action is always available."""

    def __init__(self, protocol: ChaseProtocol, seed: int, runs: int) -> None:
        self._mdp, self._settings, self._seed = Mdp(protocol), protocol.learner, seed
        self._runs = np.arange(runs)
        self._counts = np.zeros((runs, *self._mdp.shape))
        self.state = np.full(runs, self._mdp.states[protocol.start])
        self.belief = chase.learn(self._counts, self._mdp, self._settings, seed)

    def choose(self, draws: Floats) -> Indexes:
        available = np.ones(self._mdp.shape[1], bool)
        return chase.choose(self.belief, (self._runs, self.state), available, self._settings.exploration, draws).action

    def learn(self, action: Indexes, response: Indexes) -> None:
        self._counts[self._runs, self.state, action, response] += 1
        self.state = response * self._mdp.shape[1] + action
        self.belief = chase.learn(self._counts, self._mdp, self._settings, self._seed)

    def guesses(self) -> Flags:
        return chase.best(self.belief.q)

    def worth(self, truth: Floats) -> Floats:
        return policy_iteration(truth, self._mdp.rewards, self._settings.gamma)


class TeachingPlayer(Player):
    """A step is one reinforcer and the placement after it."""

    def __init__(self, protocol: TeachingProtocol, runs: int) -> None:
        self._bandit = make_bandit(len(protocol.reinforcers), protocol.learner)
        self._memory = self._bandit.start((runs,))
        self._successes = np.zeros((runs, len(protocol.reinforcers)))
        self.state = np.zeros(runs, np.intp)
        self.appraisal = self._bandit.appraise(self._memory)

    def choose(self, draws: Floats) -> Indexes:
        return pick(self.appraisal.chances(), draws[:, 0])

    def learn(self, action: Indexes, response: Indexes) -> None:
        self._successes[np.arange(len(action)), action] += response
        self._memory = self._bandit.update(self._memory, action, response)
        self.appraisal = self._bandit.appraise(self._memory)

    def guesses(self) -> Flags:
        return preference(self.appraisal.weights, self._successes)[:, None]

    def worth(self, truth: Floats) -> Floats:
        return truth[..., 1]


def make_player(protocol: AnyProtocol, seed: int, runs: int) -> Player:
    return ChasePlayer(protocol, seed, runs) if isinstance(protocol, ChaseProtocol) else TeachingPlayer(protocol, runs)
