"""Commands that run simulated participants."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from ui.commands.shared import PROTOCOL_HELP, Learner, Seed

app = Typer()
Protocol = Annotated[str, Argument(metavar="PROTOCOL", help=PROTOCOL_HELP)]
Steps = Annotated[int, Option(metavar="N", help="For each participant. In teaching, reinforcers.")]
Runs = Annotated[int | None, Option(metavar="M", help="How many participants; 200 if left out.")]
Population = Annotated[
    str | None, Option(metavar="NAME|TABLE", help="A built-in kind such as varied, or a table of true chances.")
]
Processes = Annotated[
    int | None, Option(min=1, max=32, metavar="N", help="One for each core if left out. The results are the same.")
]
WORTH_SHARING = 100_000  # steps in all; fewer are over before another process has started


@contextmanager
def _progress() -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("Simulating (Ctrl+C cancels)", total=1)
        yield lambda share: bar.update(task, completed=share)


def _workers(processes: int | None, steps: int = WORTH_SHARING) -> int:
    from console.simulation.workers import cores

    wanted = processes or (cores() if steps >= WORTH_SHARING else 1)
    return wanted if wanted > 1 else 0


@app.command()
def simulate(
    protocol: Protocol,
    steps: Steps,
    learner: Learner = None,
    runs: Runs = None,
    population: Population = None,
    seed: Seed = None,
    out: Annotated[Path | None, Option(metavar="CSV", help="Where to write every step.")] = None,
    processes: Processes = None,
) -> None:
    """Run a learner on simulated participants, and print its learning curves."""
    from console.simulation import batch, curves, workers
    from console.simulation.job import prepare
    from ui.commands.terminal import print_table

    job = prepare(protocol, learner, steps, runs, population, seed)
    if out:
        batch.check_destination(out, protocol, population)
    with _progress() as watch:
        (record,) = workers.simulate([job], watch, _workers(processes, steps * len(job.runs)))
    if out:
        batch.save_steps(job, record, out)
    title = f"{job.learner} on {curves.describe(job)}: means with 95% intervals"
    print_table(title, curves.curve_table(job, curves.curves(job, record)))


@app.command()
def plan(
    protocol: Protocol,
    steps: Steps,
    learner: Learner = None,
    against: Annotated[str, Option(metavar="NAME", help="The other arm: a learner, or random.")] = "random",
    effect: Annotated[
        float | None, Option(metavar="D", help="A difference to detect, in the share of steps that go well.")
    ] = None,
    power: Annotated[float, Option(metavar="P", help="The chance of detecting it.")] = 0.8,
    alpha: Annotated[float, Option(metavar="A", help="The test's two-sided level.")] = 0.05,
    runs: Runs = None,
    population: Population = None,
    seed: Seed = None,
    processes: Processes = None,
) -> None:
    """Estimate how many steps a learner needs, and how many participants each arm needs."""
    from console.simulation import curves, planning, workers
    from console.simulation.job import prepare
    from ui.commands.terminal import print_table

    job = prepare(protocol, learner, steps, runs, population, seed)
    jobs = job.beside(against)
    planning.check(effect, power, alpha)
    with _progress() as watch:
        records = workers.simulate(jobs, watch, _workers(processes, 2 * steps * len(job.runs)))
    print_table(f"When the best guess is right, among {curves.describe(job)}", planning.steps_table(jobs, records))
    print_table(
        f"Two arms, for power {power:g} in a two-sided t test at {alpha:g}, with 95% intervals",
        planning.arms_table(jobs, records, effect, power, alpha),
    )


@app.command()
def reproduce(
    out: Annotated[Path | None, Option(metavar="DIR", help="Where to write the tables and their plots.")] = None,
    seeds: Annotated[int, Option(metavar="M", help="How many to take the spread over.")] = 1000,
    seed: Annotated[int, Option(min=0, max=2**53 - 1, metavar="N", help="From which they are all drawn.")] = 1,
    processes: Processes = None,
) -> None:
    """Print both papers' results beside ours, from simulated participants."""
    from console.simulation import reproduce as papers
    from ui.commands.terminal import print_table

    if out:
        out.mkdir(parents=True, exist_ok=True)
    with _progress() as watch:
        sheets = papers.reproduce(seeds, seed, watch, _workers(processes))
    for sheet in sheets:
        print_table(sheet.title, sheet.table())
        print(sheet.note, end="\n\n")
    if out:
        papers.save(sheets, out)
    print(f"The tables and plots are in {out}." if out else "For plots, add --out DIR.")
