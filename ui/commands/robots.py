"""Commands for working on a robot."""

import signal
import sys
import time
from threading import Event
from typing import Annotated

from typer import Option, Typer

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
