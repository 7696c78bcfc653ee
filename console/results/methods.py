"""A methods paragraph made from what the logs say was done. Where sessions differed, it says how many had each."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from console.basics.wording import counted
from console.protocols.tasks import descriptor_of
from console.results.document import Measured
from console.results.task_report import report_of
from console.session.settings import NO_LEARNER
from console.study.records import Records


def methods_paragraph(sessions: list[Measured], records: Records) -> str:
    def said(setting: Callable[[Any], object]) -> str:
        values = Counter(str(setting(session.header)) for session in sessions)
        if len(values) == 1:
            return next(iter(values))
        return " or ".join(f"{value} ({counted(count, 'session')})" for value, count in values.most_common())

    people = counted(len({session.visit.participant for session in sessions}), records.participant_noun)
    carried = sum(bool(session.header.earlier) for session in sessions)
    task, learns = sessions[0].header.protocol.task, sessions[0].header.learner != NO_LEARNER
    sentences = [
        f"{people} took part in {counted(len(sessions), 'session')}, run with hridesk {said(lambda h: h.program)}",
        f"The robot’s driver was {said(lambda h: h.robot.partition(':')[0])}",
        f"Control began in {said(lambda h: h.mode)} mode" if learns else "",
        *report_of(task).methods(said, records),
        f"The learner was {said(_learner)}" if learns else "",
        f"In {counted(carried, 'session')} the model started from the participant’s earlier visits" if carried else "",
    ]
    return " ".join(f"{sentence}." for sentence in sentences if sentence)


def _learner(header: Any) -> str:
    name, settings = header.protocol.learner.name, header.protocol.learner.in_use()
    title = descriptor_of(header.protocol.task).task.learners.get(name, name)
    return f"{title} ({', '.join(f'{setting} {value}' for setting, value in settings.items())})"
