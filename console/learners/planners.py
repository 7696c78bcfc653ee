"""Q-values from transition probabilities.

`chances` is indexed [..., state, action, response] and `rewards` by state. With A actions, taking action a and
seeing response r arrives in state r × A + a, and earns that state's reward.
"""

import numpy as np

from console.draws import Floats, pick


def _backup(chances: Floats, arriving: Floats) -> Floats:
    """The expected worth of each state and action, given the worth of arriving in each state."""
    actions, responses = chances.shape[-2:]
    expected: Floats = np.einsum(
        "...sar,...ra->...sa", chances, arriving.reshape(*arriving.shape[:-1], responses, actions)
    )
    return expected


def policy_iteration(chances: Floats, rewards: Floats, gamma: float) -> Floats:
    """The exact Q-values, which are what Q-learning converges to."""
    states, actions = chances.shape[-3:-1]
    q = _backup(chances, rewards)
    policy = q.argmax(-1)
    while True:
        chosen = policy[..., None] == np.arange(actions)
        moves = (chances * chosen[..., None]).swapaxes(-1, -2).reshape(*policy.shape, states)
        values = np.linalg.solve(np.eye(states) - gamma * moves, (moves @ rewards)[..., None])[..., 0]
        q = _backup(chances, rewards + gamma * values)
        # Only a real gain changes the policy, so rounding cannot make tied actions swap for ever.
        gains = q.max(-1) > values + 1e-10 * (1 + np.abs(values).max(-1, keepdims=True))
        if not gains.any():
            return q
        policy = np.where(gains, q.argmax(-1), policy)


def q_learning(chances: Floats, rewards: Floats, gamma: float, draws: Floats) -> Floats:
    """Q-learning on the model, as the paper did. Each row of `draws` samples every state and action once."""
    actions = chances.shape[-2]
    q = np.zeros(chances.shape[:-1])
    for sweep, draw in enumerate(draws):
        arrivals = pick(chances, draw) * actions + np.arange(actions)
        worth = (rewards + gamma * q.max(-1))[..., None, :]
        q += (np.take_along_axis(worth, arrivals, -1) - q) / (1 + (1 - gamma) * sweep)
    return q
