import mdptoolbox.mdp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from console.basics.draws import pick, uniform
from console.results.fit import fit
from console.tasks.chase.learners.estimators import kneser_ney, maximum_likelihood
from console.tasks.chase.learners.learner import epsilon_greedy, exploration_rate
from console.tasks.chase.learners.planners import policy_iteration, q_learning
from tests.rigs import DATA

TABLE_2_STEPS = DATA / "table2-steps.csv"
# The chase paper's Table II, Kneser-Ney half: the chance of progress, in states FN SN BN FG SG BG, for f s b.
TABLE_2 = [
    [0.1563, 0.3333, 0.3833],
    [0.5938, 0.1111, 0.2875],
    [0.2969, 0.3056, 0.2875],
    [0.8594, 0.6389, 0.8500],
    [0.7188, 0.8611, 0.9000],
    [0.8594, 0.4583, 0.8761],
]
REWARDS = np.array([0.0, -1, 0, 1, 2, 3])
PROGRESS = np.repeat([[0.4, 0.1, 0.2], [0.9, 0.6, 0.8]], 3, axis=0)
TRUE_CHILD = np.stack([1 - PROGRESS, PROGRESS], -1)


def toolbox_q(chances, rewards, gamma):
    states, actions, _ = chances.shape
    moves = np.zeros((actions, states, states))
    for action in range(actions):
        moves[action, :, action::actions] = chances[:, action]
    solver = mdptoolbox.mdp.PolicyIteration(moves, (moves @ rewards).T, gamma)
    solver.run()
    return (moves @ (rewards + gamma * np.array(solver.V))).T


def test_the_papers_steps_give_its_table_2_and_the_toolboxs_q():
    belief = fit(TABLE_2_STEPS, "chase", "kneser-ney").belief
    assert belief.chances[..., 1] == pytest.approx(np.array(TABLE_2), abs=1e-4)
    assert belief.q == pytest.approx(toolbox_q(belief.chances, REWARDS, 0.7))


def test_maximum_likelihood_is_the_plain_ratio_and_the_prior_where_unvisited():
    chances = fit(TABLE_2_STEPS, "chase", "ml").belief.chances[..., 1]
    assert (chances[5, 2], chances[0, 1], chances[4, 0]) == (19 / 22, 0, 1)


def test_exact_q_of_the_true_child():
    expected = np.repeat([[3.9259, 2.2426, 3.7370], [5.3981, 4.7148, 6.7037]], 3, axis=0)
    assert policy_iteration(TRUE_CHILD, REWARDS, 0.7) == pytest.approx(expected, abs=1e-4)


def test_sampled_q_learning_comes_near_the_exact_values():
    sampled = q_learning(TRUE_CHILD, REWARDS, 0.7, uniform(300 * 18, 1).reshape(300, 6, 3))
    assert 0 < np.abs(sampled - policy_iteration(TRUE_CHILD, REWARDS, 0.7)).max() < 0.5


@given(st.integers(1, 5), st.integers(2, 5), st.floats(0.05, 0.95), st.integers(0, 1000))
def test_any_size_of_model_is_a_distribution_and_plans_as_the_toolbox_does(actions, responses, gamma, seed):
    random = np.random.default_rng(seed)
    cells = (actions * responses, actions)
    observed, prior = (
        random.poisson(0.7, (3, *cells, responses)).astype(float),
        random.dirichlet([1] * responses, cells),
    )
    rewards = random.normal(size=cells[0])
    for chances in (kneser_ney(observed, prior, 0.75), maximum_likelihood(observed, prior)):
        assert chances.min() >= 0
        assert chances.sum(-1) == pytest.approx(1)
        assert policy_iteration(chances, rewards, gamma)[2] == pytest.approx(toolbox_q(chances[2], rewards, gamma))


@pytest.mark.parametrize("mixing", [1.0, 0.01])  # sweeps alone settle the first, and the second needs solves too
def test_a_model_of_many_states_plans_as_the_toolbox_does(mixing):
    random = np.random.default_rng(1)
    staying = np.eye(40)[np.arange(120) // 3][:, None]
    chances, rewards = (
        mixing * random.dirichlet([1] * 40, (2, 120, 3)) + (1 - mixing) * staying,
        random.normal(size=120),
    )
    assert policy_iteration(chances, rewards, 0.9)[1] == pytest.approx(toolbox_q(chances[1], rewards, 0.9), abs=1e-10)


def test_exploration_is_c_over_visits_and_keeps_to_available_actions():
    assert exploration_rate(np.array([[1.0, 0], [0, 2], [1, 0]]), 0.5) == 0.1
    draws = uniform(20_000, 5).reshape(-1, 2)
    actions, explored = epsilon_greedy(np.array([9.0, 1, 2]), np.array([False, True, True]), np.array(0.2), draws)
    assert explored.mean() == pytest.approx(0.2, abs=0.02)
    assert np.bincount(actions) / len(actions) == pytest.approx([0, 0.1, 0.9], abs=0.02)


def test_ties_are_drawn_evenly():
    actions, _ = epsilon_greedy(np.array([2.0, 1, 2]), np.ones(3, bool), np.array(0), uniform(8000, 5).reshape(-1, 2))
    assert np.bincount(actions) / len(actions) == pytest.approx([0.5, 0, 0.5], abs=0.03)


def test_draws_are_fixed_by_the_log_format():
    assert uniform(1, 1, "action", 1)[0] == 0.5690603648220833
    assert pick(np.array([0.0, 2, 0, 2, 0]), np.array([0, 0.49, 0.5, 0.999])).tolist() == [1, 1, 3, 3]
