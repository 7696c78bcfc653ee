"""A session's second codings. Each is a small file beside the log, named after it, so a withdrawal takes it too."""

import os
import re
from pathlib import Path

import msgspec

from console.basics.errors import InputError
from console.files.text import read_bytes
from console.files.whole import write_whole
from console.formats.marks import Coding
from console.study.video_link import load_link

MAX_MB = 100
CODED_HERE = "coded blind in hridesk"
_STORED = re.compile(r"(.+)\.coding-[\w-]+\.json")


class SecondCoding(msgspec.Struct, frozen=True):
    """Times are the video's, so the codes stay with the picture if it is lined up again."""

    coder: str
    source: str
    coding: Coding
    offset: float | None = None  # its time when the session's clock read 0, if it does not follow the video
    watched: tuple[float, float] | None = None  # the stretch that it covers, if not all

    def offset_from(self, log: Path) -> float:
        if self.offset is not None:
            return self.offset
        return link.offset + self.coding.zero if (link := load_link(log)) else 0.0


def coding_file(log: Path, coder: str) -> Path:
    if not (name := re.sub(r"\W+", "-", coder.casefold()).strip("-")[:40]):
        raise InputError("A second coding needs its coder’s name or initials. Give them.")
    return log.with_name(f"{log.stem}.coding-{name}.json")


def is_stored(path: Path) -> bool:
    return bool(_STORED.fullmatch(path.name))


def stored(log: Path) -> list[Path]:
    names = (_STORED.fullmatch(name) for name in os.listdir(log.parent))  # noqa: PTH208 (a study asks once a session)
    return sorted(log.with_name(name[0]) for name in names if name and name[1] == log.stem)


def load(file: Path) -> SecondCoding:
    try:
        return msgspec.json.decode(read_bytes(file, MAX_MB), type=SecondCoding)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file} is damaged ({error}). Restore it from a backup, or remove it.") from error


def earlier(log: Path, coder: str, source: str) -> SecondCoding | None:
    """This coder's work so far. Work from another source is never replaced."""
    if not (file := coding_file(log, coder)).exists():
        return None
    if (found := load(file)).source != source:
        raise InputError(f"{found.coder} already has a coding of this session ({found.source}). Use another name.")
    return found


def save(log: Path, second: SecondCoding) -> Path:
    earlier(log, second.coder, second.source)
    return write_whole(coding_file(log, second.coder), msgspec.json.encode(second))
