"""What installed packages offer to hridesk, its own package included. Listing them runs none of their code."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points


@cache
def installed(group: str) -> dict[str, EntryPoint]:
    """By lower-case name. hridesk's own come first, and no other package can take their names."""
    found: dict[str, EntryPoint] = {}
    for entry in sorted(entry_points(group=f"hridesk.{group}"), key=lambda entry: (not _is_ours(entry), entry.name)):
        found.setdefault(entry.name.lower(), entry)
    return found


def _is_ours(entry: EntryPoint) -> bool:
    return entry.module.startswith(("console.", "ui."))
