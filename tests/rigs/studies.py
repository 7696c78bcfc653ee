"""A study to test with, whose visits are planned as the console plans them and played on a pretend clock."""

import re
from html import unescape

from console.live.launch import launch
from console.live.plan import Plan, prepare
from console.study.amend import amend
from console.study.folder import Study
from tests.rigs.sessions import Operator

GO = "Ctrl+Enter"


class Lab(Study):
    def plan(self, participant, **choices):
        defaults = {"protocol": "chase", "robot": "tcp://127.0.0.1:1", "seed": len(self.logs())}
        settings = {name: choices.pop(name) for name in ("pace", "arm") if name in choices}
        settings["learner.name"] = choices.pop("learner", None)
        return prepare(Plan(study=self.folder, participant=participant, settings=settings, **defaults | choices))

    def visit(self, participant, *script, **choices):
        runner = launch(header := self.plan(participant, **choices), self.folder)
        runner.log.close()
        return Operator(header=header).play(*(script or (GO, "G", 9, "Ctrl+E", "Ctrl+E"))).save(runner.log.path)

    def amend(self, entry):
        amend(self, entry)


def tables_in(html):
    """Each table of a report, by the start of its caption, as rows of cells."""
    found = {}
    for caption, body in re.findall(r"<caption>(.*?)</caption>(.*?)</table>", html, re.DOTALL):
        rows = [[unescape(cell) for cell in re.findall(r"<t[hd]>(.*?)</t[hd]>", row)] for row in body.split("<tr>")[1:]]
        found.setdefault(re.split(r"[.,:]", caption)[0], []).append(
            [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
        )
    return found
