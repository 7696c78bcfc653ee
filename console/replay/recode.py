"""Corrections made after the session. They are appended, and no earlier line changes."""

from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from console import events as ev
from console import intents, rules
from console.errors import InputError
from console.log.reader import Log
from console.log.writer import reopen_log


def recode(path: Path, correction: intents.Correct) -> Log:
    """Returns the log as it then stands."""
    if not (correction.by.strip() and correction.why.strip()):
        raise InputError("A correction after the session needs who made it and why.")
    log, writer = reopen_log(path)
    try:
        task, session = log.fold()
        *_, event = rules.respond(task, session, correction, session.t)
        if isinstance(event, ev.Ignored):
            raise InputError(f"Nothing was changed: {event.reason}.")
        event = replace(event, seq=session.seq + 1, when=datetime.now().astimezone().isoformat(timespec="seconds"))
        writer.append(event)
    finally:
        if not (saved := writer.close()):
            writer.abandon()
    if not saved:
        raise InputError(f"{writer.failure} The correction may not be in it, so open the log again and look.")
    return replace(log, events=[*log.events, event], torn=False)
