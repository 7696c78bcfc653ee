"""A robot's address together with the protocol's `[robot]` table: all that a driver is told before it connects."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import TypeVar
from urllib.parse import parse_qsl, urlsplit

import msgspec
from msgspec import Struct

from hardware.commands import RobotError

T = TypeVar("T", bound=Struct)


class Address(Struct, frozen=True):
    """A malformed `url` is reported by raising ValueError, and a bad setting by raising RobotError."""

    url: str
    settings: Mapping[str, str | float]
    gestures: tuple[str, ...] = ()  # those that the protocol uses

    def place(self, usual_port: int = 0) -> tuple[str, int]:
        parts = urlsplit(self.url)
        host, port = parts.hostname, usual_port if parts.port is None else parts.port
        if not host or not port or parts.path.strip("/") or parts.username or parts.fragment:
            raise ValueError(self.url)
        host.encode("idna")  # raises a ValueError for a name that could never be looked up
        return host, port

    def options(self, kind: type[T], families: tuple[str, ...] = ()) -> T:
        """The settings named by the fields of `kind`. Those in the address replace those in the table.

        The table may also serve other robots, so a strange name there is refused only if it looks like a slip.
        """
        known, query = kind.__struct_fields__, self._query()
        for name in (*query, *self.settings):
            if name in known or name.partition("_")[0] in families:
                continue
            near = get_close_matches(name, known, n=1, cutoff=0.8)
            if near or name in query:
                choices = ", ".join([*known, *(f"{family}_NAME" for family in families)])
                advice = f"Did you mean {near[0]}?" if near else f"Use one of: {choices}."
                raise RobotError(f"This robot has no setting {name!r}. {advice}")
        try:
            return msgspec.convert({**self.settings, **query}, kind, strict=False)
        except msgspec.ValidationError as error:
            problem, _, name = str(error).partition(" - at `$.")
            raise RobotError(
                f"The robot setting {name.rstrip('`')} is wrong. {problem}. Correct it in the address or under [robot]."
            ) from error

    def family(self, prefix: str) -> dict[str, str]:
        """The settings called `prefix_NAME`, by NAME."""
        given = {**self.settings, **self._query()}
        return {k.removeprefix(f"{prefix}_"): str(v) for k, v in given.items() if k.startswith(f"{prefix}_")}

    def _query(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.url).query, keep_blank_values=True))


def look_up_gesture(name: str, known: Mapping[str, str]) -> tuple[str, list[str]]:
    """The entry for a gesture, and the words left over: `place_red_1_2` falls to `place`, with red, 1 and 2."""
    words = name.split("_")
    for length in range(len(words), 0, -1):
        if (start := "_".join(words[:length])) in known:
            return known[start], words[length:]
    raise RobotError(f"The robot has no gesture {name}. Define do_{name} in the protocol's [robot] table.")
