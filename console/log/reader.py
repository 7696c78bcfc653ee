"""Reads a log, keeping whatever is sound in it and saying what is not."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, reduce
from operator import or_
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import msgspec
from msgspec.structs import replace

from console.basics.errors import InputError
from console.log.lines import is_sealed
from console.log.stored_header import decode_header, upgrades
from console.log.validity import Validity
from console.protocols.tasks import descriptor_of, make_task
from console.session import corrections
from console.session import events as ev
from console.session.header import Header
from console.session.state import Session
from console.session.task import AnyTask

MAX_LOG_MB = 1000
MAX_LINE_BYTES = 4_000_000
_UNFIT = "does not fit its protocol, or its task as installed here"


class Damage(msgspec.Struct, frozen=True, order=True):
    line: int
    problem: str

    def __str__(self) -> str:
        return f"line {self.line} {self.problem}"


class Log(msgspec.Struct, frozen=True):
    path: Path
    header: Header
    events: list[ev.Event]  # as logged
    damage: list[Damage]
    torn: bool  # the last line was cut off in mid-write, and is dropped
    whole_bytes: int  # the file's length without it
    later_kinds: tuple[str, ...] = ()  # of sound events that this release does not know

    def corrected(self) -> corrections.CorrectedStream:
        return corrections.corrected(self.events, {item.id for item in self.header.protocol.observations})

    def fold(self, events: Iterable[ev.Event] | None = None) -> tuple[AnyTask, Session[Any]]:
        """The session as corrected, which every result rests on, unless other events are given."""
        task = make_task(self.header.protocol, self.header.seed)
        return task, reduce(task.fold, self.corrected().events if events is None else events, task.begin(self.header))

    def as_it_ended(self) -> "Log":
        return replace(self, events=corrections.as_it_ended(self.events))

    @property
    def later(self) -> str:
        """What it holds from a later release, in words, or nothing."""
        if not (kinds := ", ".join(self.later_kinds[:5])):
            return ""
        return f"it has events of a later kind ({kinds}), which are passed over. Update hridesk, or its task"

    def notices(self) -> list[str]:
        torn = "its last line was cut off in mid-write, and is left out" if self.torn else ""
        more = f"and {len(self.damage) - 5} more damaged places" if len(self.damage) > 5 else ""
        return [f"{self.path}: {notice}." for notice in (*self.damage[:5], more, torn, self.later) if notice]


def read_header(path: Path) -> Header:
    return decode_header(path, first_line(path))


def first_line(path: Path) -> bytes:
    with path.open("rb") as file:
        return _bare(file.readline(MAX_LINE_BYTES))


def read_log(path: Path) -> Log:
    if path.stat().st_size > MAX_LOG_MB * 10**6:
        raise InputError(f"{path} is over the limit of {MAX_LOG_MB} MB for a log. Check that it is the right file.")
    with path.open("rb") as file:
        header = decode_header(path, first := _bare(file.readline(MAX_LINE_BYTES)))
        events, damage, torn = _read_events(file, header)
        whole_bytes = file.tell() - len(torn)
    if not is_sealed(first):
        damage.insert(0, Damage(1, "was altered after it was written"))
    for upgrade in upgrades(descriptor_of(header.protocol.task), header.version):
        events = upgrade.events(header.protocol, events)
    later_kinds = tuple(sorted({event.kind for event in events if type(event) is ev.Later}))
    return Log(path, header, events, damage, bool(torn), whole_bytes, later_kinds)


class _AnyEvent(msgspec.Struct):
    """What a line of every kind has."""

    type: Annotated[str, msgspec.Meta(pattern=r"^\w{1,40}\Z")]
    seq: ev.Seq
    t: ev.Seconds


@cache
def decoder(task: str) -> Callable[[bytes], ev.Event | None]:
    """From a line without its ending to its event, or to None if the line is not as hridesk wrote it."""
    kinds = {kind.__struct_config__.tag: kind for kind in (*ev.LOGGED, *descriptor_of(task).events)}
    decode_known = msgspec.json.Decoder(reduce(or_, kinds.values())).decode

    def decode(line: bytes) -> ev.Event | None:
        if not is_sealed(line):
            return None
        try:
            event: ev.Event = decode_known(line)
        except (ValueError, RecursionError):
            return of_a_later_kind(line)
        return event

    def of_a_later_kind(line: bytes) -> ev.Later | None:
        try:
            event = msgspec.json.decode(line, type=_AnyEvent)
        except (ValueError, RecursionError):
            return None
        return None if event.type in kinds else ev.Later(seq=event.seq, t=event.t, kind=event.type)

    return decode


def _read_events(file: BinaryIO, header: Header) -> tuple[list[ev.Event], list[Damage], bytes]:
    """Returns a torn last line too. One Damaged event stands for each run of lines that cannot be used."""
    decode, is_valid = decoder(header.protocol.task), Validity(make_task(header.protocol, header.seed)).of_event
    events: list[ev.Event] = []
    damage: list[Damage] = []
    seq, t, in_damage, torn = 0, 0.0, False, b""
    for number, line in enumerate(_lines(file), 2):
        if not (bare := line.rstrip()):
            continue
        if (event := decode(bare)) is None or not is_valid(event):
            if not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES:
                torn = line
                continue
            damage.append(Damage(number, _UNFIT if is_sealed(bare) else "is damaged or altered"))
            if not in_damage:
                events.append(ev.Damaged(seq=seq, t=t))
            in_damage = True
        elif event.seq <= seq:
            damage.append(Damage(number, "is out of order"))
        else:
            if event.seq > seq + 1 and not in_damage:
                damage.append(Damage(number, f"follows a gap: event {seq + 1} is missing"))
                events.append(ev.Damaged(seq=seq, t=t))
            events.append(event)
            seq, t, in_damage = event.seq, event.t, False
    return events, damage, torn


def _lines(file: BinaryIO) -> Iterator[bytes]:
    return iter(lambda: file.readline(MAX_LINE_BYTES), b"")


def _bare(first_line: bytes) -> bytes:
    return first_line.removeprefix(b"\xef\xbb\xbf").rstrip()
