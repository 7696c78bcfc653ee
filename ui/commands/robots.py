"""Commands for working on a robot."""

import re
import signal
import sys
import time
from contextlib import closing
from threading import Event
from typing import Annotated

from typer import Argument, Option, Typer

from console.basics.errors import InputError
from ui.commands.shared import finish

app = Typer()


@app.command()
def emulate(
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="The loopback port. 0 takes any free one.")] = 0,
    pty: Annotated[bool, Option("--pty", help="Appear as a serial port instead. Not on Windows.")] = False,
) -> None:
    """Be a stand-in robot. Prints its address, then what it does."""
    from hardware.emulator.ports import LoopbackPort, PtyPort, serve
    from hardware.emulator.robot import EmulatedRobot

    place = PtyPort() if pty else LoopbackPort(port)
    done = Event()
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: done.set())
    began = time.monotonic()
    print(place.url, flush=True)
    print("Give hridesk that address as its robot. Ctrl+C ends the emulator.", file=sys.stderr)
    serve(EmulatedRobot(tell=lambda news: print(f"{time.monotonic() - began:9.3f}  {news}", flush=True)), place, done)


@app.command()
def check(
    url: Annotated[str, Argument(help="The robot's address.")],
    move: Annotated[bool, Option("--move", help="Also back the robot about 2 cm. Clear the floor first.")] = False,
) -> None:
    """Check a robot against the wire protocol, or its driver. No wheel moves without --move."""
    from hardware.check import check as examine
    from hardware.drivers import connector
    from hardware.drivers.cue import CueBoard

    connect = connector(url)
    if isinstance(connect, CueBoard):
        raise InputError("cue has no robot to check. Try it in the set-up screen's robot panel.")
    failures = 0
    for finding in examine(connect, move):
        print(f"{'ok  ' if finding.passed else 'FAIL'}  {finding.words.strip()}", flush=True)
        failures += not finding.passed
    if failures:
        finish([f"hridesk: the robot failed {failures} of the checks. Correct each FAIL before a session."], False)


@app.command()
def pose(
    url: Annotated[str, Argument(help="baxter://HOST:PORT, with ?arm=left for the left arm.")],
    name: Annotated[str, Argument(help="Such as over_red.")],
) -> None:
    """Print where Baxter's arm is now, as a line for a protocol's [robot] table. Moves nothing."""
    from hardware.drivers import connector
    from hardware.drivers.baxter import BaxterDriver

    if not url.lower().startswith("baxter:"):
        raise InputError("Only Baxter has poses. Give its address as baxter://HOST:PORT.")
    if not re.fullmatch(r"[\w-]+", name, re.ASCII):
        raise InputError(f"{name!r} cannot name a pose. Use letters, digits, _ and -.")
    with closing(connector(url)(Event())) as baxter:
        assert isinstance(baxter, BaxterDriver)
        print(f'pose_{name} = "{" ".join(f"{angle:.3f}" for angle in baxter.body.angles)}"')


@app.command()
def ports() -> None:
    """List this computer's serial ports, each with its robot address."""
    from hardware.drivers import serial_port

    found = serial_port.ports()
    for port in found:
        print(f"{port.url}  {port.title}")
    finish([] if found else ["There is no serial port. Check the robot's cable."], True)
