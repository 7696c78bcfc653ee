"""Framing for the robot wire protocol, version 1: `BODY*HH` lines, and the robot's wrapping clock."""

import re
from functools import reduce
from operator import xor

VERSION = 1
MAX_LINE_BYTES = 512
LEASE_MS = 400
MAX_LEASE_MS = 1000
CLOCK_WRAP = 2**32

_BREAKS = re.compile(r"\r\n|[\x00-\x1f\x7f\x85\u2028\u2029]")


def _checksum(body: bytes) -> bytes:
    return b"%02X" % reduce(xor, body, 0)


def frame(body: str) -> bytes:
    """One line. Line breaks and control characters become spaces, so text can never start a second command."""
    data = _BREAKS.sub(" ", body).encode(errors="replace")
    return b"%s*%s\n" % (data, _checksum(data))


def unframe(line: bytes) -> str | None:
    """The body of a line without its ending, or None if it is too long or its checksum is wrong."""
    body, star, checksum = line.rpartition(b"*")
    sound = star and len(line) < MAX_LINE_BYTES and checksum == _checksum(body)
    return body.decode(errors="replace") if sound else None


class Lines:
    """Cuts a byte stream into bodies. A damaged line is None; an endless one is dropped as it grows."""

    def __init__(self) -> None:
        self._partial = b""

    def feed(self, data: bytes) -> list[str | None]:
        *whole, self._partial = (self._partial + data).split(b"\n")
        if len(self._partial) > MAX_LINE_BYTES:
            whole.append(self._partial)
            self._partial = b""
        return [unframe(line) for raw in whole if (line := raw.removesuffix(b"\r"))]


def ms_between(earlier: int, later: int) -> int:
    """`later - earlier` on a clock that wraps, negative if `later` is in fact the earlier reading."""
    return (later - earlier + CLOCK_WRAP // 2) % CLOCK_WRAP - CLOCK_WRAP // 2
