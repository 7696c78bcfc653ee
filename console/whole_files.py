"""Replaces a small file whole, so that no crash or full disk can leave half of it."""

import os
from pathlib import Path


def write_whole(path: Path, data: bytes) -> Path:
    with (draft := path.with_name(f".{path.name}.part")).open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    return draft.replace(path)
