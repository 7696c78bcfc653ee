"""A study's sessions as its lists and analyses see them: whose they are, which visit, and whether they count."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec
from msgspec.structs import replace

from console.basics.errors import USER_ERRORS, explain
from console.log.locks import is_being_written
from console.log.reader import MAX_LINE_BYTES, Log, decoder, read_header, read_log
from console.session import events as ev
from console.session.header import Header
from console.study.folder import Study
from console.study.records import Records

SIMULATED_OPERATOR = "simulation"
_LOG_NAME = re.compile(r"\d{4}-\d\d-\d\d_\d{6}(?:-\d+)?_(.+)")
_TAIL_BYTES = 65536
Period = tuple[float, float]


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

    def keeps(self, start: float, end: float) -> bool:
        """Whether this period, or moment, lies clear of every excluded span."""
        return not self.spans or not any((start < b and end > a) or a <= start == end <= b for a, b in self.spans)


class _Filing(msgspec.Struct):
    participant: str


def owners(study: Study, records: Records) -> dict[Path, str]:
    return {path: owner_of(path, records) for path in study.logs()}


def owner_of(path: Path, records: Records) -> str:
    """For a log that cannot be read, its name is all there is to go by."""
    if records.moved and path.stem in records.moved:
        return records.moved[path.stem]
    try:
        with path.open("rb") as file:
            line = file.readline(MAX_LINE_BYTES).removeprefix(b"\xef\xbb\xbf")
        return msgspec.json.decode(line, type=_Filing).participant
    except (OSError, ValueError, RecursionError):
        return unicodedata.normalize("NFC", name[1]) if (name := _LOG_NAME.fullmatch(path.stem)) else ""


def list_visits(records: Records, logs: dict[Path, str]) -> list[Visit]:
    """Oldest first."""
    visits = [_glance(path, participant, records) for path, participant in logs.items()]
    # Of two copies of one log, the longer comes first and so is the one that counts.
    visits.sort(key=lambda visit: (visit.header.started.timestamp() if visit.header else 0, -visit.seconds))
    counts: Counter[str] = Counter()
    seen: set[tuple[str, float, int]] = set()
    for index, visit in enumerate(visits):
        if visit.number and visit.header:
            if (identity := (visit.participant, visit.header.started.timestamp(), visit.header.seed)) in seen:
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
    try:
        header = read_header(path)
        with path.open("rb") as file:
            began = any(line.startswith((b'{"type":"armed"', b'{"type":"code"')) for line in file)
            file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
            tail = file.read().splitlines()
    except USER_ERRORS as error:
        problem = explain(error).replace(str(path), "its log").rstrip(".")
        return Visit(path, participant, None, "unreadable", left_out=problem)
    backward = filter(None, map(decoder(header.protocol.task), reversed(tail)))
    last = next((event for event in backward if not isinstance(event, ev.Amendment | ev.Later)), None)
    exclusions = records.exclusions.get(path.stem, [])
    real = not header.practice or (records.example and header.operator == SIMULATED_OPERATOR)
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
        int(real and began and all(each.was_a_visit for each in exclusions)),
        next((reason for reason, holds in reasons.items() if holds), ""),
        tuple(each.span for each in exclusions if each.span),
    )
