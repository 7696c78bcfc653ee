"""The right to write a log. The operating system takes it back if the console dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from console.basics.errors import InputError


def _lock_file(path: Path) -> Path:
    path = path.resolve()
    return path.with_name(f".{path.name}.lock")


@contextmanager
def locked(path: Path) -> Iterator[None]:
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
