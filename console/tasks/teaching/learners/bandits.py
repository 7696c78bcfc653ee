"""The teaching learners, behind one interface. Arrays are indexed [..., reinforcer]."""

from abc import ABC, abstractmethod
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from console.basics.draws import Floats
from console.learning import plugins
from console.learning.choosing import best
from console.tasks.teaching.learners import bayes, mrl
from console.tasks.teaching.learners.bayes import TeachingUncertainty
from console.tasks.teaching.protocol import TeachingLearning

M = TypeVar("M")


class Appraisal(NamedTuple):
    weights: Floats
    scores: Floats | None = None  # if given, the highest is taken. Otherwise the draw is by weight

    def chances(self) -> Floats:
        """Of each reinforcer being given next."""
        if self.scores is None:
            return self.weights
        top = best(self.scores)
        chances: Floats = top / top.sum(-1, keepdims=True)
        return chances


class Bandit(ABC, Generic[M]):
    """M is its memory, which is never changed in place."""

    title: str
    note: str

    def __init__(self, reinforcers: int, settings: TeachingLearning) -> None:
        self.reinforcers, self.settings = reinforcers, settings

    @abstractmethod
    def start(self, batch: tuple[int, ...]) -> M: ...

    @abstractmethod
    def update(self, memory: M, reinforcer: ArrayLike, success: ArrayLike) -> M: ...

    @abstractmethod
    def appraise(self, memory: M) -> Appraisal: ...

    def uncertainty(self, memory: M) -> TeachingUncertainty | None:
        """For one participant."""
        return None


class MrlBandit(Bandit[mrl.Mrl]):
    title = "Mutual reinforcement learning"
    note = "The paper’s learner. Its weights move slowly, so every reinforcer keeps being given."

    def start(self, batch: tuple[int, ...]) -> mrl.Mrl:
        return mrl.start((*batch, self.reinforcers))

    def update(self, memory: mrl.Mrl, reinforcer: ArrayLike, success: ArrayLike) -> mrl.Mrl:
        return mrl.update(memory, reinforcer, success, self.settings)

    def appraise(self, memory: mrl.Mrl) -> Appraisal:
        return Appraisal(memory.weights)


class BayesBandit(Bandit[Floats]):
    title = "Bayesian"
    note = "Gives a simulated participant’s favourite about twice as often as the paper’s, and shows how sure it is."

    def start(self, batch: tuple[int, ...]) -> Floats:
        return np.zeros((*batch, self.reinforcers, 2))

    def update(self, memory: Floats, reinforcer: ArrayLike, success: ArrayLike) -> Floats:
        counts = memory.copy()
        participants = np.indices(memory.shape[:-2], sparse=True)
        counts[(*participants, np.asarray(reinforcer), np.asarray(success, int))] += 1
        return counts

    def appraise(self, memory: Floats) -> Appraisal:
        return Appraisal(*bayes.appraise(memory, self.settings))

    def uncertainty(self, memory: Floats) -> TeachingUncertainty:
        return bayes.uncertainty(memory, self.settings)


class PluginBandit(Bandit[NDArray[np.int16]]):
    """Its memory is indexed [..., lesson, (reinforcer, success)]. The plug-in sees one participant at a time."""

    def start(self, batch: tuple[int, ...]) -> NDArray[np.int16]:
        return np.zeros((*batch, 0, 2), np.int16)

    def update(self, memory: NDArray[np.int16], reinforcer: ArrayLike, success: ArrayLike) -> NDArray[np.int16]:
        lesson = np.stack([np.asarray(reinforcer, np.int16), np.asarray(success, np.int16)], -1)
        return np.concatenate([memory, lesson[..., None, :]], -2)

    def appraise(self, memory: NDArray[np.int16]) -> Appraisal:
        plugin, batch = plugins.Plugin("teaching", self.settings.name), memory.shape[:-2]
        wanted = dict.fromkeys(("weights", "scores"), (self.reinforcers,))
        answers = [
            plugin.ask(wanted, [(given, bool(worked)) for given, worked in memory[run].tolist()], self.reinforcers)
            for run in np.ndindex(batch)
        ]
        answer = plugin.stack(answers, batch)
        totals = answer["weights"].sum(-1, keepdims=True)
        if answer["weights"].min() < 0 or totals.min() == 0:
            raise plugin.error("gave weights that are negative, or all zero")
        return Appraisal(answer["weights"] / totals, answer.get("scores"))


BANDITS: dict[str, type[Bandit[Any]]] = {"mrl": MrlBandit, "bayes": BayesBandit}
TITLES = plugins.Catalogue("teaching", {name: bandit.title for name, bandit in BANDITS.items()}, plugins.title)
NOTES = plugins.Catalogue("teaching", {name: bandit.note for name, bandit in BANDITS.items()}, plugins.note)


def make_bandit(reinforcers: int, settings: TeachingLearning) -> Bandit[Any]:
    return BANDITS.get(settings.name, PluginBandit)(reinforcers, settings)
