"""Whether a log's events speak of things that its protocol has. One that does not is damage, whatever its checksum."""

from collections.abc import Callable
from typing import Any

from console import events as ev
from console.header import Header
from console.protocols.chase import UNSEEN, ChaseProtocol
from console.protocols.teaching import CORRECT, MISTAKE

Checks = dict[type[ev.Event], Callable[[Any], bool]]
Kinds = tuple[type[ev.Event], ...]
_OF_A_CHASE: Kinds = (ev.StepStarted, ev.StepEnded, ev.TrialStarted, ev.TrialEnded, ev.MarkedTooClose, ev.Repositioning)
_OF_TEACHING: Kinds = (ev.PhaseEntered, ev.Demonstrated, ev.Picked, ev.Reinforced, ev.Answered)


def _words(header: Header) -> tuple[set[str], set[str], set[str]]:
    """The states, actions and responses."""
    if isinstance(protocol := header.protocol, ChaseProtocol):
        return set(protocol.states()), {a.id for a in protocol.actions}, {r.id for r in protocol.responses}
    return {""}, {reinforcer.id for reinforcer in protocol.reinforcers}, {CORRECT, MISTAKE}


def check_earlier(header: Header) -> None:
    states, actions, responses = _words(header)
    for visit in header.earlier:
        for lesson in set(visit.lessons):
            if not (lesson.state in states and lesson.action in actions and lesson.response in responses):
                raise ValueError(f"visit {visit.visit} has a step that the protocol does not know")


def fitting(header: Header) -> Checks:
    protocol, (states, actions, codes) = header.protocol, _words(header)
    observations = {item.id for item in protocol.observations}
    checks: Checks = {
        ev.Coded: lambda e: e.code in codes,
        ev.Observed: lambda e: e.code in observations,
        ev.Corrected: lambda e: e.code is None or e.code in codes or e.code in observations,
        ev.Proposed: lambda e: (
            e.action in actions
            and e.state in states
            and len(e.values) == len(states) * len(actions)
            and set(e.unavailable or ()) < actions
        ),
    }

    def chosen(event: ev.StepStarted | ev.Reinforced) -> bool:
        return event.action in actions and (not event.proposed or event.proposed in actions)

    checks[ev.StepStarted] = checks[ev.Reinforced] = chosen
    foreign = _OF_A_CHASE
    if isinstance(protocol, ChaseProtocol):
        codes.add(UNSEEN)
        foreign = _OF_TEACHING
    else:
        phases = {phase.id for phase in protocol.phases}
        answers = {
            each.id: {None, "", *(map(str, range(1, each.points + 1)) if each.kind == "scale" else actions)}
            for each in protocol.questions
        }
        checks[ev.PhaseEntered] = lambda e: e.phase in phases
        checks[ev.Picked] = lambda e: e.action in actions
        checks[ev.Answered] = lambda e: e.answer in answers.get(e.question, ())
    return checks | dict.fromkeys(foreign, lambda _: False)
