"""Exports a log, or a whole study. A format is one module and one line in the table."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from console.errors import InputError, suggest
from console.formats import bids, boris, datavyu, elan, event_table, steps
from console.formats.annotations import Annotated, annotated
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
    title: str
    suffix: str  # empty for a folder
    write: Callable[[Sources, Path], list[Path]]  # returns the files that it wrote
    can_blind: bool = True
    file_a_session: bool = False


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


def _file(data: bytes, out: Path) -> list[Path]:
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_bytes(data)
    return [out]


def _folder(files: Mapping[str, bytes], out: Path) -> list[Path]:
    """Other files there could be a coder's work, or a session that has since been excluded."""
    if out.is_file():
        raise InputError(f"{out} is a file, and this export is a folder. Choose a new or empty folder.")
    folders = {folder for name in files for folder in (out / name).parents}
    for there in (path for path in out.rglob("[!.]*") if path not in folders):
        if (name := there.relative_to(out).as_posix()) not in files or there.read_bytes() != files[name]:
            raise InputError(f"{out} already holds other files, such as {name}. Choose a new or empty folder.")
    return [path for name, data in files.items() for path in _file(data, out / name)]


def _by_session(title: str, suffix: str, make: Callable[[Annotated, Sources], bytes]) -> Format:
    def write(sources: Sources, out: Path) -> list[Path]:
        files = {session.name + suffix: make(session, sources) for session in annotated(sources)}
        return _folder(files, out) if sources.is_study else _file(files.popitem()[1], out)

    return Format(title, suffix, write, file_a_session=True)


FORMATS = {
    "steps": Format("steps", ".csv", partial(_table, steps.COLUMNS, steps.step_rows), can_blind=False),
    "events": Format("events", ".csv", partial(_table, event_table.COLUMNS, event_table.event_rows), can_blind=False),
    "bids": Format("BIDS", "", lambda sources, out: _folder(bids.write(sources), out)),
    "boris": Format("BORIS", ".boris", lambda sources, out: _file(boris.write(sources), out)),
    "datavyu": _by_session("Datavyu", ".opf", datavyu.write),
    "elan": _by_session("ELAN", ".eaf", elan.write),
}


def export(source: Path, form: str, out: Path, blind: bool = False) -> Sources:
    if form not in FORMATS:
        raise InputError(f"There is no export format {form!r}. {suggest(form, list(FORMATS))}")
    if blind and not FORMATS[form].can_blind:
        able = ", ".join(name for name, each in FORMATS.items() if each.can_blind)
        raise InputError(f"The {form} table has no blind variant. Use one of: {able}.")
    check_destination(source, out)
    sources = Sources(source, blind)
    sources.wrote(*FORMATS[form].write(sources, out))
    return sources


def check_destination(source: Path, out: Path) -> None:
    if out.resolve().suffix.lower() in (".jsonl", ".ndjson") or (out.exists() and out.samefile(source)):
        raise InputError(
            f"{out} could be a session log or a ledger, and those are never overwritten. Choose another name."
        )
