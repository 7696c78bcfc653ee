"""A methods paragraph made from what the logs say was done. Where sessions differed, it says how many had each."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from console.narration import counted
from console.results.document import Measured
from console.study.records import Records
from console.tasks import TASKS


def methods_paragraph(sessions: list[Measured], records: Records) -> str:
    def said(setting: Callable[[Any], object]) -> str:
        values = Counter(str(setting(session.header)) for session in sessions)
        if len(values) == 1:
            return next(iter(values))
        return " or ".join(f"{value} ({counted(count, 'session')})" for value, count in values.most_common())

    people = counted(
        len({session.visit.participant for session in sessions}), f"{'simulated ' * records.example}participant"
    )
    carried = sum(bool(session.header.earlier) for session in sessions)
    task = sessions[0].header.protocol.task
    sentences = [
        f"{people} took part in {counted(len(sessions), 'session')}, run with hridesk {said(lambda h: h.program)}",
        f"The robot’s driver was {said(lambda h: h.robot.partition(':')[0])}",
        f"Control began in {said(lambda h: h.mode)} mode",
        *(_chase(said) if task == "chase" else _teaching(said, records)),
        f"The learner was {said(_learner)}",
        f"In {counted(carried, 'session')} the model started from the participant’s earlier visits" if carried else "",
    ]
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def _learner(header: Any) -> str:
    name, settings = header.protocol.learner.name, header.protocol.learner.in_use()
    title = TASKS[header.protocol.task].learners.get(name, name)
    return f"{title} ({', '.join(f'{setting} {value}' for setting, value in settings.items())})"


def _chase(said: Callable[[Callable[[Any], object]], str]) -> list[str]:
    actions = said(lambda h: ", ".join(f"{a.name} ({a.mm_s} mm/s)" for a in h.protocol.actions))
    responses = said(lambda h: "; ".join(f"{r.name} ({r.definition or r.id})" for r in h.protocol.responses))
    rewards = said(lambda h: ", ".join(f"{state} {reward:g}" for state, reward in h.protocol.rewards.items()))
    return [
        f"Steps lasted {said(lambda h: f'{h.protocol.step_s:g}')} s, in {said(lambda h: h.protocol.pace)} pace, "
        f"on a track of {said(lambda h: f'{h.protocol.track.length_m:g}')} m",
        f"The robot’s actions were {actions}",
        f"An operator coded the child live as: {responses}",
        "Time in which the child was unseen was left out of all shares",
        f"Rewards were {rewards}",
    ]


def _teaching(said: Callable[[Callable[[Any], object]], str], records: Records) -> list[str]:
    phases = said(
        lambda h: ", ".join(p.name + (f" ({p.rounds} rounds)" if p.rounds > 1 else "") for p in h.protocol.phases)
    )
    blocks = said(lambda h: len(h.protocol.places(h.protocol.phases[0])))
    return [
        f"The pattern had {blocks} blocks, and the phases were {phases}",
        f"The reinforcers were {said(lambda h: ', '.join(r.name for r in h.protocol.reinforcers))}",
        "Arms were allocated in seeded, shuffled blocks of three"
        if records.allocations
        else "Arms were set by the operator",
        f"The console {said(lambda h: 'hid' if h.blind else 'showed')} the arm",
    ]
