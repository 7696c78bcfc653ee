"""The checks before a session. None of them moves the robot."""

import os
import shutil
import tempfile
from pathlib import Path

from console.errors import InputError
from console.protocols import AnyProtocol
from console.protocols.chase import ChaseProtocol
from console.tasks.chase.reckoning import SURE_DEG_S, SURE_MM_S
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


def motions(protocol: AnyProtocol) -> list[str]:
    """A line on each action's speed and direction, so that a slip in a number is seen before the robot shows it."""
    if not isinstance(protocol, ChaseProtocol):
        return []
    lines = []
    for action in protocol.actions:
        a_step = {"cm": abs(action.mm_s) * protocol.step_s / 10, "degrees": abs(action.deg_s) * protocol.step_s}
        amounts = " and ".join(f"{amount:.0f} {unit}" for unit, amount in a_step.items() if amount)
        lines.append(f"{action.name} {action.motion_words}" + (f": {amounts} a step." if amounts else "."))
    if protocol.fastest_mm_s > SURE_MM_S or any(abs(action.deg_s) > SURE_DEG_S for action in protocol.actions):
        lines.append(f"A robot may not reach over {SURE_MM_S} mm/s or {SURE_DEG_S}°/s, so the limits will close in.")
    return lines


def repertoire(protocol: AnyProtocol) -> dict[str, tuple[Command, ...]]:
    """Everything that the protocol can have the robot do, by a name for it, with each motion cut to TRY_S."""
    named: list[tuple[str, tuple[Command, ...]]]
    if isinstance(protocol, ChaseProtocol):
        named = [(action.name, action.commands(min(TRY_S, protocol.step_s))) for action in protocol.actions]
    else:
        lines = [(each.name, line) for each in protocol.reinforcers for line in each.expressions()]
        lines += [(phase.name, line) for phase in protocol.phases for _, line in protocol.script(phase)]
        named = [(f"{name}: {line.do or line.say}", line.commands()) for name, line in lines]
    named += [(entry.name, entry.expression.commands()) for entry in protocol.palette]
    # Names need not differ, and none may hide another.
    return {f"{n}. {name}": commands for n, (name, commands) in enumerate((each for each in named if each[1]), 1)}


def check_robot(url: str, protocol: AnyProtocol) -> Connect:
    """Check the address, the protocol's settings for it, and that it knows every gesture. Opens nothing."""
    commands = [command for commands in repertoire(protocol).values() for command in commands]
    return connector(url, protocol.robot, [command.name for command in commands if isinstance(command, Do)])
