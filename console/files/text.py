"""Reads the files that people write: protocols, tables and codings."""

import io
from pathlib import Path

from charset_normalizer import from_bytes

from console.basics.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # in order of preference, since nearly any bytes pass as cp1252


def read_bytes(path: Path, limit_mb: int) -> bytes:
    with path.open("rb") as file:
        data = file.read(limit_mb * 10**6 + 1)
    if len(data) > limit_mb * 10**6:
        raise InputError(f"{path} is over the limit of {limit_mb} MB. Check that it is the right file.")
    return data


def as_text(path: Path, data: bytes) -> str:
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
    text = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if text is None:
        raise InputError(f"{path} is not a text file. Save it as plain text in UTF-8.")
    return io.StringIO(str(text), newline=None).read()


def read_text(path: Path, limit_mb: int) -> str:
    return as_text(path, read_bytes(path, limit_mb))
