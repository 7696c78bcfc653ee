"""The one pass from a log's events to the corrected stream, which the usual fold then reads.

In that stream each code stands at its final time, and its corrections follow it at once. So it is as if the operator
had keyed and corrected everything on the spot.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from typing import TypeVar, get_args

from msgspec import Struct
from msgspec.structs import replace

from console.session import events as ev

E = TypeVar("E", bound=ev.Event)
_AMENDMENTS = frozenset(get_args(ev.Amendment))  # far quicker to ask than isinstance, on every event of a long log


class CorrectedStream(Struct, frozen=True):
    """The fold needs events numbered in order. Adding or moving a code upsets that, so all get new numbers."""

    events: list[ev.Event]
    numbers: dict[int, int] = {}  # from the log's numbers to the stream's; empty where they are the same

    def number_of(self, logged: int) -> int:
        return self.numbers.get(logged, 0) if self.numbers else logged

    def logged_as(self, number: int) -> int:
        return next((logged for logged, own in self.numbers.items() if own == number), number)

    def renumbered(self, event: E) -> E:
        """An event of the log, with the stream's numbers for itself and for the event that it points to."""
        if not self.numbers:
            return event
        numbered = {name: self.number_of(getattr(event, name)) for name in ("seq", "target") if hasattr(event, name)}
        return replace(event, **numbered)


def corrected(events: Sequence[ev.Event], observations: Collection[str]) -> CorrectedStream:
    """`observations` are the codes that are no response."""
    kept: list[ev.Event] = []
    added: list[ev.Event] = []
    moves: dict[int, float] = {}
    corrections: dict[int, list[ev.Corrected]] = defaultdict(list)
    for event in events:
        if type(event) not in _AMENDMENTS:
            kept.append(event)
        elif isinstance(event, ev.Corrected):
            corrections[event.target].append(event)
        elif isinstance(event, ev.CodeMoved):
            moves[event.target] = event.at
        elif isinstance(event, ev.CodeAdded):
            kind = ev.Observed if event.code in observations else ev.Coded
            added.append(kind(seq=event.seq, t=event.at, origin=event.origin, code=event.code))
    if not (added or moves):
        return CorrectedStream(list(_with_corrections(kept, corrections)) if corrections else kept)
    ordered = list(_in_order_of_time(kept, added, moves))
    numbers: dict[int, int] = {}
    for number, event in enumerate(ordered, 1):
        if not isinstance(event, ev.Damaged):  # which only borrows the number of the line before it
            numbers[event.seq] = number
    numbering = CorrectedStream([], numbers)
    renumbered = [replace(numbering.renumbered(event), seq=number) for number, event in enumerate(ordered, 1)]
    by_number = {numbers[target]: each for target, each in corrections.items() if target in numbers}
    return CorrectedStream(list(_with_corrections(renumbered, by_number)), numbers)


def as_it_ended(events: Sequence[ev.Event]) -> list[ev.Event]:
    """Without what was amended after the session."""
    return [event for event in events if type(event) not in _AMENDMENTS or not getattr(event, "when", "")]


def _in_order_of_time(kept: list[ev.Event], added: list[ev.Event], moves: dict[int, float]) -> Iterator[ev.Event]:
    """An added or moved code goes before the first event that is later, and never outside the session."""
    staying: list[ev.Event] = []
    placed = list(added)
    for event in kept:
        is_moved = event.seq in moves and isinstance(event, ev.Coded | ev.Observed)
        (placed if is_moved else staying).append(event)
    end = max((event.t for event in kept), default=0.0)
    retimed = (replace(code, t=min(max(moves.get(code.seq, code.t), 0.0), end)) for code in placed)
    waiting = deque(sorted(retimed, key=lambda code: code.t))
    for event in staying:
        while waiting and (waiting[0].t < event.t or isinstance(event, ev.Ended)):
            yield waiting.popleft()
        yield event
    yield from waiting


def _with_corrections(events: list[ev.Event], corrections: dict[int, list[ev.Corrected]]) -> Iterator[ev.Event]:
    """A correction takes its code's number and time, so nothing can come between the two."""
    for event in events:
        yield event
        if event.seq in corrections and not isinstance(event, ev.Damaged):
            yield from (replace(each, seq=event.seq, target=event.seq, t=event.t) for each in corrections[event.seq])
