"""Both papers' results beside ours."""

from pathlib import Path

from console.errors import InputError
from console.formats.table import as_csv
from console.simulation import chase_paper, teaching_paper
from console.simulation.findings import Sheet
from console.simulation.workers import Watch, simulate, unwatched

USUAL_SEEDS, FEWEST_SEEDS, MOST_SEEDS = 1000, 20, 10_000


def reproduce(seeds: int = USUAL_SEEDS, seed: int = 1, watch: Watch = unwatched, processes: int = 0) -> list[Sheet]:
    if not FEWEST_SEEDS <= seeds <= MOST_SEEDS:
        raise InputError(f"The papers cannot be run with {seeds:,} seeds. Ask for {FEWEST_SEEDS} to {MOST_SEEDS:,}.")
    chase, teaching = chase_paper.jobs(seeds, seed), teaching_paper.jobs(seeds, seed)
    jobs = chase | teaching
    records = dict(zip(jobs, simulate(list(jobs.values()), watch, processes), strict=True))
    return [*chase_paper.sheets(chase, records), *teaching_paper.sheets(teaching, records)]


def save(sheets: list[Sheet], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for sheet in sheets:
        headings, *rows = sheet.table()
        (folder / f"{sheet.name}.csv").write_text(as_csv(headings, rows), encoding="utf-8", newline="")
        (folder / f"{sheet.name}.png").write_bytes(sheet.png)
    notes = (f"{sheet.name}: {sheet.title}\n{sheet.note}\n" for sheet in sheets)
    (folder / "notes.txt").write_text("\n".join(notes), encoding="utf-8")
