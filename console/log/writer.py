"""Writes a log: to the operating system at once, and on to the disk from a thread of its own."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import FileIO
from pathlib import Path
from threading import Event, Thread

from filelock import FileLock, Timeout
from msgspec import Struct

from console.errors import InputError
from console.folders import rescue_folder
from console.header import Header
from console.log.lines import seal
from console.log.reader import Log, read_header, read_log

SYNC_S = 0.2


def _lock_file(path: Path) -> Path:
    path = path.resolve()
    return path.with_name(f".{path.name}.lock")


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """The right to write a log. The operating system takes it back if the console dies."""
    try:
        held = FileLock(_lock_file(path), timeout=0, thread_local=False).acquire()
    except Timeout as error:
        raise InputError(f"{path} is being written by another console. Close that one first.") from error
    with held:
        yield


def is_being_written(path: Path) -> bool:
    try:
        if _lock_file(path).exists():
            with locked(path):
                pass
    except InputError:
        return True
    except OSError:  # nobody can be writing in a folder that cannot be written
        pass
    return False


def create_log(path: Path, header: Header) -> "LogWriter":
    with ExitStack() as opened:
        opened.enter_context(locked(path))
        file = opened.enter_context(path.open("xb", buffering=0))
        writer = LogWriter(path, file, b"", opened.pop_all())
    writer.append(header)
    writer.flush()
    return writer


def reopen_log(path: Path, check: Callable[[Log], None] = lambda _: None) -> tuple[Log, "LogWriter"]:
    """A log and a writer that appends to it, with any torn last line cut off. `check` may refuse it untouched."""
    read_header(path)  # leaves no lock beside a file that is no log
    with ExitStack() as opened:
        opened.enter_context(locked(path))
        check(log := read_log(path))
        file = opened.enter_context(path.open("r+b", buffering=0))
        whole = file.readall()[: log.whole_bytes]
        file.truncate(file.seek(len(whole)))
        return log, LogWriter(path, file, whole, opened.pop_all())


class LogWriter:
    """Keeps every line in memory too, so a failed write can be tried again and a lost file written elsewhere."""

    def __init__(self, path: Path, file: FileIO, written: bytes, opened: ExitStack) -> None:
        self.path = path
        self.rescued: Path | None = None
        self.on_failure: Callable[[], None] = lambda: None
        self._file, self._opened = file, opened
        self._data, self._written = bytearray(written), len(written)
        if written and not written.endswith(b"\n"):
            self._data += b"\n"
        self._write_failure = self._sync_failure = ""
        self._dirty, self._closing = Event(), Event()
        self._syncer = Thread(target=self._keep_synced, name="log", daemon=True)
        self._syncer.start()

    @property
    def failure(self) -> str:
        """Why some lines are not safely stored, or nothing."""
        return self._write_failure or self._sync_failure

    def release_on_close(self, held: ExitStack) -> None:
        self._opened.enter_context(held)

    def append(self, record: Struct) -> None:
        self._data += seal(record)

    def flush(self) -> bool:
        """Hand over what has been appended. A write that stopped mid-line goes on from that very byte."""
        try:
            while self._written < len(self._data):
                self._written += self._file.write(self._data[self._written :])
                self._dirty.set()
            self._write_failure = ""
        except OSError as error:
            self._write_failure = _failure(error)
        return not self.failure

    def close(self) -> None:
        self.flush()
        self._closing.set()
        self._dirty.set()
        self._syncer.join()
        self._sync()
        with suppress(OSError):
            self._opened.close()
        if self.failure:
            self.rescued = rescue_folder() / self.path.name
            self.rescued.write_bytes(self._data)

    def _keep_synced(self) -> None:
        while self._dirty.wait() and not self._closing.is_set():
            self._dirty.clear()
            self._sync()
            if self._sync_failure:
                self.on_failure()
                self._dirty.set()
            if self._closing.wait(SYNC_S):
                return

    def _sync(self) -> None:
        try:
            os.fsync(self._file.fileno())
            self.path.stat()  # a deleted file still takes writes, and loses them all on closing
            self._sync_failure = ""
        except OSError as error:
            self._sync_failure = _failure(error)


def _failure(error: OSError) -> str:
    return f"The log cannot be written ({error.strerror}). Free some space, or bring its folder back."
