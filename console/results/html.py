"""A report as one HTML file that needs no other."""

from base64 import b64encode
from pathlib import Path

from jinja2 import Environment

import assets
from console import __version__
from console.files.whole import write_whole
from console.formats.export import check_destination
from console.results.document import Report
from console.study.folder import Study


def write_html(study: Study, report: Report, out: Path) -> None:
    check_destination(study.folder, out)
    pages = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    pages.filters["base64"] = lambda data: b64encode(data).decode()
    template = pages.from_string((assets.FOLDER / "report" / "report.html").read_text(encoding="utf-8"))
    out.parent.mkdir(parents=True, exist_ok=True)
    write_whole(out, template.render(report=report, version=__version__).encode())
    study.note_derived([out], report.sessions)
