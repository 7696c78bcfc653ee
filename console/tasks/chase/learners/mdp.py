"""A chase protocol as a Markov decision process, in arrays."""

import numpy as np

from console.basics.draws import Floats
from console.tasks.chase.protocol import ChaseProtocol


class Mdp:
    def __init__(self, protocol: ChaseProtocol) -> None:
        states = protocol.states()
        self.actions = {action.id: index for index, action in enumerate(protocol.actions)}
        self.responses = {response.id: index for index, response in enumerate(protocol.responses)}
        self.states = {name: index for index, name in enumerate(states)}
        self.names = list(states)
        self.shape = (len(self.states), len(self.actions), len(self.responses))
        self.rewards: Floats = np.array([protocol.rewards[name] for name in states])
        self.prior = self._prior(protocol)

    def arrival(self, action: str, response: str) -> int:
        return self.responses[response] * len(self.actions) + self.actions[action]

    def _prior(self, protocol: ChaseProtocol) -> Floats:
        """Equation 5, the child carries on as they are, under the protocol's own entries in order."""
        child = np.arange(len(self.states)) // len(self.actions)
        prior = np.repeat(np.eye(len(self.responses))[child][:, None, :], len(self.actions), axis=1)
        for entry in protocol.prior:
            rows = (
                child == self.responses[entry.source] if entry.source in self.responses else self.states[entry.source]
            )
            columns = self.actions[entry.action] if entry.action else slice(None)
            chances = np.array([entry.chances.get(response, 0.0) for response in self.responses])
            prior[rows, columns] = chances / chances.sum()
        return prior
