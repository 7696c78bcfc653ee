"""Commands that work on a whole study."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

app = Typer()


@app.command()
def report(
    study: Annotated[Path, Argument(help="A study folder.")],
    out: Annotated[Path, Option(metavar="FILE.html", help="The file to write.")],
) -> None:
    """Write the study's results as one HTML file."""
    from rich.console import Console
    from rich.progress import Progress

    from console.study.folder import Study

    found, terminal = Study.existing(study), Console(stderr=True)
    with Progress(console=terminal, transient=True, disable=not terminal.is_terminal) as progress:
        job = progress.add_task("Reading sessions", total=1)
        from console.results.html import write_html
        from console.results.report import build_report

        results = build_report(found, lambda share: progress.update(job, completed=share))
        write_html(found, results, out)
    print(f"{out}: {results.summary}")
