"""Exports a log, or a whole study. A format is one module and one line in the table."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from console.basics.errors import InputError, suggest
from console.files.table import as_csv
from console.files.whole import write_whole
from console.formats import bids, boris, datavyu, elan, tables
from console.formats.annotations import Annotated, annotated
from console.formats.sources import Sources


class Format(NamedTuple):
    title: str
    suffix: str  # empty for a folder
    write: Callable[[Sources, Path], list[Path]]  # returns the files that it wrote
    can_blind: bool = True
    file_a_session: bool = False


def _table(name: str, sources: Sources, out: Path) -> list[Path]:
    """A study's table has a data dictionary beside it."""
    columns, rows = tables.table(name, sources)
    _file(as_csv(list(columns), rows).encode(), out)
    if sources.is_study and out.is_file():
        _file(as_csv(("column", "meaning"), columns.items()).encode(), out.with_name(f"{out.stem}-dictionary.csv"))
    return [out]


def _file(data: bytes, out: Path, sync: bool = True) -> list[Path]:
    out.parent.mkdir(parents=True, exist_ok=True)
    return [write_whole(out, data, sync)]


def _folder(files: Mapping[str, bytes], out: Path) -> list[Path]:
    """Other files there could be a coder's work, or a session that has since been excluded."""
    if out.is_file():
        raise InputError(f"{out} is a file, and this export is a folder. Choose a new or empty folder.")
    folders = {folder for name in files for folder in (out / name).parents}
    for there in (path for path in out.rglob("[!.]*") if path not in folders):
        if (name := there.relative_to(out).as_posix()) not in files or there.read_bytes() != files[name]:
            raise InputError(f"{out} already holds other files, such as {name}. Choose a new or empty folder.")
    # None replaces other content, and syncing thousands of them would take far longer than writing them again.
    return [path for name, data in files.items() for path in _file(data, out / name, sync=False)]


def _by_session(title: str, suffix: str, make: Callable[[Annotated, Sources], bytes]) -> Format:
    def write(sources: Sources, out: Path) -> list[Path]:
        files = {session.name + suffix: make(session, sources) for session in annotated(sources)}
        return _folder(files, out) if sources.is_study else _file(files.popitem()[1], out)

    return Format(title, suffix, write, file_a_session=True)


FORMATS = {
    **{name: Format(name, ".csv", partial(_table, name), can_blind=False) for name in tables.TABLES},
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
