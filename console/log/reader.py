"""Reads a log, keeping whatever is sound in it and saying what is not."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from msgspec.structs import replace

from console import events as ev
from console.errors import InputError
from console.header import FORMAT, FORMAT_VERSION, Header
from console.log.fitting import check_earlier, fitting
from console.log.lines import is_sealed
from console.protocols.chase import ChaseProtocol
from console.session import Session
from console.tasks import make_task
from console.tasks.chase.version_1 import with_limits
from console.tasks.task import AnyTask

MAX_LOG_MB = 1000
MAX_LINE_BYTES = 4_000_000

_decode_event = msgspec.json.Decoder(reduce(or_, ev.logged_types())).decode


class _Stamp(msgspec.Struct):
    format: str
    version: int


class Damage(msgspec.Struct, frozen=True, order=True):
    line: int
    problem: str

    def __str__(self) -> str:
        return f"line {self.line} {self.problem}"


class Log(msgspec.Struct, frozen=True):
    path: Path
    header: Header
    events: list[ev.Event]
    damage: list[Damage]
    torn: bool  # the last line was cut off in mid-write, and is dropped
    whole_bytes: int  # the file's length without it

    def fold(self) -> tuple[AnyTask, Session[Any]]:
        task = make_task(self.header.protocol, self.header.seed)
        return task, reduce(task.fold, self.events, task.begin(self.header))

    def notices(self) -> list[str]:
        torn = ["its last line was cut off in mid-write, and is left out"] if self.torn else []
        more = [f"and {len(self.damage) - 5} more damaged places"] if len(self.damage) > 5 else []
        return [f"{self.path}: {notice}." for notice in (*self.damage[:5], *more, *torn)]


def read_header(path: Path) -> Header:
    with path.open("rb") as file:
        return _header(path, file.readline(MAX_LINE_BYTES))


def read_log(path: Path) -> Log:
    if path.stat().st_size > MAX_LOG_MB * 10**6:
        raise InputError(f"{path} is over the limit of {MAX_LOG_MB} MB for a log. Check that it is the right file.")
    with path.open("rb") as file:
        first = file.readline(MAX_LINE_BYTES)
        header = _header(path, first)
        damage = [] if is_sealed(_bare(first)) else [Damage(1, "was altered after it was written")]
        checks = fitting(header)
        events: list[ev.Event] = []
        seq, t, skipped, torn = 0, 0.0, False, b""
        for number, line in enumerate(_lines(file), 2):
            if not (bare := line.rstrip()):
                continue
            if (event := decode(bare)) and (check := checks.get(type(event))) and not check(event):
                event = None
            if event is None and not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES:
                torn = line
            elif event is None or event.seq <= seq:
                damage.append(Damage(number, "is damaged or altered" if event is None else "is out of order"))
                if event is None and not skipped:
                    events.append(ev.Damaged(seq=seq, t=t))
                    skipped = True
            else:
                if event.seq > seq + 1 and not skipped:
                    damage.append(Damage(number, f"follows a gap: event {seq + 1} is missing"))
                    events.append(ev.Damaged(seq=seq, t=t))
                events.append(event)
                seq, t, skipped = event.seq, event.t, False
        if header.version == 1 and isinstance(header.protocol, ChaseProtocol):
            events = with_limits(header.protocol, events)
        return Log(path, header, events, damage, bool(torn), file.tell() - len(torn))


def decode(line: bytes) -> ev.Event | None:
    """The event on a line without its ending, or None if the line is not as hridesk wrote it."""
    try:
        event: ev.Event | None = _decode_event(line) if is_sealed(line) else None
    except (ValueError, RecursionError):
        return None
    return event


def _lines(file: BinaryIO) -> Iterator[bytes]:
    return iter(lambda: file.readline(MAX_LINE_BYTES), b"")


def _bare(first_line: bytes) -> bytes:
    return first_line.removeprefix(b"\xef\xbb\xbf").rstrip()


def _header(path: Path, line: bytes) -> Header:
    if not (bare := _bare(line)):
        raise InputError(f"{path} is empty, or its first line is. There is no session in it.")
    try:
        stamp = msgspec.json.decode(bare, type=_Stamp)
        if stamp.format == FORMAT and stamp.version > FORMAT_VERSION:
            raise InputError(
                f"{path} has log format version {stamp.version}, and this hridesk reads up to {FORMAT_VERSION}. "
                "Update hridesk to open it."
            )
        header = msgspec.json.decode(bare, type=Header)
        if header.version == 1 and isinstance(chase := header.protocol, ChaseProtocol):  # it had no cap
            header = replace(header, protocol=replace(chase, max_mm_s=max(chase.max_mm_s, chase.fastest_mm_s)))
        header.protocol.check()
        check_earlier(header)
    except InputError:
        raise
    except Exception as error:
        if FORMAT.encode() not in bare[:64]:
            raise InputError(f"{path} is not a hridesk log. Choose a .jsonl file from a study's sessions.") from error
        raise InputError(f"{path}: line 1, which holds the protocol, is cut off or damaged ({error}).") from error
    return header
