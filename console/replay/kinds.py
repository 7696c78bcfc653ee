"""The kinds of event that replay can filter by and jump to."""

from collections.abc import Callable

from console.session import events as ev

KINDS: dict[str, Callable[[ev.Event], bool]] = {
    "all": lambda e: True,
    "code": lambda e: isinstance(e, ev.Coded | ev.Observed | ev.Corrected),
    "override": lambda e: isinstance(e, ev.Acted) and e.chosen_by == "wizard",
    "note": lambda e: isinstance(e, ev.Noted | ev.Synced | ev.Uttered),
    "stop": lambda e: isinstance(e, ev.Held) and e.cause in ("stop", "pause"),
    "fault": lambda e: (
        isinstance(e, ev.Refused | ev.TimedOut | ev.Damaged) or (isinstance(e, ev.Held) and e.cause == "fault")
    ),
}
