"""A coding, whichever program made it: codes on a clock."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from console.basics.wording import clock_text

MOST_NOTICES = 5


class Mark(Struct, frozen=True, gc=False, omit_defaults=True):
    onset: float
    code: str
    duration: float = 0.0  # 0 for a moment, and for a state whose end is not known
    subject: str = ""


class Coding(Struct, frozen=True):
    marks: list[Mark]  # in order of onset
    notices: list[str] = []
    zero: float = 0.0  # what this coding's clock read when the video began


class Edge(Struct, frozen=True, gc=False):
    """A line of a file in which a state is a start and a stop. With `either`, the two take turns."""

    t: float
    code: str
    subject: str
    modifier: str
    kind: Literal["point", "start", "stop", "either"]


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A code or a name, without what differs between two typings of it."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def coding_of(marks: Iterable[Mark], notices: list[str], zero: float = 0.0) -> Coding:
    more = [f"And {len(notices) - MOST_NOTICES} more of the kind."] if len(notices) > MOST_NOTICES else []
    return Coding(sorted(marks, key=lambda mark: mark.onset), [*notices[:MOST_NOTICES], *more], zero)


def left_open(code: str, t: float) -> str:
    return f"{code} starts at {clock_text(t, tenths=True)} and never stops. Its onset is kept, with no duration."


def join_edges(edges: Iterable[Edge], zero: float) -> Coding:
    marks, notices = [], []
    running: dict[tuple[str, str, str], Edge] = {}
    unstopped = []
    for edge in sorted(edges, key=lambda edge: edge.t):
        if edge.kind == "point":
            marks.append(Mark(edge.t, edge.code, subject=edge.subject))
            continue
        start = running.pop(key := (plain(edge.subject), plain(edge.code), plain(edge.modifier)), None)
        if start and edge.kind != "start":
            marks.append(Mark(start.t, start.code, round(edge.t - start.t, 6), start.subject))
        elif edge.kind == "stop":
            notices.append(f"{edge.code} stops at {clock_text(edge.t, tenths=True)} without a start, and is left out.")
        else:
            unstopped += [start] if start else []
            running[key] = edge
    for edge in (*unstopped, *running.values()):
        marks.append(Mark(edge.t, edge.code, subject=edge.subject))
        notices.append(left_open(edge.code, edge.t))
    return coding_of(marks, notices, zero)
