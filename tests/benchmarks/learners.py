"""The learners' speed beside pymdptoolbox, their regret, and their intervals' coverage."""

import itertools

import mdptoolbox.mdp
import numpy as np

from console.protocols.loading import adjust, load_protocol
from console.protocols.tasks import make_task
from console.simulation.batch import play
from console.simulation.job import prepare
from console.simulation.simulator import simulator_for
from console.simulation.workers import simulate
from tests.benchmarks.measure import median, report, seconds
from tests.rigs.coverage import coverage
from tests.rigs.sessions import big_chase

SEED = 2027  # no constant was tuned on it
RATES = (0.0, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)


def populations_of(task):
    return simulator_for(load_protocol(task)).populations()


def toolbox_ms(chances, rewards, gamma):
    """Only its solve is timed, not the making of its matrices."""
    states, actions, _ = chances.shape
    moves = np.zeros((actions, states, states))
    for action in range(actions):
        moves[action, :, action::actions] = chances[:, action]
    earned = (moves @ rewards).T
    return 1000 * seconds(lambda: mdptoolbox.mdp.PolicyIteration(moves, earned, gamma).run())


def live_steps(protocol, learner, steps=200):
    """Milliseconds for each step of one simulated session, ours and the toolbox's on the same model."""
    job = prepare(protocol, learner, steps, 1, "varied", SEED)
    task, record = make_task(job.protocol, SEED), play(job)
    actions, responses = list(task.mdp.actions), list(task.mdp.responses)
    evidence, belief, ours, theirs = task.gather([]), None, [], []

    def update(state, action, response):
        nonlocal evidence, belief
        evidence = task.steps.with_lesson(evidence, state, actions[action], responses[response])
        belief = task.learn(evidence)

    for step in zip(*(column[0].tolist() for column in record[:3]), strict=True):
        ours.append(1000 * seconds(lambda step=step: update(*step)))
        theirs.append(toolbox_ms(belief.chances, task.mdp.rewards, job.protocol.learner.gamma))
    return ours, theirs


def speed(_desktop, folder):
    big = str(big_chase(folder, 6, 50))
    for size, protocol in (("6 x 3", "chase"), ("300 x 6", big)):
        ours, theirs = live_steps(protocol, "kneser-ney")
        report(f"kneser-ney update and solve, {size}", median(ours), "ms", median(theirs), "at most 0.5x")
    report("bayes with intervals, 6 x 3", median(live_steps("chase", "bayes")[0]), "ms", target="under 5 ms")
    report("bayes with intervals, 300 x 6", median(live_steps(big, "bayes", 20)[0]), "ms")
    loop = np.mean([live_steps("chase", "kneser-ney")[1] for _ in range(10)]) * 200  # 2,000 of its 200,000 calls
    for learner, target in (("kneser-ney", "; at least 30"), ("bayes", "")):
        job = prepare("chase", learner, 200, 1000, "paper", SEED)
        taken = seconds(lambda job=job: simulate([job]))
        report(
            f"{learner}, 1,000 children x 200 steps, one process",
            taken,
            "s",
            loop,
            f"{loop / taken:.0f} times faster{target}",
        )


def regret_of(learner, population, runs, c=0.5):
    protocol = adjust(load_protocol("chase"), {"learner.exploration": c})
    (record,) = simulate([prepare(protocol, learner, 200, runs, population, SEED)])
    return record.regret.cumsum(1)[:, [49, 199]]


def regret(_desktop, _folder):
    print("children: at 50 | at 200 steps, as kneser-ney, bayes, ratio ± its standard error (kneser-ney's best, c)")
    for population in populations_of("chase"):
        main = population in ("paper", "varied", "free")
        runs = 4000 if main else 1000
        papers = {c: regret_of("kneser-ney", population, runs, c) for c in (RATES if main else [0.5])}
        ours, cells = regret_of("bayes", population, runs), []
        for at in range(2):
            bayes, usual = ours[:, at], papers[0.5][:, at]
            ratio = bayes.mean() / usual.mean()
            error = (bayes - ratio * usual).std() / usual.mean() / np.sqrt(runs)
            least, c = min((values[:, at].mean(), c) for c, values in papers.items())
            best = f" ({least:.1f}, {c})" if main else ""
            cells.append(f"{usual.mean():5.1f} {bayes.mean():5.1f} {ratio:.3f} ± {error:.3f}{best}")
        print(f"{population:<12}{' | '.join(cells)}", flush=True)
    for population, learner in itertools.product(populations_of("teaching"), ("mrl", "bayes")):
        (record,) = simulate([prepare("teaching", learner, 12, 20_000, population, SEED)])
        named, given = record.guess_right[:, -1].mean(), record.took_best.mean()
        print(f"teaching, {population}, {learner}: names the favourite {named:.3f}, gives it {given:.3f}")


def intervals(_desktop, _folder):
    for task, populations, lengths in (
        ("chase", ("paper", "varied", "free", "bored", "decided"), (50, 200)),
        ("teaching", populations_of("teaching"), (12, 50)),
    ):
        for population, steps in itertools.product(populations, lengths):
            found = coverage(task, population, steps, 500, SEED)
            print(f"{task}, {population}, {steps} steps:", *(f"{k} {v:.2f}" for k, v in found.items()), flush=True)
