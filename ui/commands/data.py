"""Commands that read logs and tables."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from console.errors import USER_ERRORS, explain
from ui.commands.shared import PROTOCOL_HELP, Learner, finish

app = Typer()


@app.command()
def fit(
    source: Annotated[Path, Argument(metavar="LOG|TABLE", help="A session log, or a table of steps.")],
    protocol: Annotated[str | None, Option(metavar="P", help=f"{PROTOCOL_HELP} A log has its own.")] = None,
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
    finish(result.notices, result.whole)


@app.command()
def export(
    source: Annotated[Path, Argument(metavar="LOG|STUDY", help="A session log, or a study folder.")],
    form: Annotated[str, Option("--format", metavar="FORMAT", help="steps or events.")],
    out: Annotated[Path, Option(metavar="PATH", help="The file to write.")],
) -> None:
    """Write a session as a table. A crashed session exports too."""
    from console.formats.export import export as export_to

    result = export_to(source, form, out)
    finish(result.notices, result.whole)


@app.command()
def verify(logs: Annotated[list[Path], Argument(metavar="LOG...", help="Session logs.")]) -> None:
    """Recompute every decision. Exits with 0 only if all agree with the log."""
    from console.replay.verify import verify as verify_log

    problems = []
    for log in logs:
        try:
            verdict = verify_log(log)
        except USER_ERRORS as error:
            problems.append(explain(error))
            continue
        if verdict.agrees:
            print(verdict.words)
        else:
            problems.append(verdict.words)
    finish(problems, whole=not problems)
