"""Writes a log: to the operating system at once, and on to the disk from a thread of its own."""

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Event, Thread

from filelock import FileLock, Timeout
from msgspec import Struct

from console.errors import InputError
from console.folders import rescue_folder
from console.header import Header
from console.log.lines import seal

SYNC_S = 0.2


def lock_log(path: Path) -> FileLock:
    """The right to write a log. The operating system takes it back if the console dies."""
    lock = FileLock(path.with_name(f".{path.name}.lock"), timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise InputError(f"{path} is being written by another console. Close that one first.") from error
    return lock


class LogWriter:
    """Keeps every line in memory too, so a failed write can be tried again and a lost file written elsewhere."""

    def __init__(self, path: Path, header: Header) -> None:
        self.path = path
        self.rescued: Path | None = None
        self.on_failure: Callable[[], None] = lambda: None
        with ExitStack() as opened:
            opened.callback(lock_log(path).release)
            self._file = opened.enter_context(path.open("xb", buffering=0))
            self._data = bytearray(seal(header))
            self._written = 0
            self._write_failure = self._sync_failure = ""
            self._dirty, self._closing = Event(), Event()
            if not self.flush():
                opened.callback(path.unlink)
                self._file.close()
                raise InputError(f"{path}: {self.failure}")
            self._opened = opened.pop_all()
        self._syncer = Thread(target=self._keep_synced, name="log", daemon=True)
        self._syncer.start()

    @property
    def failure(self) -> str:
        """Why some lines are not safely stored, or nothing."""
        return self._write_failure or self._sync_failure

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
