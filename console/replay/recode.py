"""Corrections made after the session. They are appended, and no earlier line changes."""

from datetime import datetime
from pathlib import Path

from msgspec.structs import replace

from console.basics.errors import InputError
from console.log.reader import Log
from console.log.writer import reopen_log
from console.session import events as ev
from console.session import intents, rules


def recode(path: Path, correction: intents.Correct) -> Log:
    """`correction.target` is a number in the log. Returns the log as it then stands."""
    if not (correction.by.strip() and correction.why.strip()):
        raise InputError("A correction after the session needs who made it and why.")
    log, writer = reopen_log(path)
    try:
        task, session = log.fold((stream := log.corrected()).events)
        target = correction.target and stream.number_of(correction.target)
        *_, event = rules.respond(task, session, replace(correction, target=target), session.t)
        if isinstance(event, ev.Ignored):
            raise InputError(f"Nothing was changed: {event.reason}.")
        assert isinstance(event, ev.Corrected)
        when = datetime.now().astimezone().isoformat(timespec="seconds")
        event = replace(event, seq=log.events[-1].seq + 1, target=stream.logged_as(event.target), when=when)
        writer.append(event)
    finally:
        if not (saved := writer.close()):
            writer.abandon()
    if not saved:
        raise InputError(f"{writer.failure} The correction may not be in it, so open the log again and look.")
    return replace(log, events=[*log.events, event], torn=False)
