"""The study folder: who is in it, which sessions it holds, and where a new log goes."""

import re
import unicodedata
from itertools import count
from pathlib import Path
from typing import Literal

from msgspec import Struct

from console import events as ev
from console.errors import USER_ERRORS, InputError, explain
from console.header import Header
from console.log.reader import decode, read_header
from console.log.writer import is_being_written

_ID = re.compile(r"[^\W_](?:[\w .-]{0,38}[^\W_])?")
_LOG_NAME = re.compile(r"\d{4}-\d\d-\d\d_\d{6}(?:-\d+)?_(.+)")
_TAIL_BYTES = 65536


class Entry(Struct, frozen=True):
    """A session as a list shows it, from the two ends of its log."""

    path: Path
    header: Header | None
    status: Literal["ended", "crashed", "running", "unreadable"]
    seconds: float = 0.0
    problem: str = ""


def check_participant(participant: str) -> str:
    """The ID as it is stored. It becomes part of a file name, so it can hold nothing that a path could use."""
    clean = unicodedata.normalize("NFC", participant.strip())
    if not _ID.fullmatch(clean) or ".." in clean:
        raise InputError(
            f"{participant!r} cannot be a participant ID. Use up to 40 letters and digits, "
            "with - _ . or a space between them, such as P03."
        )
    return clean


class Study:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sessions = folder / "sessions"

    @staticmethod
    def around(log: Path) -> "Study | None":
        folder = log.absolute().parent
        return Study(folder.parent) if folder.name == "sessions" else None

    def logs(self) -> list[Path]:
        """Oldest first."""
        return sorted(self.sessions.glob("[!.]*.jsonl"))

    def participants(self) -> dict[str, list[Path]]:
        found: dict[str, list[Path]] = {}
        for path in self.logs():
            if name := _LOG_NAME.fullmatch(path.stem):
                found.setdefault(unicodedata.normalize("NFC", name[1]), []).append(path)
        return found

    def next_visit(self, participant: str) -> int:
        """Practice does not count, nor does a session in which the robot was never armed."""
        known = self.participants()
        for other in known:
            if other != participant and other.casefold() == participant.casefold():
                raise InputError(f"This study already has {other}, which differs from {participant} only in case.")
        return 1 + sum(map(_was_a_visit, known.get(participant, [])))

    def new_log(self, header: Header) -> Path:
        self.sessions.mkdir(parents=True, exist_ok=True)
        return unused_log(self.sessions, header)


def unused_log(folder: Path, header: Header) -> Path:
    stamp = f"{header.started:%Y-%m-%d_%H%M%S}"
    paths = (folder / f"{stamp}{f'-{n}' if n > 1 else ''}_{header.participant}.jsonl" for n in count(1))
    return next(path for path in paths if not path.exists())


def describe_log(path: Path) -> Entry:
    try:
        header = read_header(path)
        with path.open("rb") as file:
            file.seek(max(0, path.stat().st_size - _TAIL_BYTES))
            tail = file.read().splitlines()
    except USER_ERRORS as error:
        return Entry(path, None, "unreadable", problem=explain(error))
    events = (event for line in reversed(tail) if (event := decode(line)))
    last = next((event for event in events if not isinstance(event, ev.Corrected)), None)
    seconds = last.t if last else 0.0
    if isinstance(last, ev.Ended):
        return Entry(path, header, "ended", seconds)
    return Entry(path, header, "running" if is_being_written(path) else "crashed", seconds)


def _was_a_visit(path: Path) -> bool:
    try:
        if read_header(path).practice:
            return False
        with path.open("rb") as file:
            return any(isinstance(decode(line.rstrip()), ev.Armed) for line in file)
    except USER_ERRORS:
        return False
