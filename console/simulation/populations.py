"""Simulated participants: the true chance of each response, indexed [participant, state, action, response].

Teaching has one state, and its responses are a mistake and then a correct placement.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from msgspec import Struct

from console.draws import Floats, normal, uniform
from console.protocols import AnyProtocol
from console.protocols.chase import ChaseProtocol

Stages = dict[int, Floats]  # the chances, by the number of steps after which they take hold
Shape = tuple[int, int, int]

# Equation 6: the chance of progress, by the child's state and the robot's action.
PAPER_CHILD = {"N": {"f": 0.4, "s": 0.1, "b": 0.2}, "G": {"f": 0.9, "s": 0.6, "b": 0.8}}
AFTER_FAVOURITE, AFTER_OTHERS = 0.8, 0.4


class Luck:
    """The draws that make some numbered participants. Each has their own, whoever is simulated beside them."""

    def __init__(self, protocol: AnyProtocol, seed: int, runs: range, salt: str = "") -> None:
        self.protocol, self.seed, self.runs, self._salt = protocol, seed, runs, salt
        _, self.actions, self.responses = self.shape = shape_of(protocol)

    def uniform(self, purpose: str, *shape: int) -> Floats:
        return self._draw(uniform, purpose, shape)

    def effect(self, purpose: str, deviation: float, *shape: int) -> Floats:
        """On each response's logit, such that the log odds of any two vary by `deviation`."""
        scaled: Floats = self._draw(normal, purpose, (*shape, self.responses)) * deviation / np.sqrt(2)
        return scaled

    def _draw(self, draw: Callable[..., Floats], purpose: str, shape: tuple[int, ...]) -> Floats:
        count = int(np.prod(shape))
        draws = [draw(count, self.seed, "simulation", self._salt + purpose, run) for run in self.runs]
        return np.reshape(draws, (len(self.runs), *shape))


def shape_of(protocol: AnyProtocol) -> Shape:
    if isinstance(protocol, ChaseProtocol):
        return len(protocol.actions) * len(protocol.responses), len(protocol.actions), len(protocol.responses)
    return 1, len(protocol.reinforcers), 2


def successes(protocol: AnyProtocol) -> Floats:
    """1 for each response that is progress, or a correct placement."""
    if isinstance(protocol, ChaseProtocol):
        return np.array([response.progress for response in protocol.responses], float)
    return np.array([0.0, 1.0])


def _from_logits(luck: Luck, logits: Floats) -> Floats:
    """Logits are indexed [participant, the child's state, the robot's last action, action, response]."""
    full = (len(luck.runs), luck.responses, luck.actions, luck.actions, luck.responses)
    odds = np.broadcast_to(np.exp(logits), full).reshape(-1, *luck.shape)
    chances: Floats = odds / odds.sum(-1, keepdims=True)
    return chances


def _carrying_on(luck: Luck) -> Floats:
    return (0.3 + 1.2 * luck.uniform("carrying on", 1, 1, 1, 1)) * np.eye(luck.responses)[:, None, None]


def _varied_logits(luck: Luck) -> Floats:
    return (
        luck.effect("child", 0.8, 1, 1, 1)
        + _carrying_on(luck)
        + luck.effect("action", 1.0, 1, 1, luck.actions)
        + luck.effect("state and action", 0.4, luck.responses, 1, luck.actions)
        + luck.effect("cell", 0.3, luck.responses, luck.actions, luck.actions)
    )


def _paper(luck: Luck) -> Stages:
    protocol = luck.protocol
    assert isinstance(protocol, ChaseProtocol)
    progress = np.array([[PAPER_CHILD[r.id][a.id] for a in protocol.actions] for _, r in protocol.states().values()])
    child = np.stack([progress if response.id == "G" else 1 - progress for response in protocol.responses], -1)
    return {0: np.broadcast_to(child, (len(luck.runs), *luck.shape))}


def _varied(luck: Luck, lift: float = 0.0) -> Stages:
    return {0: _from_logits(luck, _varied_logits(luck) + lift * successes(luck.protocol))}


def _free(luck: Luck) -> Stages:
    sizes = -np.log1p(-luck.uniform("cell", *luck.shape))
    return {0: 0.1 / luck.responses + 0.9 * sizes / sizes.sum(-1, keepdims=True)}


def _restless(luck: Luck) -> Stages:
    return {0: _from_logits(luck, _varied_logits(luck) - 2 * _carrying_on(luck))}


def _bored(luck: Luck) -> Stages:
    novelty = (0.5 - 1.5 * np.eye(luck.actions))[..., None] * successes(luck.protocol)
    return {0: _from_logits(luck, _varied_logits(luck) + novelty)}


def _sequential(luck: Luck) -> Stages:
    return {0: _from_logits(luck, luck.effect("pair", 1.5, 1, luck.actions, luck.actions) + _carrying_on(luck) / 2)}


def _moody(luck: Luck) -> Stages:
    return {0: _from_logits(luck, luck.effect("mood", 1.5, luck.responses, 1, luck.actions))}


def _decided(luck: Luck) -> Stages:
    usual = (luck.uniform("usual", *luck.shape[:2], 1) * luck.responses).astype(int) == np.arange(luck.responses)
    return {0: 0.2 / luck.responses + 0.8 * usual}


def _favourite(luck: Luck, after: float, otherwise: float) -> Stages:
    favourite = (luck.uniform("favourite", 1, 1, 1) * luck.actions).astype(int) == np.arange(luck.actions)[:, None]
    rate, good = np.where(favourite, after, otherwise), successes(luck.protocol)
    odds = np.where(good, rate / max(good.sum(), 1), (1 - rate) / max((1 - good).sum(), 1))
    return {0: np.broadcast_to(odds / odds.sum(-1, keepdims=True), (len(luck.runs), *luck.shape))}


def _tiring(luck: Luck) -> Stages:
    logits = _varied_logits(luck)
    return {10 * n: _from_logits(luck, logits - 0.25 * n * successes(luck.protocol)) for n in range(11)}


def _changing(luck: Luck) -> Stages:
    return _varied(luck) | {25: _varied(Luck(luck.protocol, luck.seed, luck.runs, "later "))[0]}


class Kind(Struct, frozen=True):
    note: str
    make: Callable[[Luck], Stages]


KINDS = {
    "chase": {
        "paper": Kind("the paper’s true child", _paper),
        "varied": Kind("children who differ, and tend to carry on as they are", _varied),
        "free": Kind("every state and action unrelated to the rest", _free),
        "withdrawn": Kind("varied, but seldom making progress", partial(_varied, lift=-2)),
        "eager": Kind("varied, and usually making progress", partial(_varied, lift=1.5)),
        "restless": Kind("varied, but tending to switch", _restless),
        "bored": Kind("varied, and put off by a repeated action", _bored),
        "sequential": Kind("moved by particular pairs of actions", _sequential),
        "moody": Kind("different likes in each of the child’s states", _moody),
        "decided": Kind("a usual response to each state and action", _decided),
        "favourite": Kind("moved by one action, whatever the state", partial(_favourite, after=0.8, otherwise=0.2)),
        "tiring": Kind("varied, and less likely to progress over 100 steps", _tiring),
        "changing": Kind("varied, and another child after 25 steps", _changing),
    },
    "teaching": {
        "favourite": Kind(
            f"correct {AFTER_FAVOURITE} after one reinforcer, {AFTER_OTHERS} after the rest",
            partial(_favourite, after=AFTER_FAVOURITE, otherwise=AFTER_OTHERS),
        ),
        "slight": Kind(
            "correct 0.65 after one reinforcer, 0.45 after the rest", partial(_favourite, after=0.65, otherwise=0.45)
        ),
        "free": Kind("every reinforcer unrelated to the rest", _free),
    },
}


def kinds_for(protocol: AnyProtocol) -> dict[str, Kind]:
    """The default first. The paper's child needs the paper's actions and responses."""
    kinds = dict(KINDS[protocol.task])
    if isinstance(protocol, ChaseProtocol):
        actions, responses = ({item.id for item in items} for items in (protocol.actions, protocol.responses))
        if responses != PAPER_CHILD.keys() or not actions <= PAPER_CHILD["N"].keys():
            del kinds["paper"]
    return kinds
