"""Times as they are typed into tables: seconds, mm:ss or h:mm:ss."""

import re
from collections.abc import Sequence

from console.basics.errors import InputError
from console.files.numbers import number
from console.files.table import Row

MAX_SECONDS = 1e10
_CLOCK = re.compile(r"(-?)(?:(\d{1,4}):(?=[0-5]?\d:))?(\d{1,6}):([0-5]?\d(?:[.,]\d+)?)", re.ASCII)
_DATAVYU = re.compile(r"(\d+:\d\d:\d\d):(\d{3})", re.ASCII)
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}[.,]\d{3}")


def seconds(place: str, column: str, cell: str) -> float:
    if ":" not in cell:
        if abs(value := number(place, column, cell)) > MAX_SECONDS:
            raise InputError(f"{place}: {column} is {cell[:40]}, which is too large for a time. Write it in seconds.")
        return value
    if not (parts := _CLOCK.fullmatch(f"{ms[1]}.{ms[2]}" if (ms := _DATAVYU.fullmatch(cell)) else cell)):
        raise InputError(f"{place}: {column} is {cell[:40]!r}. Write seconds, mm:ss or h:mm:ss, such as 02:30.5.")
    value = round(int(parts[2] or 0) * 3600 + int(parts[3]) * 60 + float(parts[4].replace(",", ".")), 6)
    return -value if parts[1] else value


def check_unambiguous(rows: Sequence[Row], column: str, separator: str) -> None:
    """Refuses a column whose times could as well be 60 or 1,000 times larger or smaller."""
    filled = [(row.place, cell) for row in rows if (cell := row.cells.get(column, ""))]
    if not separator:
        clocks = [(place, cell) for place, cell in filled if ":" in cell and cell.strip("0:.")]
        if clocks and all(cell.endswith(":00.000") for _, cell in clocks):
            place, cell = clocks[0]
            raise InputError(
                f"{place}: {column} is {cell[:-4]}, and a spreadsheet takes a typed mm:ss for hours and minutes. "
                "Format the column as text and type the times again, or write seconds."
            )
    commas = [(place, cell) for place, cell in filled if "," in cell]
    if not commas:
        return
    points = [(place, cell) for place, cell in filled if "." in cell]
    in_doubt = (commas, points) if points else (commas,) if separator != ";" and len(commas) < len(filled) else ()
    for marked in in_doubt:
        if all(_THOUSANDS.fullmatch(cell) for _, cell in marked):
            place, cell = marked[0]
            raise InputError(
                f"{place}: {column} is {cell}, which could have a decimal mark or a thousands mark. "
                "Use one decimal mark throughout, and no thousands mark."
            )
