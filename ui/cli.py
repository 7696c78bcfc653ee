"""The `hridesk` command. Each command imports what it needs when it runs, so none pays for another."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from console import __version__
from console.errors import USER_ERRORS, InputError, explain, suggest

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

ProtocolHelp = "chase, or a TOML file."
Learner = Annotated[str | None, Option(metavar="NAME", help="Replaces the protocol's learner.")]
Seed = Annotated[int | None, Option(min=0, max=2**53 - 1, metavar="N", help="Drawn at random if left out.")]


class Mode(StrEnum):
    auto = "auto"
    approve = "approve"
    manual = "manual"


class Pace(StrEnum):
    timed = "timed"
    key = "key"


@app.callback(invoke_without_command=True)
def home(
    context: typer.Context, version: Annotated[bool, Option("--version", help="Print the version.")] = False
) -> None:
    """A desktop console for human-robot-interaction experiments. With no command, opens the home screen."""
    if version:
        print(f"hridesk {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        _need_display()
        from ui.app import open_window

        open_window(lambda window: window.show_home())


@app.command()
def demo(task: Annotated[str, Argument(help="chase.")] = "chase", seed: Seed = None) -> None:
    """Watch a session with a simulated robot and participant. Press a code key to take over."""
    from console.protocols import BUILT_IN

    if task not in BUILT_IN:
        raise InputError(f"There is no demo of {task!r}. {suggest(task, list(BUILT_IN))}")
    if not _has_display():
        from ui.terminal import play_demo

        print(f"There is no display, so no window can open. Here is a simulated {task} session in the terminal.\n")
        play_demo(task, seed)
        return
    from ui.app import open_window

    open_window(lambda window: window.show_demo(task, seed))


@app.command()
def run(
    protocol: Annotated[str, Argument(help=ProtocolHelp)],
    study: Annotated[Path, Option(metavar="DIR", help="The study folder, created if new.")],
    participant: Annotated[str, Option(metavar="ID", help="A pseudonymous ID.")],
    robot: Annotated[str, Option(metavar="URL", help="sim, serial:PORT[?baud=N] or tcp://HOST:PORT.")] = "sim",
    mode: Annotated[Mode, Option(help="Who chooses the robot's actions.")] = Mode.auto,
    pace: Annotated[Pace | None, Option(help="Replaces a chase protocol's pace.")] = None,
    learner: Learner = None,
    seed: Seed = None,
    operator: Annotated[str, Option(metavar="NAME", help="Kept in the log.")] = "",
) -> None:
    """Open the live screen, ready to start."""
    from console.launch import Plan, prepare

    plan = Plan(
        protocol=protocol,
        study=study,
        participant=participant,
        operator=operator,
        robot=robot,
        mode=mode.value,
        pace=pace.value if pace else None,
        learner=learner,
        seed=seed,
    )
    header = prepare(plan)
    _need_display()
    from ui.app import open_window

    open_window(lambda window: window.show_session(header, study))


@app.command()
def fit(
    source: Annotated[Path, Argument(metavar="LOG|TABLE", help="A session log, or a table of steps.")],
    protocol: Annotated[str | None, Option(metavar="P", help=f"{ProtocolHelp} A log has its own.")] = None,
    learner: Learner = None,
    as_json: Annotated[bool, Option("--json", help="Print unrounded JSON.")] = False,
) -> None:
    """Print the model that a learner draws from these steps."""
    import json

    from console.fit import fit as fit_steps

    result = fit_steps(source, protocol, learner)
    if as_json:
        print(json.dumps(result.task.model(result.belief)))
    else:
        from ui.terminal import print_table

        print_table(result.title, result.task.model_table(result.belief))
    _finish(result.notices, result.whole)


@app.command()
def export(
    source: Annotated[Path, Argument(metavar="LOG|STUDY", help="A session log, or a study folder.")],
    form: Annotated[str, Option("--format", metavar="FORMAT", help="steps or events.")],
    out: Annotated[Path, Option(metavar="PATH", help="The file to write.")],
) -> None:
    """Write a session as a table. A crashed session exports too."""
    from console.formats.export import export as export_to

    result = export_to(source, form, out)
    _finish(result.notices, result.whole)


@app.command()
def emulate(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="The loopback port. 0 takes any free one.")] = 0,
    pty: Annotated[bool, Option("--pty", help="Appear as a serial port instead. Not on Windows.")] = False,
) -> None:
    """Be a stand-in robot. Prints its address, then what it does."""
    from ui.terminal import emulate as run_emulator

    run_emulator(port, pty)


def _finish(notices: list[str], whole: bool) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)
    if not whole:
        raise typer.Exit(1)


def _has_display() -> bool:
    return sys.platform in ("win32", "darwin") or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def _need_display() -> None:
    if not _has_display():
        raise InputError("There is no display, so no window can open. Run this on a desktop, or try: hridesk demo")


def main() -> None:
    # The matrices are small, and idle BLAS threads spin against the threads that stamp keys.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        app(prog_name="hridesk")
    except USER_ERRORS as error:
        sys.exit(f"hridesk: {explain(error)}")
