"""Both papers' designs, played by simulated participants, so that a newcomer has something to look at."""

import shutil
from collections.abc import Callable
from datetime import datetime, timedelta

from msgspec.structs import replace

from console import __version__, intents
from console.folders import example_folder
from console.header import EarlierVisit, Header, new_header
from console.log.lines import seal
from console.protocols.loading import adjust, load_protocol
from console.simulation import DEMOS
from console.simulation.offline import OfflineSession
from console.study import ledger, records
from console.study.carry_over import lessons
from console.study.folder import Study
from console.study.visits import SIMULATED_OPERATOR

CHILDREN, VISITS, CHASE_S, ADULTS = 4, 8, 150, 34


def example_study(progress: Callable[[float], None] = lambda _: None) -> Study:
    """Made on first use, in the user's cache."""
    home = example_folder() / __version__ / "Example study (simulated)"
    if not Study(home).ledger.path.exists():
        shutil.rmtree(home, ignore_errors=True)
        _populate(Study(home), progress)
    return Study(home)


def _populate(study: Study, progress: Callable[[float], None]) -> None:
    study.sessions.mkdir(parents=True)
    entries: list[ledger.Entry] = [ledger.MarkedExample(), ledger.AllocationPlanned(seed=1)]
    began = datetime.now().astimezone().replace(hour=9, minute=0, second=0, microsecond=0) - timedelta(days=30)
    chase, teaching, total = load_protocol("chase"), load_protocol("teaching"), CHILDREN * VISITS + ADULTS
    for child in range(CHILDREN):
        entries.append(enrolled := ledger.Enrolled(participant=f"Sim-child-{child + 1}", consent=True))
        earlier: tuple[EarlierVisit, ...] = ()
        for visit in range(VISITS):
            number = child * VISITS + visit
            header = new_header(chase, enrolled.participant, seed=number, operator=SIMULATED_OPERATOR)
            when = began + timedelta(days=visit * 7 // 2, hours=child)
            earlier += (_play(study, replace(header, started=when, visit=visit + 1, earlier=earlier), CHASE_S),)
            progress(number / total)
    for adult in range(ADULTS):
        name = f"Sim-adult-{adult + 1:02}"
        arm = str(records.fold(entries).arm_for(name))
        entries += [ledger.Enrolled(participant=name, consent=True), ledger.Allocated(participant=name, arm=arm)]
        header = new_header(adjust(teaching, {"arm": arm}), name, seed=100 + adult, operator=SIMULATED_OPERATOR)
        _play(study, replace(header, started=began + timedelta(days=adult // 2, hours=5 + adult % 2), visit=1), 600)
        progress((CHILDREN * VISITS + adult) / total)
    study.ledger.append(*entries)  # last, since it marks the study as complete


def _play(study: Study, header: Header, seconds: float) -> EarlierVisit:
    offline = OfflineSession(header)
    demo = DEMOS[header.protocol.task](offline.task)
    while offline.now < seconds and not offline.session.ended:
        offline.wait(0.55)
        if wish := demo.tick(offline.session, offline.now):
            offline.post(wish, origin="simulation")
    offline.post(intents.End("ended by the simulation"), origin="simulation")
    (path := study.new_log(header)).write_bytes(b"".join(map(seal, (header, *offline.events))))
    return EarlierVisit(path.stem, header.visit, lessons(list(offline.task.rows(offline.session))))
