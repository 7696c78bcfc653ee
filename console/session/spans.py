"""The time that each code speaks for. The timeline, the report and every export take it from here."""

from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from console.session.state import Session
from console.session.task import AnyTask


class CodedSpan(Struct, frozen=True, gc=False):
    """A code that speaks for a moment starts and ends at its `t`."""

    seq: int
    t: float  # when it was keyed
    start: float
    end: float
    code: str | None  # as corrected; None once retracted


def coded_span(task: AnyTask, session: Session[Any], index: int, now: float) -> CodedSpan:
    """Of the session's code at `index`. One that still holds ends `now`."""
    code, (start, end) = session.codes[index], task.extent(session, index)
    return CodedSpan(code.seq, code.t, start, min(end, now), code.value)


def coded_spans(task: AnyTask, session: Session[Any]) -> Iterator[CodedSpan]:
    """Of every code that stands, in order."""
    for index, code in enumerate(session.codes):
        if code.value:
            yield coded_span(task, session, index, session.t)
