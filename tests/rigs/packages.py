"""The example packages on the manual's pages, laid out as pip would leave them."""

import re
import tomllib

from tests.rigs.program import ROOT


def files_on(page):
    """Each block of code that follows a line which starts with its file's name."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return dict(re.findall(r"^`([\w/]+\.\w+)`[^\n]*:\n\n```\w+\n(.*?)```", text, re.DOTALL | re.MULTILINE))


def lay_out(site, files):
    project = tomllib.loads(files["pyproject.toml"])["project"]
    (record := site / f"{project['name'].replace('-', '_')}-1.0.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text(f"Name: {project['name']}\nSummary: {project.get('description', '')}\n")
    groups = project["entry-points"].items()
    lines = (f"[{group}]\n{name} = {target}\n" for group, names in groups for name, target in names.items())
    (record / "entry_points.txt").write_text("".join(lines))
    for name, text in files.items():
        (site / name).parent.mkdir(exist_ok=True)
        (site / name).write_text(text, encoding="utf-8")
    return site
