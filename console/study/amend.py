"""Changes to a study. Each is checked, then appended to the ledger with who made it and when."""

from msgspec.structs import replace

from console.basics.errors import InputError
from console.basics.wording import clock_text
from console.files.times import seconds
from console.study import ledger
from console.study.folder import Study, check_participant
from console.study.visits import Period, list_visits, owners


def amend(study: Study, entry: ledger.Entry) -> None:
    if not getattr(entry, "reason", "given").strip():
        raise InputError("Give a reason. It is kept in the study’s history, and shown in its report.")
    if (name := getattr(entry, "session", None)) and not (study.sessions / f"{name}.jsonl").exists():
        raise InputError(f"{study.sessions} no longer has the session {name}. Check that the folder is still there.")
    with study.in_use():
        records, entries = study.records(), [entry]
        if isinstance(entry, ledger.Enrolled | ledger.Moved):
            participant = check_participant(entry.participant, [*records.consent, *owners(study, records).values()])
            entries = [replace(entry, participant=participant)]
            if isinstance(entry, ledger.Moved) and participant not in records.consent:
                entries.append(ledger.Enrolled(participant=participant, by=entry.by))
        if isinstance(entry, ledger.Excluded) and entry.span:
            (visit,) = list_visits(records, {study.sessions / f"{entry.session}.jsonl": ""})
            if entry.span[0] > visit.seconds:
                raise InputError(f"That session ends at {clock_text(visit.seconds)}, before the span begins.")
            if not entry.was_a_visit:
                raise InputError("A false start is excluded whole. Leave From and To empty.")
        if isinstance(entry, ledger.AllocationPlanned) and records.seed is not None:
            raise InputError("This study’s allocation is stored already, and is never drawn again.")
        study.ledger.append(*entries)


def read_span(start: str, end: str) -> Period | None:
    """Times as in a table. With both empty, there is no span: the whole session is meant."""
    if not start.strip() and not end.strip():
        return None
    first, last = seconds("The span", "From", start.strip()), seconds("The span", "To", end.strip())
    if not 0 <= first < last:
        raise InputError("The span must end after it starts, and cannot start before 00:00.")
    return first, last
