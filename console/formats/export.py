"""Exports a log, or a whole study. A format is one module and one line in the table."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from console.errors import InputError, suggest
from console.formats import event_table, steps
from console.formats.table import as_csv
from console.log.reader import Log, read_log
from console.study.folder import Study

FORMATS = {
    "steps": (steps.HEADINGS, steps.step_rows),
    "events": (event_table.HEADINGS, event_table.event_rows),
}


class Exported(Struct):
    notices: list[str] = []
    whole: bool = True  # false if damage kept something out


def export(source: Path, form: str, out: Path) -> Exported:
    if form not in FORMATS:
        raise InputError(f"There is no export format {form!r}. {suggest(form, list(FORMATS))}")
    if out.resolve().suffix.lower() == ".jsonl" or (out.exists() and out.samefile(source)):
        raise InputError(f"{out} could be a session log, and those are never overwritten. Use a name ending in .csv.")
    headings, rows = FORMATS[form]
    result = Exported()
    text = as_csv(headings, (row for log in _logs(source, result) for row in rows(log)))
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(text, encoding="utf-8", newline="")
    return result


def _logs(source: Path, result: Exported) -> Iterator[Log]:
    study = source.is_dir()
    paths = Study(source).logs() if study else [source]
    if not paths:
        raise InputError(f"{source} holds no sessions. Choose a log, or a study folder with logs in sessions/.")
    for path in paths:
        try:
            log = read_log(path)
        except InputError as error:
            if not study:
                raise
            result.notices.append(str(error))
            result.whole = False
            continue
        if study and log.header.practice:
            result.notices.append(f"{path}: left out, because it is practice. Export it by its own name.")
            continue
        result.notices += log.notices()
        result.whole = result.whole and not log.damage
        yield log
