"""The study folder: where its logs and ledger are, and who may write there."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from console.basics.errors import USER_ERRORS, InputError
from console.session.header import Header
from console.study import ledger, records

_ID = re.compile(r"[^\W_](?:[\w .-]{0,38}[^\W_])?")


def check_participant(participant: str, known: Iterable[str] = ()) -> str:
    """The ID as it is stored. It becomes part of a file name, so it can hold nothing that a path could use."""
    clean = unicodedata.normalize("NFC", participant.strip())
    if not _ID.fullmatch(clean) or ".." in clean:
        raise InputError(
            f"{participant!r} cannot be a participant ID. Use up to 40 letters and digits, "
            "with - _ . or a space between them, such as P03."
        )
    alike = {other for other in known if other.casefold() == clean.casefold()}
    if alike and clean not in alike:
        raise InputError(f"This study already has {min(alike)}, which differs from {clean} only in case. Use that ID.")
    return clean


class Study:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sessions = folder / "sessions"
        self.ledger = ledger.Ledger(folder)

    @staticmethod
    def around(log: Path) -> "Study | None":
        folder = log.absolute().parent
        return Study(folder.parent) if folder.name == "sessions" else None

    @staticmethod
    def existing(folder: Path) -> "Study":
        if not (study := Study(folder)).logs():
            raise InputError(f"{folder} holds no sessions. Choose a study folder, which has its logs in sessions/.")
        return study

    def logs(self) -> list[Path]:
        return sorted(self.sessions.glob("[!.]*.jsonl"), key=str)

    def records(self) -> records.Records:
        return records.fold(self.ledger.read())

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """One console at a time runs a session in a study or changes it. Any number may read it."""
        try:
            self.sessions.mkdir(parents=True, exist_ok=True)
            held = FileLock(self.folder / ".console.lock", timeout=0, thread_local=False).acquire()
        except Timeout as error:
            raise InputError(f"Another console is using the study {self.folder}. End its session first.") from error
        except OSError as error:
            raise InputError(
                f"Nothing can be written in {self.folder} ({error.strerror}). Choose another folder."
            ) from error
        with held:
            yield

    def new_log(self, header: Header) -> Path:
        return unused_log(self.sessions, header)

    def note_derived(self, files: Iterable[Path], sessions: Iterable[str]) -> None:
        """Remember files made from these sessions. A study that cannot be written can still be exported."""
        names, home = tuple(sessions), self.folder.resolve()
        with suppress(*USER_ERRORS):
            made = {}
            for file in filter(Path.is_file, map(Path.resolve, files)):
                name = (file.relative_to(home) if file.is_relative_to(home) else file).as_posix()
                made[name] = ledger.Derived(file=name, sha256=sha256(file.read_bytes()).hexdigest(), sessions=names)
            self.ledger.rewrite(
                lambda old: [
                    *(e for e in old if not (isinstance(e, ledger.Derived) and e.file in made)),
                    *made.values(),
                ]
            )


def unused_log(folder: Path, header: Header) -> Path:
    stamp = f"{header.started:%Y-%m-%d_%H%M%S}"
    paths = (folder / f"{stamp}{f'-{n}' if n > 1 else ''}_{header.participant}.jsonl" for n in count(1))
    return next(path for path in paths if not path.exists())
