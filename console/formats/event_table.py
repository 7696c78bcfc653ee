"""The events table: every line of a log, in a spreadsheet's shape."""

from collections.abc import Iterator

import msgspec

from console.log.reader import Log
from console.narration import describe

HEADINGS = ("participant", "session", "seq", "time", "origin", "type", "code", "corrected", "action", "text", "details")
_OWN_COLUMN = ("seq", "t", "origin", "type", "code", "action", "values")


def event_rows(log: Log) -> Iterator[tuple[object, ...]]:
    task, session = log.fold()
    for event in log.events:
        fields = msgspec.to_builtins(event)
        code = session.code(event.seq) if "code" in fields else None
        details = {name: value for name, value in fields.items() if name not in _OWN_COLUMN}
        yield (
            log.header.participant,
            log.path.stem,
            event.seq,
            fields.get("opened", event.t),
            event.origin,
            event.type,
            fields.get("code"),
            code.value if code else None,
            fields.get("action"),
            fields["text"] if "text" in fields else describe(task, session, event),
            msgspec.json.encode(details).decode() if details else "",
        )
