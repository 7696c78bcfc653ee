import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import asdict
from scipy.stats import beta, multivariate_normal

from console.basics.draws import normal
from console.learning.uncertainty import dirichlet, interval
from console.protocols.loading import adjust, load_protocol
from console.protocols.tasks import make_task
from console.session.header import Lesson
from console.simulation.batch import play
from console.simulation.job import prepare
from console.tasks.chase.learners import pooling
from tests.rigs.coverage import coverage
from tests.rigs.sessions import Operator, big_chase


def bayes(protocol):
    return make_task(adjust(load_protocol(str(protocol)), {"learner.name": "bayes"}), 1)


@given(st.integers(1, 3), st.integers(2, 3), st.integers(0, 1000))
def test_the_pooled_posterior_is_the_gaussian_process_written_out_step_by_step(actions, responses, seed):
    random, shape = np.random.default_rng(seed), (actions * responses, actions, responses)
    prior, counts = random.dirichlet([1] * responses, shape[:2]), np.zeros(shape)
    state, action, response = (random.integers(0, size, 12) for size in shape)
    np.add.at(counts, (state, action, response), 1)
    known = pooling.posterior(counts, prior)
    s, a = np.divmod(np.arange(shape[0] * actions), actions)
    same_state, same_action, repeat = np.equal.outer(s // actions, s // actions), np.equal.outer(a, a), s % actions == a
    seen, evidence = state * actions + action, []
    for number, each in enumerate(pooling.ACCOUNTS):
        kernel = each.overall + each.state * same_state + each.action * same_action + each.cell * np.eye(len(s))
        kernel += each.pair * same_state * same_action + each.repeat * np.outer(repeat, repeat)
        centre = (1 - each.trust) / responses + each.trust * prior.reshape(-1, responses)
        surplus, noisy = np.eye(responses)[response] - centre[seen], kernel[np.ix_(seen, seen)] + np.eye(12)
        gain = kernel[:, seen] @ np.linalg.inv(noisy)
        variance = np.diag(kernel - gain @ kernel[seen])[:, None]
        expected = np.maximum(((centre + gain @ surplus) / variance).reshape(shape), counts + pooling.FLOOR / responses)
        assert known.concentration[number] == pytest.approx(expected)
        free = surplus @ np.linalg.svd(np.ones((1, responses)))[2][1:].T  # responses sum to 1, so one is not free
        evidence.append(each.odds * multivariate_normal(cov=noisy / responses).pdf(free.T).prod())
    assert known.weights == pytest.approx(np.array(evidence) / sum(evidence))


def test_evidence_reaches_related_cells_and_narrows_the_intervals():
    task = bayes("chase")
    before, after = (task.learn(task.gather([Lesson("FN", "b", "G")] * count)) for count in (0, 12))
    gain = (after.chances - before.chances)[..., 1]
    assert gain[0, 2] > gain[1, 2] > gain[4, 0] + 0.05
    width_before, width_after = (b.uncertainty.chances.high - b.uncertainty.chances.low for b in (before, after))
    assert width_after[0, 2, 1] < 0.6 * width_before[0, 2, 1]
    assert after.uncertainty.best[0, 2] > 0.85
    assert task.model(after)["q_interval"]["FN"]["b"] == [after.uncertainty.q.low[0, 2], after.uncertainty.q.high[0, 2]]


@pytest.mark.parametrize(("actions", "responses"), [(1, 2), (5, 4), (2, 55)])
def test_any_size_of_protocol(tmp_path, actions, responses):
    task = bayes(big_chase(tmp_path, actions, responses))
    belief = task.learn(task.gather([Lesson("A0r0", "a0", "r1")] * 3000))
    assert belief.chances.min() > 0
    assert belief.chances.sum(-1) == pytest.approx(1)
    assert belief.chances[0, 0, 1] > 0.98
    assert (belief.scores >= belief.q).all()
    assert belief.uncertainty.best.sum(-1) == pytest.approx(1)


@pytest.mark.parametrize("population", ["paper", "varied", "free"])
def test_bayes_loses_far_less_than_kneser_ney(population):
    job = prepare("chase", "bayes", 50, 400, population, 11)
    assert play(job).regret.sum() < 0.6 * play(job.with_learner("kneser-ney")).regret.sum()


@pytest.mark.parametrize(("learner", "named", "share"), [("mrl", 0.46, 0.25), ("bayes", 0.75, 0.56)])
def test_naming_and_giving_the_favourite(learner, named, share):
    record = play(prepare("teaching", learner, 12, 5000, seed=11))
    assert (record.guess_right[:, -1].mean(), record.took_best.mean()) == pytest.approx((named, share), abs=0.025)


@pytest.mark.parametrize(("task", "population", "steps"), [("chase", "varied", 50), ("teaching", "free", 12)])
def test_intervals_cover_at_least_about_as_stated(task, population, steps):
    found = coverage(task, population, steps, 150, 11)
    assert found.pop("stated") == pytest.approx(found.pop("right"), abs=0.1)
    assert all(0.86 < share < 0.98 for share in found.values())


@pytest.mark.parametrize("counts", [(0.8, 2.5), (3, 2), (40, 1.2)])
def test_sampled_intervals_are_the_beta_distributions(counts):
    found = interval(dirichlet(np.array(counts, float), normal(40_000, 1).reshape(-1, 2)))
    assert (found.low[0], found.high[0]) == pytest.approx(beta(*counts).interval(0.9), abs=0.012)


@pytest.mark.parametrize("learner", ["chase kneser-ney", "chase ml", "chase bayes", "teaching mrl", "teaching bayes"])
def test_a_constant_that_is_not_in_use_changes_nothing(learner):
    job = prepare(*learner.split(), 12, 20, seed=1)
    settings = job.protocol.learner
    idle = set(settings.__struct_fields__) - {"name", *settings.in_use()}
    others = {f"learner.{name}": type(value)(value * 1.2) for name, value in asdict(settings).items() if name in idle}
    assert others
    assert np.array_equal(play(job).action, play(prepare(adjust(job.protocol, others), None, 12, 20, seed=1)).action)


def test_a_chase_explores_by_optimism_and_a_fresh_task_recomputes_it():
    operator = Operator(learner__name="bayes", track__length_m=99).play("Ctrl+Enter", *["N", 9.0, "G", 3.0] * 6)
    assert {(event.basis, event.epsilon) for event in operator.of("proposal")} == {("best", 0), ("optimistic", 0)}
    task = bayes("chase")
    fresh = task.learn(task.evidence(operator.session))
    assert task.model(fresh) == task.model(operator.belief)


def test_teaching_stays_with_what_works_and_leaves_what_fails():
    operator = Operator("teaching", learner__name="bayes").play("Ctrl+Enter", 1.0, "Ctrl+Right", 2.0)
    operator.play("M", 2.0, "M", 2.0, "C", 2.0, "M", 2.0, "C")
    failed, worked, again = (event.action for event in operator.of("reinforcer"))
    assert failed != worked == again == operator.task.model(operator.belief)["preferred"]
    chances = operator.task.model(operator.belief)["chance_best"]
    assert (min(chances, key=chances.get), max(chances, key=chances.get)) == (failed, worked)
    assert len(set(chances.values())) == 3  # the two untried ones are alike
