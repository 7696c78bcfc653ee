"""The one reader and writer of delimited tables."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from msgspec import Struct

from console.errors import InputError
from console.text_files import read_text

MAX_MB = 100
HEADER_WITHIN = 50
_SEPARATORS = ",;\t|"
_FORMULA = ("=", "+", "-", "@", "\t", "\r")


class Row(Struct, frozen=True):
    place: str  # the file and line, for messages
    cells: dict[str, str]  # by lower-case heading, without stray spaces


def read_table(path: Path, required: Collection[str]) -> Iterator[Row]:
    """The rows under the first line that holds the required headings, whichever separator that line uses."""
    lines = io.StringIO(read_text(path, MAX_MB))
    try:
        above, separator, headings = _find_header(path, lines, required)
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
        for raw in reader:
            cells = [cell.strip() for cell in raw]
            place = f"{path}, line {above + reader.line_num}"
            if not any(cells) or _as_headings(cells) == headings:  # tables pasted end to end repeat their header
                continue
            if any(cells[len(headings) :]):
                raise InputError(f"{place} has more cells than the header. Check its separators and quotes.")
            yield Row(place, dict.fromkeys(headings, "") | dict(zip(headings, cells, strict=False)))
    except csv.Error as error:
        raise InputError(f"{path} cannot be read as a table ({error}). Check its quotes.") from error


def _as_headings(cells: Iterable[str]) -> list[str]:
    return [cell.strip().casefold() for cell in cells]


def _find_header(path: Path, lines: Iterator[str], required: Collection[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(lines, HEADER_WITHIN), 1):
        for separator in _SEPARATORS:
            headings = _as_headings(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
            if all(name in headings for name in required):
                if twice := next((name for name in headings if name and headings.count(name) > 1), None):
                    raise InputError(f"{path}, line {number}: there are two columns called {twice}. Rename one.")
                return number, separator, headings
    raise InputError(f"{path} has no header with the columns {' and '.join(required)}. Add one above the rows.")


def as_csv(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe, which keeps it text."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(headings)
    for row in rows:
        writer.writerow(f"'{c}" if isinstance(c, str) and c.lstrip(" ").startswith(_FORMULA) else c for c in row)
    return out.getvalue()
