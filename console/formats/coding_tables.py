"""Codings in tables: a plain one, and BORIS's aggregated and tabular exports, old and new."""

import re
from collections import defaultdict
from pathlib import Path
from typing import Literal

from console.basics.errors import InputError
from console.files.table import Row, open_table
from console.files.times import check_unambiguous, seconds
from console.formats.marks import Coding, Mark, Toggle, coding_of, join_toggles, left_open, plain

_PLAIN, _AGGREGATED, _TABULAR = ("onset", "code"), ("start (s)", "behavior"), ("time", "behavior")
_UNIT = re.compile(r"[(\[]?(s|secs?|seconds|(hh?:)?mm:ss|-)[)\]]?", re.IGNORECASE)
_MISSING = ("", "na", "n/a", "nan", "unpaired")
_KINDS: dict[str, Literal["point", "start", "stop"]] = {"": "point", "point": "point", "start": "start", "stop": "stop"}
_OFFSET, _NAME = "time offset (s)", "observation id"


def read_coding_table(path: Path) -> dict[str, Coding]:
    layouts = (_PLAIN, _AGGREGATED, _TABULAR)
    table = open_table(path, layouts)
    layout = next(each for each in layouts if set(each) <= set(table.headings))
    rows = list(table.rows)
    if rows and _UNIT.fullmatch(rows[0].cells[layout[0]]) and rows[0].cells[layout[1]] in ("", "-"):
        del rows[0]
    for column in (layout[0], "duration", "stop (s)"):
        check_unambiguous(rows, column, table.separator)
    if layout is _PLAIN:
        return {path.stem: coding_of(map(_plain, rows), [])}
    # An old tabular export says above its header what a new one repeats on every row.
    above = {line[0].strip().casefold(): line[1].strip() for line in table.above if len(line) > 1}
    observations = defaultdict(list)
    spellings: dict[str, str] = {}
    for row in rows:
        name = row.cells.get(_NAME) or above.get(_NAME) or path.stem
        observations[spellings.setdefault(plain(name), name)].append(row)
    found = {}
    for name, own in observations.items():
        offset = own[0].cells.get(_OFFSET) or above.get(_OFFSET, "")
        zero = 0.0 if offset.casefold() in _MISSING else seconds(own[0].place, _OFFSET, offset)
        found[name] = _aggregated(own, zero) if layout is _AGGREGATED else join_toggles(map(_toggle, own), zero)
    return found or {path.stem: Coding([])}


def _code(row: Row, column: str) -> str:
    if not (code := row.cells[column]):
        raise InputError(f"{row.place}: {column} is empty. Fill it in, or remove the row.")
    return code


def _subject(row: Row) -> str:
    return "" if (subject := row.cells.get("subject", "")).casefold() == "no focal subject" else subject


def _lasting(row: Row, duration: float) -> float:
    if duration < 0:
        raise InputError(f"{row.place}: this code ends before it starts. Mend its times.")
    return duration


def _plain(row: Row) -> Mark:
    onset, cell = seconds(row.place, "onset", row.cells["onset"]), row.cells.get("duration", "")
    duration = 0.0 if cell.casefold() in _MISSING else seconds(row.place, "duration", cell)
    return Mark(onset, _code(row, "code"), _lasting(row, duration))


def _aggregated(rows: list[Row], zero: float) -> Coding:
    marks, notices = [], []
    for row in rows:
        code, stop = _code(row, "behavior"), row.cells.get("stop (s)", "")
        start = end = seconds(row.place, "start (s)", row.cells["start (s)"])
        if stop.casefold() not in _MISSING:
            end = seconds(row.place, "stop (s)", stop)
        elif row.cells.get("behavior type", "").casefold() == "state":
            notices.append(left_open(code, start))
        marks.append(Mark(start, code, _lasting(row, round(end - start, 6)), _subject(row)))
    return coding_of(marks, notices, zero)


def _toggle(row: Row) -> Toggle:
    cells = row.cells
    t, status = seconds(row.place, "time", cells["time"]), cells.get("status", cells.get("behavior type"))
    if status is None:
        raise InputError(
            f"{row.place}: there is no Behavior type or Status column to tell a start from a stop. Add it."
        )
    if status.casefold() not in _KINDS:
        raise InputError(f"{row.place}: {status!r} is not a kind of event. Write START, STOP or POINT.")
    modifiers = "|".join(cell for name, cell in sorted(cells.items()) if name.startswith("modifier"))
    return Toggle(t, _code(row, "behavior"), _subject(row), modifiers, _KINDS[status.casefold()])
