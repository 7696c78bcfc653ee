"""What a task adds to a study's report."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import Any

from console.protocols.tasks import descriptor_of
from console.results.document import Figure, Measured, Table
from console.session.state import Session
from console.study.records import Records
from console.study.visits import Visit

Said = Callable[[Callable[[Any], object]], str]  # words a setting of the headers, with counts where sessions differed


class TaskReport:
    """As it stands it adds nothing, which leaves the methods that every task has and the wizard's table."""

    def measure(self, visit: Visit, task: Any, session: Session[Any]) -> object:
        """What is kept of one session, as Measured.outcome. Leave out what `visit.keeps` does not."""
        return None

    def parts(self, sessions: list[Measured], blind: bool) -> list[str | Table | Figure]:
        """For sessions whose steps mean the same."""
        return []

    def methods(self, said: Said, records: Records) -> list[str]:
        """Sentences for the methods paragraph, without their full stops."""
        return []


def report_of(task: str) -> TaskReport:
    name = descriptor_of(task).report
    report: TaskReport = resolve_name(name)() if name else TaskReport()
    return report
