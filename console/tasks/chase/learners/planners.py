"""Q-values from transition probabilities.

`chances` is indexed [..., state, action, response] and `rewards` by state. With A actions, taking action a and
seeing response r arrives in state r × A + a, and earns that state's reward.
"""

import numpy as np
from numpy.typing import NDArray

from console.basics.draws import Floats, pick

MANY_STATES = 100
MOST_SWEEPS = 30


def backup(chances: Floats, arriving: Floats) -> Floats:
    """The expected worth of each state and action, given the worth of arriving in each state."""
    actions, responses = chances.shape[-2:]
    expected: Floats = np.einsum(
        "...sar,...ra->...sa", chances, arriving.reshape(*arriving.shape[:-1], responses, actions)
    )
    return expected


def _evaluate(chances: Floats, rewards: Floats, gamma: float, policy: NDArray[np.intp]) -> Floats:
    """What each state is worth under a policy."""
    states, actions, responses = chances.shape[-3:]
    rows, chosen = np.arange(policy.size), policy.ravel()
    moves = np.zeros((policy.size, responses, actions))
    moves[rows, :, chosen] = chances.reshape(-1, actions, responses)[rows, chosen]
    moves = moves.reshape(*policy.shape, states)
    earned = moves @ rewards
    moves *= -gamma
    moves.reshape(-1, states * states)[:, :: states + 1] += 1
    return np.asarray(np.linalg.solve(moves, earned[..., None])[..., 0], float)


def _sweep(chances: Floats, rewards: Floats, gamma: float) -> tuple[Floats, bool]:
    """Value iteration, and whether it reached the exact values. With many states, all of it costs less than a solve.

    Once a sweep raises every state by the same amount, so will the rest, in a geometric series (MacQueen's bounds).
    """
    states, actions, responses = chances.shape[-3:]
    by_action, values = chances.swapaxes(-2, -3), np.zeros((*chances.shape[:-3], states))
    enough = 1e-13 * (1 - gamma) * np.abs(rewards).max()
    for _ in range(MOST_SWEEPS):
        arriving = (rewards + gamma * values).reshape(*values.shape[:-1], responses, actions)
        rise = (by_action @ arriving.swapaxes(-1, -2)[..., None])[..., 0].max(-2) - values
        values += rise
        if settled := bool(np.abs(rise - rise[..., :1]).max() <= enough):
            break
    return backup(chances, rewards + gamma * (values + gamma / (1 - gamma) * rise[..., :1])), settled


def policy_iteration(chances: Floats, rewards: Floats, gamma: float) -> Floats:
    """The exact Q-values, which are what Q-learning converges to."""
    q, settled = _sweep(chances, rewards, gamma) if len(rewards) > MANY_STATES else (backup(chances, rewards), False)
    if settled:
        return q
    policy = q.argmax(-1)
    while True:
        values = _evaluate(chances, rewards, gamma, policy)
        q = backup(chances, rewards + gamma * values)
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
