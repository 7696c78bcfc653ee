"""Numbers as they are typed into tables."""

import math
import re

from console.basics.errors import InputError

_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.ASCII | re.IGNORECASE)


def number(place: str, column: str, cell: str) -> float:
    """A finite number, with a decimal point or a decimal comma. Neither is ever a mark between thousands."""
    text = cell.strip().replace("−", "-")
    if not text:
        raise InputError(f"{place}: {column} is empty. Write a number, such as 0.5.")
    if not _NUMBER.fullmatch(text) or not math.isfinite(value := float(text.replace(",", "."))):
        raise InputError(
            f"{place}: {column} is {cell[:40]!r}. Write a plain number such as 0.5, with no unit or thousands mark."
        )
    return value
