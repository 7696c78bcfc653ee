"""Kinds of simulated child."""

from functools import partial

import numpy as np

from console.basics.draws import Floats
from console.simulation.populations import Luck, Population, Stages, favourite, free
from console.tasks.chase.protocol import ChaseProtocol

# Equation 6: the chance of progress, by the child's state and the robot's action.
PAPER_CHILD = {"N": {"f": 0.4, "s": 0.1, "b": 0.2}, "G": {"f": 0.9, "s": 0.6, "b": 0.8}}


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


def _paper(protocol: ChaseProtocol, luck: Luck) -> Stages:
    progress = np.array([[PAPER_CHILD[r.id][a.id] for a in protocol.actions] for _, r in protocol.states().values()])
    child = np.stack([progress if response.id == "G" else 1 - progress for response in protocol.responses], -1)
    return {0: np.broadcast_to(child, (len(luck.runs), *luck.shape))}


def _varied(luck: Luck, lift: float = 0.0) -> Stages:
    return {0: _from_logits(luck, _varied_logits(luck) + lift * luck.successes)}


def _restless(luck: Luck) -> Stages:
    return {0: _from_logits(luck, _varied_logits(luck) - 2 * _carrying_on(luck))}


def _bored(luck: Luck) -> Stages:
    novelty = (0.5 - 1.5 * np.eye(luck.actions))[..., None] * luck.successes
    return {0: _from_logits(luck, _varied_logits(luck) + novelty)}


def _sequential(luck: Luck) -> Stages:
    return {0: _from_logits(luck, luck.effect("pair", 1.5, 1, luck.actions, luck.actions) + _carrying_on(luck) / 2)}


def _moody(luck: Luck) -> Stages:
    return {0: _from_logits(luck, luck.effect("mood", 1.5, luck.responses, 1, luck.actions))}


def _decided(luck: Luck) -> Stages:
    usual = (luck.uniform("usual", *luck.shape[:2], 1) * luck.responses).astype(int) == np.arange(luck.responses)
    return {0: 0.2 / luck.responses + 0.8 * usual}


def _tiring(luck: Luck) -> Stages:
    logits = _varied_logits(luck)
    return {10 * n: _from_logits(luck, logits - 0.25 * n * luck.successes) for n in range(11)}


def _changing(luck: Luck) -> Stages:
    return _varied(luck) | {25: _varied(luck.afresh("later "))[0]}


def populations(protocol: ChaseProtocol) -> dict[str, Population]:
    kinds = {
        "paper": Population("the paper’s true child", partial(_paper, protocol)),
        "varied": Population("children who differ, and tend to carry on as they are", _varied),
        "free": Population("every state and action unrelated to the rest", free),
        "withdrawn": Population("varied, but seldom making progress", partial(_varied, lift=-2)),
        "eager": Population("varied, and usually making progress", partial(_varied, lift=1.5)),
        "restless": Population("varied, but tending to switch", _restless),
        "bored": Population("varied, and put off by a repeated action", _bored),
        "sequential": Population("moved by particular pairs of actions", _sequential),
        "moody": Population("different likes in each of the child’s states", _moody),
        "decided": Population("a usual response to each state and action", _decided),
        "favourite": Population(
            "moved by one action, whatever the state", partial(favourite, after=0.8, otherwise=0.2)
        ),
        "tiring": Population("varied, and less likely to progress over 100 steps", _tiring),
        "changing": Population("varied, and another child after 25 steps", _changing),
    }
    actions, responses = protocol.action_names().keys(), protocol.response_names().keys()
    if responses != PAPER_CHILD.keys() or not actions <= PAPER_CHILD["N"].keys():
        del kinds["paper"]  # it needs the paper's actions and responses
    return kinds
