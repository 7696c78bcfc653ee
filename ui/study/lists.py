"""The rows of the home screen's two lists."""

from collections import Counter

from console.basics.wording import clock_text
from console.study.records import Records, consent_text
from console.study.visits import Visit

PEOPLE = ("ID", "Visits", "Consent", "Arm")
SESSIONS = ("Started", "Participant", "Visit", "Protocol", "Operator", "Length", "Status")


def people_rows(records: Records, visits: list[Visit]) -> list[list[str]]:
    """Everyone together comes first."""
    counts = Counter(visit.participant for visit in visits if visit.number)
    names = sorted({*records.consent, *(visit.participant for visit in visits)} - {""})
    had = ((v.participant, v.header.protocol.given_arm) for v in reversed(visits) if v.number and v.header)
    arms = records.arms | {name: arm for name, arm in had if arm}
    arms = dict.fromkeys(arms, "hidden") if records.blind else arms
    return [
        ["Everyone", str(counts.total()), "", ""],
        *([name, str(counts[name]), consent_text(records.consent.get(name)), arms.get(name, "")] for name in names),
    ]


def session_row(records: Records, visit: Visit) -> list[str]:
    header, name = visit.header, visit.path.stem
    if header is None:
        return [name, visit.participant, "", "", "", "", f"Cannot be read: {visit.left_out}"]
    status = [
        visit.status.title(),
        visit.left_out.removeprefix("it is ").removeprefix("it "),
        "a span is excluded" if visit.spans else "",
        f"filed as {header.participant}" if header.participant != visit.participant else "",
        *(incident.kind for incident in records.incidents.get(name, [])),
    ]
    return [
        f"{header.started:%Y-%m-%d %H:%M}",
        visit.participant,
        str(visit.number or ""),
        header.protocol.name,
        header.operator,
        clock_text(visit.seconds),
        " · ".join(filter(None, status)),
    ]
