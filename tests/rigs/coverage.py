"""How often the bayes learners' intervals hold the truth, on simulated participants."""

import numpy as np

from console.simulation.batch import counts_in, play
from console.simulation.job import prepare
from console.tasks.chase.learners import learner as chase
from console.tasks.chase.learners.mdp import Mdp
from console.tasks.teaching.learners import bayes as bayes_teaching


def holds(interval, truth):
    return ((interval.low <= truth) & (truth <= interval.high)).mean()


def coverage(task, population, steps, runs, seed):
    """Shares of intervals that hold; then the stated chance of the likeliest best action, and how often it is best."""
    job = prepare(task, "bayes", steps, runs, population, seed)
    settings, truths = job.protocol.learner, job.truth()[0]
    worths = job.simulator.player(seed, 1).worth(truths)
    found = []
    for counts, truth, worth in zip(counts_in(job, play(job)), truths, worths, strict=True):
        if task == "chase":
            sure = chase.learn(counts, Mdp(job.protocol), settings, seed).uncertainty
            shares = {"P": holds(sure.chances, truth), "Q": holds(sure.q, worth)}
        else:
            sure = bayes_teaching.uncertainty(counts[0], settings)
            shares = {"weights": holds(sure.weights, worth / worth.sum())}
        right = sure.best.argmax(-1) == worth.argmax(-1)
        found.append(shares | {"stated": sure.best.max(-1).mean(), "right": right.mean()})
    return {name: float(np.mean([each[name] for each in found])) for name in found[0]}
