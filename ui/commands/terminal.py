"""What the commands without a window print."""

import sys
import time

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text


def print_table(title: str, rows: list[list[str]]) -> None:
    table = Table(box=box.SIMPLE_HEAD)
    for heading in rows[0]:
        table.add_column(Text(heading), overflow="fold")
    for row in rows[1:]:
        table.add_row(*map(Text, row))
    console = Console(width=None if sys.stdout.isatty() else 1000)
    console.print(Text(title, style="bold"))
    console.print(table)


def play_demo(name: str, seed: int | None) -> None:
    from console.basics.wording import clock_text
    from console.protocols.loading import load_protocol
    from console.session.header import new_header
    from console.session.narration import describe
    from console.simulation.demo import make_demo
    from console.simulation.offline import OfflineSession

    offline = OfflineSession(new_header(load_protocol(name), "Demo", seed=seed))
    demo = make_demo(offline.task)
    told = 0
    while offline.now < demo.seconds and not offline.session.ended:
        offline.wait(0.1)
        if wish := demo.tick(offline.session, offline.now):
            offline.post(wish, origin="simulation")
        feed = offline.session.feed
        for index in range(told, len(feed)):
            print(f"{clock_text(feed[index].t, tenths=True)}  {describe(offline.task, offline.session, feed[index])}")
            time.sleep(0.04 if sys.stdout.isatty() else 0)
        told = len(feed)
    print_table("\nWhat the learner made of this simulated participant", offline.task.model_table(offline.belief))
