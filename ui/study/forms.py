"""The forms by which a lab changes its study. Each ends in one entry of the ledger."""

import secrets
from collections.abc import Callable
from typing import Literal, cast

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from console.basics.errors import InputError
from console.study import ledger
from console.study.amend import amend, read_span
from console.study.folder import Study
from console.study.records import Records, carry_text, consent_text
from console.study.withdrawal import Withdrawal, withdraw
from ui.study.dialog import BY, FormDialog, Values, choice, text

_CONSENTS = {consent_text(consent): consent for consent in (True, None, False)}
Fields = dict[str, QLineEdit | QComboBox]


class Forms:
    def __init__(self, parent: QWidget, study: Study, changed: Callable[[], None]) -> None:
        self._parent, self._study, self._changed = parent, study, changed

    def _open(self, title: str, words: str, fields: Fields, act: Callable[[Values], None], listing: str = "") -> None:
        dialog = FormDialog(self._parent, title, words, fields, act, listing)
        dialog.accepted.connect(self._changed)
        dialog.open()

    def _ask(self, title: str, words: str, fields: Fields, entry: Callable[[Values], ledger.Entry]) -> None:
        self._open(title, words, fields, lambda values: amend(self._study, entry(values)))

    def enrol(self, records: Records, participant: str = "") -> None:
        def entry(values: Values) -> ledger.Entry:
            if (name := participant or values["ID"]) in records.consent and not participant:
                raise InputError(f"{name} is on the roster already.")
            return ledger.Enrolled(participant=name, consent=_CONSENTS[values["Consent"]], by=values[BY])

        fields: Fields = {} if participant else {"ID": text("Such as P03. Never a name")}
        fields["Consent"] = choice({c: c for c in _CONSENTS}, consent_text(records.consent.get(participant)))
        words = "With consent refused, no session can be run, and earlier ones are left out of results."
        self._ask(f"Record consent for {participant}" if participant else "Add the participant", words, fields, entry)

    def exclude(self, session: str) -> None:
        def entry(values: Values) -> ledger.Entry:
            span, visit = read_span(values["From"], values["To"]), values["It was"] == "visit"
            return ledger.Excluded(
                session=session, reason=values["Reason"], span=span, was_a_visit=visit, by=values[BY]
            )

        fields: Fields = {"Reason": text(), "From": text("mm:ss. Empty for the whole session"), "To": text("mm:ss")}
        fields["It was"] = choice({"visit": "A visit, which keeps its number", "false": "A false start, and no visit"})
        words = f"Leave {session}, or a span of it, out of results, study exports and later models. The log is kept."
        self._ask("Exclude", words, fields, entry)

    def reinstate(self, session: str) -> None:
        self._ask(
            "Reinstate",
            f"Lift every exclusion of {session}. The history keeps them.",
            {"Reason": text()},
            lambda v: ledger.Reinstated(session=session, reason=v["Reason"], by=v[BY]),
        )

    def move(self, session: str) -> None:
        self._ask(
            "Move",
            f"File {session} under another ID. Visits are numbered again, and the log itself does not change.",
            {"Right ID": text(), "Reason": text()},
            lambda v: ledger.Moved(session=session, participant=v["Right ID"], reason=v["Reason"], by=v[BY]),
        )

    def incident(self, session: str) -> None:
        def entry(values: Values) -> ledger.Entry:
            kind = cast(Literal["adverse event", "early end"], values["Kind"])
            return ledger.Incident(session=session, kind=kind, reason=values["What happened"], by=values[BY])

        kinds = choice({kind: kind for kind in ("adverse event", "early end")})
        self._ask(
            "Record",
            f"This goes into the report. {session} still counts.",
            {"Kind": kinds, "What happened": text()},
            entry,
        )

    def carry(self, records: Records) -> None:
        options = {"" if count is None else str(count): carry_text(count) for count in (None, 1, 2, 3, 4, 0)}
        self._ask(
            "Set carry-over",
            "What each participant’s model starts from at their next visit.",
            {"Start from": choice(options, "" if records.carry is None else str(records.carry))},
            lambda v: ledger.CarrySet(visits=int(v["Start from"]) if v["Start from"] else None, by=v[BY]),
        )

    def allocate(self) -> None:
        def entry(values: Values) -> ledger.Entry:
            if (seed := values["Seed"]) and not (seed.isdecimal() and len(seed) < 16):
                raise InputError("The seed must be a whole number of up to 15 digits.")
            return ledger.AllocationPlanned(seed=int(seed) if seed else secrets.randbelow(10**9), by=values[BY])

        words = "Each participant gets an arm at their first teaching session, in shuffled blocks of three."
        self._ask("Allocate arms", words, {"Seed": text("Drawn at random")}, entry)

    def blind(self, records: Records) -> None:
        words = (
            "Hide the arm, and all that gives it away, in set-up, live, replay and results. Sessions then run in auto."
        )
        self._ask(
            "Unblind" if records.blind else "Blind",
            "Show the arms again. The report will say who did, and when." if records.blind else words,
            {},
            lambda v: ledger.BlindSet(blind=not records.blind, by=v[BY]),
        )

    def withdraw(self, plan: Withdrawal) -> None:
        def act(values: Values) -> None:
            if values["Type their ID"] != plan.participant:
                raise InputError(f"Type {plan.participant} to confirm.")
            withdraw(self._study, plan, values[BY])

        going = ["Their entries in the roster and history", *map(str, plan.files)]
        listing = "\n".join(["WILL BE DELETED", *going, "", "LEFT FOR YOU TO SEE TO", *plan.beyond])
        words = f"Withdrawing {plan.participant} deletes their data for good."
        self._open("Withdraw and delete", words, {"Type their ID": text()}, act, listing)
