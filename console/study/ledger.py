"""`ledger.ndjson`: what a lab says about its participants and sessions, appended and never edited."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import reduce
from operator import or_
from pathlib import Path
from typing import Literal

import msgspec
from filelock import FileLock, Timeout

from console.basics.errors import InputError
from console.files.whole import write_whole
from console.log.lines import is_sealed, seal

VERSION = 1
MAX_MB = 100


def _now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


class Entry(msgspec.Struct, frozen=True, kw_only=True, tag_field="type"):
    version: int = VERSION
    when: datetime = msgspec.field(default_factory=_now)
    by: str = ""


class Enrolled(Entry, frozen=True, kw_only=True, tag="enrolled"):
    """A participant joins, or their consent changes. None means that it has not been recorded."""

    participant: str
    consent: bool | None = None


class AllocationPlanned(Entry, frozen=True, kw_only=True, tag="allocation"):
    seed: int


class Allocated(Entry, frozen=True, kw_only=True, tag="allocated"):
    participant: str  # empty once they have withdrawn, which keeps later allocations where they were
    arm: str


class CarrySet(Entry, frozen=True, kw_only=True, tag="carry"):
    visits: int | None  # how many of the latest; None for all


class BlindSet(Entry, frozen=True, kw_only=True, tag="blind"):
    blind: bool


class MarkedExample(Entry, frozen=True, kw_only=True, tag="example"):
    pass


class Excluded(Entry, frozen=True, kw_only=True, tag="excluded"):
    session: str
    reason: str
    span: tuple[float, float] | None = None  # None for the whole session
    was_a_visit: bool = True  # false for a false start, which then takes no visit number


class Reinstated(Entry, frozen=True, kw_only=True, tag="reinstated"):
    """Lifts every earlier exclusion of the session."""

    session: str
    reason: str


class Moved(Entry, frozen=True, kw_only=True, tag="moved"):
    session: str
    participant: str
    reason: str


class Incident(Entry, frozen=True, kw_only=True, tag="incident"):
    session: str
    kind: Literal["adverse event", "early end"]
    reason: str


class Withdrawn(Entry, frozen=True, kw_only=True, tag="withdrawn"):
    """Names nobody."""


class Derived(Entry, frozen=True, kw_only=True, tag="derived"):
    """An export or report that holds these sessions' data, so that a withdrawal can find it."""

    file: str
    sha256: str
    sessions: tuple[str, ...]


class _Stamp(msgspec.Struct):
    version: int
    type: str = ""


_KINDS = {kind.__struct_config__.tag for kind in Entry.__subclasses__()}
_decode = msgspec.json.Decoder(reduce(or_, Entry.__subclasses__())).decode


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "ledger.ndjson"

    def read(self) -> list[Entry]:
        return [self._entry(number, line) for number, line in enumerate(self._lines(), 1) if line]

    def append(self, *entries: Entry) -> None:
        self.rewrite(lambda earlier: [*earlier, *entries])

    def rewrite(self, change: Callable[[list[Entry]], list[Entry]]) -> None:
        with self._locked():
            write_whole(self.path, b"".join(map(seal, change(self.read()))))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            held = FileLock(self.path.with_name(".ledger.lock"), timeout=5).acquire()
        except Timeout as error:
            raise InputError(f"Another console is changing {self.path}. Try again in a moment.") from error
        with held:
            yield

    def _lines(self) -> list[bytes]:
        if not self.path.exists():
            return []
        if self.path.stat().st_size > MAX_MB * 10**6:
            raise InputError(f"{self.path} is over the limit of {MAX_MB} MB. Restore it from a backup.")
        return self.path.read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines()

    def _entry(self, number: int, line: bytes) -> Entry:
        try:
            if (stamp := msgspec.json.decode(line, type=_Stamp)).version > VERSION:
                raise InputError(f"{self.path} has study format version {stamp.version}. Update hridesk to open it.")
            if stamp.type not in _KINDS and is_sealed(line):  # it could bear on consent, so it is not passed over
                raise InputError(
                    f"{self.path}: line {number} is of a later kind ({stamp.type[:40]}). Update hridesk to open it."
                )
            if is_sealed(line):
                entry: Entry = _decode(line)
                return entry
        except (ValueError, RecursionError):
            pass
        raise InputError(f"{self.path}: line {number} is damaged or was edited. Restore the file from a backup.")
