"""Replaces a file whole, so that no crash or full disk can leave half of it."""

import os
from pathlib import Path


def write_whole(path: Path, data: bytes) -> Path:
    draft = path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        return draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
