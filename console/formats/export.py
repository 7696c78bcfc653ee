"""Exports a log, or a whole study. A format is one module and one line in the table."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from console.errors import InputError, suggest
from console.formats import event_table, steps
from console.formats.sources import Sources
from console.formats.table import as_csv
from console.log.reader import Log
from console.study.visits import Visit

_OF_A_STUDY = {
    "visit": "The participant's visit, counted from 1 in order of time",
    "task": "chase or teaching",
    "arm": "Teaching: none, random or learned",
    "operator": "Who ran the session",
}


class Format(NamedTuple):
    suffix: str
    write: Callable[[Sources, Path], list[Path]]  # returns the files that it wrote


def _table(
    columns: Mapping[str, str], rows: Callable[[Visit, Log], Iterable[tuple[object, ...]]], sources: Sources, out: Path
) -> list[Path]:
    """A study's table has a few more columns, and a data dictionary beside it."""
    more = _OF_A_STUDY if sources.is_study else {}

    def extended(visit: Visit, log: Log) -> Iterable[tuple[object, ...]]:
        protocol = log.header.protocol
        cells = (visit.number, protocol.task, getattr(protocol, "arm", ""), log.header.operator)[: len(more)]
        return ((*row, *cells) for row in rows(visit, log))

    text = as_csv([*columns, *more], (row for source in sources for row in extended(*source)))
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(text, encoding="utf-8", newline="")
    if sources.is_study and out.is_file():
        dictionary = as_csv(("column", "meaning"), {**columns, **more}.items())
        out.with_name(f"{out.stem}-dictionary.csv").write_text(dictionary, encoding="utf-8", newline="")
    return [out]


FORMATS = {
    "steps": Format(".csv", partial(_table, steps.COLUMNS, steps.step_rows)),
    "events": Format(".csv", partial(_table, event_table.COLUMNS, event_table.event_rows)),
}


def export(source: Path, form: str, out: Path) -> Sources:
    if form not in FORMATS:
        raise InputError(f"There is no export format {form!r}. {suggest(form, list(FORMATS))}")
    check_destination(source, out)
    sources = Sources(source)
    sources.wrote(*FORMATS[form].write(sources, out))
    return sources


def check_destination(source: Path, out: Path) -> None:
    if out.resolve().suffix.lower() in (".jsonl", ".ndjson") or (out.exists() and out.samefile(source)):
        raise InputError(
            f"{out} could be a session log or a ledger, and those are never overwritten. Choose another name."
        )
