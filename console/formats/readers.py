"""Reads a coding from any file that can hold one."""

from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from console.basics.errors import InputError, suggest
from console.formats import boris, datavyu
from console.formats.annotations import CONTEXT
from console.formats.coding_tables import read_coding_table
from console.formats.marks import Coding

READERS = {".boris": boris.read, ".opf": datavyu.read}


def read_codings(path: Path) -> dict[str, Coding]:
    """By observation, or by Datavyu column. What hridesk exported around the codes is nobody's coding."""
    if path.suffix.lower() == ".eaf":
        raise InputError(
            f"{path} is an ELAN file. Export its tier from ELAN as a table with the columns onset and code."
        )
    return {
        name: replace(coding, marks=[mark for mark in coding.marks if mark.subject not in CONTEXT])
        for name, coding in READERS.get(path.suffix.lower(), read_coding_table)(path).items()
        if name not in CONTEXT
    }


def evident(codings: Mapping[str, Coding], session: str) -> str | None:
    """The observation that needs no picking: the only one, or the one named after the session."""
    return next(iter(codings)) if len(codings) == 1 else session if session in codings else None


def pick(path: Path, codings: Mapping[str, Coding], wanted: str | None, session: str, option: str) -> str:
    if not codings:
        raise InputError(f"{path} holds no observation. Check that it is the right file.")
    if (name := wanted or evident(codings, session)) is None:
        raise InputError(f"{path} holds several codings. Pick one with {option}: {', '.join(codings)}.")
    if name not in codings:
        raise InputError(f"{path} has no coding called {name!r}. {suggest(name, list(codings))}")
    return name
