"""Runs simulations batch by batch, here or in processes. The results are the same either way."""

import os
import signal
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, wait
from contextlib import suppress
from itertools import count, islice
from multiprocessing import get_context
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any

from console.basics.errors import InputError
from console.simulation.batch import Record, play
from console.simulation.job import Job

Watch = Callable[[float], None]  # is told the share done, and cancels the work by raising
POLL_S = 0.05
_steps_done: Any = None  # in a worker: the count for each batch, in shared memory


def unwatched(_share: float) -> None:
    pass


def simulate(jobs: Sequence[Job], watch: Watch = unwatched, processes: int = 0) -> list[Record]:
    """With no `processes`, all runs in the caller's thread."""
    split = [job.batches() for job in jobs]
    batches = [batch for each in split for batch in each]
    total = sum(batch.steps for batch in batches)
    if processes:
        records = iter(_in_processes(batches, lambda done: watch(done / total), min(processes, len(batches))))
    else:
        done = count(1)
        records = (play(batch, lambda: watch(next(done) / total)) for batch in batches)
    return [Record.joined(list(islice(records, len(each)))) for each in split]


def cores() -> int:
    return min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 32)


def _in_processes(batches: list[Job], tell: Callable[[int], None], processes: int) -> list[Record]:
    context = get_context("spawn")  # a fork would copy the window's threads' locks
    done = context.RawArray("q", len(batches))
    theirs, lifeline = context.Pipe(duplex=False)
    with theirs, ProcessPoolExecutor(processes, context, _begin, (done, theirs)) as pool, lifeline:
        try:
            futures = [pool.submit(_play, batch, number) for number, batch in enumerate(batches)]
            waiting = set(futures)
            while waiting:
                finished, waiting = wait(waiting, POLL_S)
                for future in finished:
                    future.result()
                tell(sum(done))
        except BrokenExecutor as error:
            raise InputError("A simulation process died. Check the free memory, and any plug-in learner.") from error
        return [future.result() for future in futures]


def _begin(done: Any, lifeline: Connection) -> None:
    """A worker ends when the lifeline closes: on a cancel, or a killed parent, and even inside a hung plug-in."""
    global _steps_done
    _steps_done = done
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(10)  # a live session on this machine comes first

    def hold() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    Thread(target=hold, daemon=True).start()


def _play(batch: Job, number: int) -> Record:
    def on_step() -> None:
        _steps_done[number] += 1

    return play(batch, on_step)
