"""Replaces a file whole, so that no crash or full disk can leave half of it."""

import errno
import os
import shutil
from pathlib import Path


def write_whole(path: Path, data: bytes, sync: bool = True) -> Path:
    """The file keeps its permissions, and a link to it stays a link. `sync` makes it outlast a power cut too."""
    if path.exists() and not path.is_file():  # a pipe or a terminal has nothing to replace
        path.write_bytes(data)
        return path
    target = path.resolve() if path.is_symlink() else path
    if (exists := target.exists()) and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    draft = target.with_name(f".{target.name}.part")
    try:
        with draft.open("wb") as file:
            if exists:
                shutil.copymode(target, draft)
            file.write(data)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from error  # the user has never heard of the draft
    return path
