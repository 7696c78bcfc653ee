"""Matches a robot's replies to the batches of commands that its owner is waiting on."""

from dataclasses import dataclass, field

from hardware.commands import Command, Do, Say
from hardware.drivers.driver import Reply
from hardware.reports import Acknowledged, Finished, Refused, Report


@dataclass
class _Batch:
    unanswered: set[int] = field(default_factory=set)
    playing: set[int] = field(default_factory=set)


class Tickets:
    def __init__(self) -> None:
        self._open: dict[int, _Batch] = {}

    def add(self, ticket: int, number: int, command: Command) -> None:
        batch = self._open.setdefault(ticket, _Batch())
        batch.unanswered.add(number)
        if isinstance(command, Say | Do):
            batch.playing.add(number)

    def cut_short(self) -> None:
        """A STOP went out: whatever was playing did not finish, even if the robot now calls it done."""
        for batch in self._open.values():
            batch.playing.clear()
        self._prune()

    def settle(self, reply: Reply) -> Report | None:
        """The report that this reply completes, if any."""
        report: Report | None = None
        for ticket, batch in self._open.items():
            # Speech or a gesture can still fail after it was accepted.
            failed_late = reply.kind == "refused" and reply.number in batch.playing
            awaited = batch.playing if reply.kind == "done" or failed_late else batch.unanswered
            if reply.number not in awaited:
                continue
            awaited.remove(reply.number)
            if reply.kind == "refused":
                self._open[ticket] = _Batch()
                report = Refused(ticket, reply.text)
            elif not awaited:
                report = Finished(ticket) if reply.kind == "done" else Acknowledged(ticket)
        self._prune()
        return report

    def _prune(self) -> None:
        self._open = {ticket: batch for ticket, batch in self._open.items() if batch.unanswered or batch.playing}
