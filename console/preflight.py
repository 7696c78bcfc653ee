"""The checks before a session. None of them moves the robot."""

import shutil
import tempfile
from pathlib import Path
from threading import Event

from console.errors import InputError
from hardware.commands import check_verbs
from hardware.drivers import connector

LEAST_FREE_MB = 50


def check_folder(study: Path) -> str:
    existing = next(
        folder for folder in (study / "sessions", *(study.absolute() / "sessions").parents) if folder.exists()
    )
    try:
        with tempfile.TemporaryFile(dir=existing):
            free_mb = shutil.disk_usage(existing).free / 10**6
    except OSError as error:
        raise InputError(f"Nothing can be written in {existing} ({error.strerror}). Choose another folder.") from error
    if free_mb < LEAST_FREE_MB:
        raise InputError(f"Only {free_mb:.0f} MB is free for {study}. Free at least {LEAST_FREE_MB} MB.")
    return f"{free_mb / 1000:.1f} GB free for the log."


def check_robot(url: str, needs: frozenset[str], cancelled: Event) -> str:
    driver = connector(url)(cancelled)
    driver.close()
    check_verbs(driver.name, driver.verbs, needs)
    return f"{driver.name} answers, and supports {', '.join(sorted(needs)) or 'all that is needed'}."
