"""The checks before a session. None of them moves the robot."""

import os
import shutil
import tempfile
from pathlib import Path

from console.basics.errors import InputError
from console.session.settings import BaseProtocol
from hardware.commands import Command, Do
from hardware.drivers import connector
from hardware.drivers.driver import Connect

LEAST_FREE_MB = 50
TRY_S = 1.0


def check_folder(study: Path) -> str:
    existing = next(
        folder for folder in (study / "sessions", *(study.absolute() / "sessions").parents) if folder.exists()
    )
    try:
        with tempfile.TemporaryFile(dir=existing) as trial:
            trial.write(b"\n" * 4096)  # a full quota or a lost network drive shows only on a synced write
            trial.flush()
            os.fsync(trial.fileno())
            free_mb = shutil.disk_usage(existing).free / 10**6
    except OSError as error:
        raise InputError(f"Nothing can be written in {existing} ({error.strerror}). Choose another folder.") from error
    if free_mb < LEAST_FREE_MB:
        raise InputError(f"Only {free_mb:.0f} MB is free for {study}. Free at least {LEAST_FREE_MB} MB.")
    return f"{free_mb / 1000:.1f} GB free for the log."


def repertoire(protocol: BaseProtocol) -> dict[str, tuple[Command, ...]]:
    """Everything that the protocol can have the robot do, by a name for it, with each motion cut to TRY_S."""
    named = protocol.repertoire(TRY_S)
    named += [(entry.name, entry.expression.commands()) for entry in protocol.palette]
    # Names need not differ, and none may hide another.
    return {f"{n}. {name}": commands for n, (name, commands) in enumerate((each for each in named if each[1]), 1)}


def check_robot(url: str, protocol: BaseProtocol) -> Connect:
    """Check the address, the protocol's settings for it, and that it knows every gesture. Opens nothing."""
    commands = [command for commands in repertoire(protocol).values() for command in commands]
    return connector(url, protocol.robot, [command.name for command in commands if isinstance(command, Do)])
