"""What a study's ledger adds up to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from console.basics.draws import uniform
from console.basics.errors import InputError
from console.basics.wording import clock_text
from console.study import ledger


@dataclass
class Records:
    history: list[ledger.Entry] = field(default_factory=list)
    consent: dict[str, bool | None] = field(default_factory=dict)  # has everyone on the roster
    seed: int | None = None
    arms: dict[str, str] = field(default_factory=dict)
    allocations: int = 0
    carry: int | None = None
    blind: bool = False
    example: bool = False
    moved: dict[str, str] = field(default_factory=dict)
    exclusions: dict[str, list[ledger.Excluded]] = field(default_factory=dict)
    incidents: dict[str, list[ledger.Incident]] = field(default_factory=dict)

    @property
    def participant_noun(self) -> str:
        return "simulated participant" if self.example else "participant"

    def arm_for(self, participant: str, arms: Sequence[str]) -> str | None:
        """Theirs, or else the next one: the arms come in blocks, each a seeded shuffle of all of them."""
        if participant in self.arms or self.seed is None:
            return self.arms.get(participant)
        block, place = divmod(self.allocations, len(arms))
        return arms[int(uniform(len(arms), self.seed, "allocation", block).argsort()[place])]

    def check_consent(self, participant: str) -> None:
        if self.consent.get(participant) is False:
            raise InputError(f"{participant} has refused consent. If that has changed, record it on the home screen.")


def fold(entries: Iterable[ledger.Entry]) -> Records:
    records = Records()
    for entry in entries:
        records.history.append(entry)
        match entry:
            case ledger.Enrolled():
                records.consent[entry.participant] = entry.consent
            case ledger.AllocationPlanned() if records.seed is None:
                records.seed = entry.seed
            case ledger.Allocated():
                records.arms.setdefault(entry.participant, entry.arm)
                records.allocations += 1
            case ledger.CarrySet():
                records.carry = entry.visits
            case ledger.BlindSet():
                records.blind = entry.blind
            case ledger.MarkedExample():
                records.example = True
            case ledger.Moved():
                records.moved[entry.session] = entry.participant
            case ledger.Excluded():
                records.exclusions.setdefault(entry.session, []).append(entry)
            case ledger.Reinstated():
                records.exclusions.pop(entry.session, None)
            case ledger.Incident():
                records.incidents.setdefault(entry.session, []).append(entry)
    return records


def history_rows(records: Records) -> list[list[str]]:
    """When, who and what, newest first."""
    told = ((entry, tell(entry, records.blind)) for entry in reversed(records.history))
    return [[f"{entry.when:%Y-%m-%d %H:%M}", entry.by, words] for entry, words in told if words]


def tell(entry: ledger.Entry, blind: bool = False) -> str:
    match entry:
        case ledger.Enrolled():
            return f"{entry.participant}: consent {consent_text(entry.consent)}"
        case ledger.AllocationPlanned():
            return "Allocation to arms began" + ("" if blind else f", with seed {entry.seed}")
        case ledger.Allocated():
            return f"{entry.participant or 'A withdrawn participant'} was allocated" + (
                "" if blind else f" to {entry.arm}"
            )
        case ledger.CarrySet():
            return f"Models rest on {carry_text(entry.visits)}"
        case ledger.BlindSet():
            return "The study was blinded" if entry.blind else "The study was unblinded"
        case ledger.Excluded():
            span = f" from {clock_text(entry.span[0], True)} to {clock_text(entry.span[1], True)}" if entry.span else ""
            return f"{entry.session} was excluded{span}{'' if entry.was_a_visit else ', as no visit'}: {entry.reason}"
        case ledger.Reinstated():
            return f"{entry.session} was reinstated: {entry.reason}"
        case ledger.Moved():
            return f"{entry.session} was moved to {entry.participant}: {entry.reason}"
        case ledger.Incident():
            return f"{entry.session}, {entry.kind}: {entry.reason}"
        case ledger.Withdrawn():
            return "A participant withdrew, and their data was removed"
    return ""


def consent_text(consent: bool | None) -> str:
    return "not recorded" if consent is None else "given" if consent else "refused"


def carry_text(visits: int | None) -> str:
    named = {None: "all earlier visits", 0: "no earlier visit", 1: "the latest visit"}
    return named.get(visits, f"the latest {visits} visits")
