"""A teaching session's outcomes. What was not completed is unknown, never zero."""

from statistics import fmean

from msgspec import Struct

from console.tasks.teaching.state import Teaching
from console.tasks.teaching.task import TeachingTask


class Summary(Struct, frozen=True):
    before: int | None  # blocks missed at the first try, in the first guided round
    after: float | None  # the same, as a mean over the completed tests
    stated: str | None


def summarise(task: TeachingTask, teaching: Teaching) -> Summary:
    phases, tallies, sizes = task.protocol.phases, teaching.ledger.tallies, task.folding.sizes
    guided = next((number for number, phase in enumerate(phases) if phase.kind == "guided"), None)
    before = (
        tallies[guided].missed_in_first_round
        if guided is not None and tallies[guided].placed >= sizes[guided]
        else None
    )
    tests = [
        tallies[number].missed / phase.rounds
        for number, phase in enumerate(phases)
        if phase.kind == "test" and task.folding.complete(teaching, number)
    ]
    stated = (
        teaching.answers.get(question.id) for question in task.protocol.questions if question.kind == "preference"
    )
    return Summary(before, fmean(tests) if tests else None, next(filter(None, stated), None))
