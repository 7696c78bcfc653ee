"""Removing a participant's data, and all that was derived from it. The only thing in hridesk that deletes."""

from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from console.basics.errors import USER_ERRORS, InputError
from console.files.folders import rescue_folder
from console.study import ledger
from console.study.folder import Study
from console.study.video_link import load_link
from console.study.visits import all_visits, owner_of


class Withdrawal(Struct, frozen=True):
    participant: str
    sessions: frozenset[str]
    files: tuple[Path, ...]  # what will go
    beyond: tuple[str, ...]  # what hridesk will not delete, and the lab must see to


def plan_withdrawal(study: Study, participant: str) -> Withdrawal:
    records = study.records()
    visits = all_visits(study, records)
    logs = [visit.path for visit in visits if visit.participant == participant]
    sessions = frozenset(log.stem for log in logs)
    others = {visit.path.stem for visit in visits} - sessions
    beside = (path for folder in (study.sessions, rescue_folder()) if folder.exists() for path in folder.iterdir())
    files = {path for path in beside if path.is_file() and _session_of(path, sessions | others) in sessions}
    beyond = [
        f"{log}, a rescued log with the same ID, which may belong to another study."
        for log in sorted(rescue_folder().glob("*.jsonl"))
        if log not in files and owner_of(log, records) == participant
    ]
    shared = {_video(visit.path) for visit in visits if visit.participant != participant}
    for video in filter(None, map(_video, logs)):
        if video.is_relative_to(study.folder.resolve()) and video not in shared:
            files.add(video)
        else:
            beyond.append(f"The video {video}, which lies outside the study or shows someone else too.")
    for entry in records.history:
        if isinstance(entry, ledger.Derived) and sessions & set(entry.sessions):
            if not (file := study.folder / entry.file).is_file():
                continue
            if sha256(file.read_bytes()).hexdigest() == entry.sha256:
                files.add(file)
            else:
                beyond.append(f"{file}, which has changed since hridesk wrote it.")
    for visit in visits:
        if visit.participant != participant and visit.header and sessions & {e.session for e in visit.header.earlier}:
            beyond.append(f"{visit.path.name}, which began from a session of theirs that was filed under its ID.")
    return Withdrawal(participant, sessions, tuple(sorted(files)), (*beyond, "Backups, and copies made by hand."))


def withdraw(study: Study, confirmed: Withdrawal, by: str) -> None:
    with study.in_use():
        if plan_withdrawal(study, confirmed.participant) != confirmed:
            raise InputError("The study changed while you were confirming, so nothing was removed. Try again.")
        # Logs go last, so that a withdrawal which fails halfway can be planned again from what is left.
        for file in sorted(
            confirmed.files, key=lambda file: (file.parent == study.sessions, file.stem in confirmed.sessions)
        ):
            file.unlink(missing_ok=True)
            _remove_emptied(file)
        study.ledger.rewrite(lambda entries: [*_without(entries, confirmed), ledger.Withdrawn(by=by)])


def _remove_emptied(file: Path) -> None:
    """An export's own folders are named after the participant."""
    if any(folder.name.startswith("sub-") for folder in file.parents[:3]):
        with suppress(OSError):
            for folder in file.parents[:3]:
                folder.rmdir()  # only ever succeeds on an empty one
                if folder.name.startswith("sub-"):
                    break


def _without(entries: list[ledger.Entry], gone: Withdrawal) -> list[ledger.Entry]:
    kept: list[ledger.Entry] = []
    for entry in entries:
        theirs = getattr(entry, "participant", None) == gone.participant
        if theirs and isinstance(entry, ledger.Allocated):
            kept.append(replace(entry, participant=""))
        elif not theirs and not gone.sessions & {getattr(entry, "session", ""), *getattr(entry, "sessions", ())}:
            kept.append(entry)
    return kept


def _session_of(path: Path, sessions: frozenset[str]) -> str:
    """Whatever belongs to a log is named after it. An ID may hold a dot, so the longest fit is the one."""
    name = path.name.removeprefix(".")
    while name and name not in sessions:
        name = name.rpartition(".")[0]
    return name


def _video(log: Path) -> Path | None:
    with suppress(*USER_ERRORS):
        if (link := load_link(log)) and Path(link.file).is_file():
            return Path(link.file)
    return None
