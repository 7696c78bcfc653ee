"""A study's sessions as its lists and analyses see them: whose they are, which visit, and whether they count."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from console.basics.errors import USER_ERRORS, InputError, explain
from console.log.locks import is_being_written
from console.log.reader import Log, decoder, first_line, read_log
from console.log.stored_header import decode_header
from console.session import events as ev
from console.session.header import Header
from console.study.folder import Study
from console.study.records import Records

SIMULATED_OPERATOR = "simulation"
_LOG_NAME = re.compile(r"\d{4}-\d\d-\d\d_\d{6}(?:-\d+)?_(.+)")
_TAIL_BYTES = 65536
Period = tuple[float, float]


class Filing(msgspec.Struct, frozen=True):
    """What a log's first line says of the visit, which needs no task to read."""

    participant: str
    started: datetime
    seed: int
    practice: bool
    operator: str


class Visit(msgspec.Struct, frozen=True):
    """From the two ends of a log, and the ledger."""

    path: Path
    participant: str  # after any move
    header: Header | None
    status: Literal["ended", "crashed", "running", "unreadable"]
    seconds: float = 0.0
    number: int = 0  # 0 for practice, and for a session that never started
    left_out: str = ""  # why it does not count, if it does not
    spans: tuple[Period, ...] = ()  # excluded from the analysis
    filing: Filing | None = None

    def keeps(self, start: float, end: float) -> bool:
        """Whether this period, or moment, lies clear of every excluded span."""
        return not self.spans or not any((start < b and end > a) or a <= start == end <= b for a, b in self.spans)


def owners(study: Study, records: Records) -> dict[Path, str]:
    return {path: owner_of(path, records) for path in study.logs()}


def owner_of(path: Path, records: Records) -> str:
    """For a log that cannot be read, its name is all there is to go by."""
    if records.moved and path.stem in records.moved:
        return records.moved[path.stem]
    with suppress(OSError):
        if filing := _filing(first_line(path)):
            return filing.participant
    return unicodedata.normalize("NFC", name[1]) if (name := _LOG_NAME.fullmatch(path.stem)) else ""


def list_visits(records: Records, logs: dict[Path, str]) -> list[Visit]:
    """Oldest first."""
    visits = [_glance(path, participant, records) for path, participant in logs.items()]
    # Of two copies of one log, the longer comes first and so is the one that counts.
    visits.sort(key=lambda visit: (visit.filing.started.timestamp() if visit.filing else 0, -visit.seconds))
    counts: Counter[str] = Counter()
    seen: set[tuple[str, float, int]] = set()
    for index, visit in enumerate(visits):
        if visit.number and visit.filing:
            if (identity := (visit.participant, visit.filing.started.timestamp(), visit.filing.seed)) in seen:
                visits[index] = replace(visit, number=0, left_out="it is a copy of another log")
                continue
            seen.add(identity)
            counts[visit.participant] += 1
            visits[index] = replace(visit, number=counts[visit.participant])
    return visits


def all_visits(study: Study, records: Records) -> list[Visit]:
    return list_visits(records, owners(study, records))


def visits_of(participant: str, records: Records, logs: dict[Path, str]) -> list[Visit]:
    return list_visits(records, {path: owner for path, owner in logs.items() if owner == participant})


def opened(visits: list[Visit]) -> Iterator[tuple[Visit, Log | None]]:
    """Each visit with its log if it counts. One that proves damaged comes with no log, and says so."""
    for visit in visits:
        log, problem = None, visit.left_out
        try:
            if not problem and (log := read_log(visit.path)).damage:
                problem = f"its log is damaged: {log.damage[0]}"
        except USER_ERRORS as error:
            problem = explain(error)
        yield replace(visit, left_out=problem), None if problem else log


def _glance(path: Path, participant: str, records: Records) -> Visit:
    """A log whose protocol cannot be read here, as when its task is not installed, still takes its visit's number."""
    try:
        line = first_line(path)
        with path.open("rb") as file:
            began = any(each.startswith((b'{"type":"armed"', b'{"type":"code"')) for each in file)
            file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
            tail = file.read().splitlines()
    except OSError as error:
        return _unreadable(path, participant, error)
    exclusions = records.exclusions.get(path.stem, [])
    filing = _filing(line)
    real = filing and (not filing.practice or (records.example and filing.operator == SIMULATED_OPERATOR))
    number = 1 if real and began and all(each.was_a_visit for each in exclusions) else 0
    try:
        header = decode_header(path, line)
    except InputError as error:
        return replace(_unreadable(path, participant, error), filing=filing, number=number)
    backward = filter(None, map(decoder(header.protocol.task), reversed(tail)))
    last = next((event for event in backward if not isinstance(event, ev.Amendment | ev.Later)), None)
    reasons = {
        "it is practice": not real,
        "it never started": not began,
        "consent was refused": records.consent.get(participant) is False,
    } | {f"it is excluded: {each.reason}": True for each in exclusions if each.span is None}
    return Visit(
        path,
        participant,
        header,
        "ended" if isinstance(last, ev.Ended) else "running" if is_being_written(path) else "crashed",
        last.t if last else 0.0,
        number,
        next((reason for reason, holds in reasons.items() if holds), ""),
        tuple(each.span for each in exclusions if each.span),
        filing,
    )


def _unreadable(path: Path, participant: str, error: Exception) -> Visit:
    problem = explain(error).replace(str(path), "its log").rstrip(".")
    return Visit(path, participant, None, "unreadable", left_out=problem)


def _filing(first: bytes) -> Filing | None:
    try:
        return msgspec.json.decode(first, type=Filing)
    except (ValueError, RecursionError):
        return None
