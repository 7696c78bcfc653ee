"""A second copy of a log that cannot be written, kept in hridesk's own folder until the study has all of it."""

import os
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread

from console.basics.errors import InputError
from console.files.folders import rescue_folder
from console.files.whole import write_whole

RESTORE_S = 2.0
_ORIGIN = ".origin"  # beside each copy, a file with the path of its log


class Rescue:
    """Its disk may be the very one that is failing, so it works in a thread and claims only what it has stored."""

    def __init__(self, log: Path) -> None:
        self.copy = _copy_of(log)
        self._log = log.absolute()
        self._kept = 0
        self._thread: Thread | None = None

    def holds(self, contents: bytearray) -> bool:
        return self._kept == len(contents)

    def keep(self, contents: bytearray) -> None:
        """Returns at once. Call it again until it `holds` them."""
        if not self.holds(contents) and not (self._thread and self._thread.is_alive()):
            self._thread = Thread(target=self._write, args=(bytes(contents),), name="log", daemon=True)
            self._thread.start()

    def discard(self) -> None:
        """The log is whole and closed."""
        if self._thread:
            self._thread.join(timeout=1.0)
            self._thread, self._kept = None, 0
            with suppress(OSError):
                _remove(self.copy)

    def _write(self, data: bytes) -> None:
        with suppress(OSError):
            self.copy.parent.mkdir(parents=True, exist_ok=True)
            write_whole(self.copy.with_suffix(_ORIGIN), os.fsencode(self._log))
            write_whole(self.copy, data)
            self._kept = len(data)


def restore_rescued() -> list[str]:
    """Completes each log that has a rescued copy, and returns what the user should know."""
    notices = []
    for origin in sorted(rescue_folder().glob(f"*{_ORIGIN}")):
        copy, log = origin.with_suffix(".jsonl"), Path(os.fsdecode(origin.read_bytes()))
        answer: SimpleQueue[str] = SimpleQueue()
        # Its disk may still be stalled, which must not keep the next session from starting on another.
        Thread(target=_try_to_restore, args=(copy, log, answer), name="log", daemon=True).start()
        try:
            notices.append(answer.get(timeout=RESTORE_S))
        except Empty:
            notices.append(_waiting(copy, log, "its disk is not answering"))
    return list(filter(None, notices))


def check_nothing_waits(log: Path) -> None:
    """Lines added to a log that lacks its rescued ones would take their place for good."""
    copy = _copy_of(log)
    if copy.with_suffix(_ORIGIN).exists() and copy.exists() and not log.read_bytes().startswith(copy.read_bytes()):
        raise InputError(f"{log} lacks lines that wait in {copy}. Free some space on its disk, then try again.")


def _try_to_restore(copy: Path, log: Path, answer: SimpleQueue[str]) -> None:
    try:
        answer.put(_restore(copy, log))
    except InputError:  # a console is still writing it
        answer.put("")
    except OSError as error:
        answer.put(_waiting(copy, log, str(error.strerror)))


def _copy_of(log: Path) -> Path:
    return rescue_folder() / log.name


def _waiting(copy: Path, log: Path, why: str) -> str:
    return f"{log} lacks lines that wait in {copy}, and cannot be completed yet ({why})."


def _restore(copy: Path, log: Path) -> str:
    from console.log.locks import locked  # slow to import, and every command comes by here

    rescued, notice = copy.read_bytes() if copy.exists() else b"", ""
    if rescued:
        with log.open("r+b") as file, locked(log):
            there = file.read()
            if not (there.startswith(rescued) or rescued.startswith(there)):
                return f"{log} and its rescued copy {copy} each have lines of their own. Keep one, and remove the copy."
            if missing := rescued[len(there) :]:
                file.write(missing)
                file.flush()
                notice = f"{log} is whole again, from its rescued copy."
            os.fsync(file.fileno())
    _remove(copy)
    return notice


def _remove(copy: Path) -> None:
    for file in (copy, copy.with_suffix(_ORIGIN)):
        file.unlink(missing_ok=True)
