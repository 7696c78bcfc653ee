"""From an operator's choices to a session that is ready to start."""

import time
from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from console import __version__
from console import events as ev
from console.errors import InputError
from console.folders import demo_folder
from console.header import MAX_SEED, Header, new_header
from console.intents import Mode
from console.log.reader import Log
from console.log.rescue import restore_rescued
from console.log.writer import create_log, reopen_log
from console.preflight import check_robot
from console.protocols.loading import adjust, load_protocol
from console.protocols.teaching import TeachingProtocol
from console.runner import Runner
from console.study import ledger
from console.study.carry_over import carry_over
from console.study.folder import Study, check_participant, unused_log
from console.study.records import Records
from console.study.visits import Visit, owners, visits_of
from console.tasks import make_task
from hardware.drivers import connector


class Plan(Struct, frozen=True, kw_only=True):
    """Where a choice is None, the protocol's or the study's own setting stands."""

    protocol: str
    study: Path
    participant: str
    operator: str = ""
    robot: str = "sim"
    mode: Mode = "auto"
    pace: str | None = None
    arm: str | None = None
    learner: str | None = None
    seed: int | None = None
    carry: str | None = None  # "all", "none", or how many of the latest visits


def prepare(plan: Plan) -> Header:
    """Check every choice, and touch nothing."""
    protocol = adjust(load_protocol(plan.protocol), {"pace": plan.pace, "arm": plan.arm, "learner.name": plan.learner})
    check_robot(plan.robot, protocol)
    if plan.seed is not None and not 0 <= plan.seed <= MAX_SEED:
        raise InputError(f"The seed must be a whole number from 0 to {MAX_SEED}.")
    study = Study(plan.study)
    records = study.records()
    logs = owners(study, records)
    participant = check_participant(plan.participant, [*records.consent, *logs.values()])
    latest = _latest(plan.carry, records)
    header = new_header(protocol, participant, robot=plan.robot, mode=plan.mode, seed=plan.seed, operator=plan.operator)
    if header.practice:
        return header
    if records.example:
        raise InputError("The example study is kept in a cache, and takes no real session. Open a study of your own.")
    _check_consent(records, participant)
    visits = visits_of(participant, records, logs)
    if isinstance(protocol, TeachingProtocol):
        header = _allocated(header, plan, records, visits)
    earlier, remarks = carry_over(visits, header.protocol, latest)
    number = 1 + max((visit.number for visit in visits), default=0)
    return replace(header, visit=number, earlier=tuple(earlier), remarks=tuple(remarks))


def _latest(carry: str | None, records: Records) -> int | None:
    named = {None: records.carry, "all": None, "none": 0}
    if (choice := carry and carry.lower()) in named:
        return named[choice]
    if not (choice and choice.isdecimal() and len(choice) < 6):
        raise InputError(f"{carry!r} is no way to carry the model over. Use all, none, or a number of visits.")
    return int(choice)


def _check_consent(records: Records, participant: str) -> None:
    if records.consent.get(participant) is False:
        raise InputError(f"{participant} has refused consent. If that has changed, record it on the home screen.")


def _arm_had(visits: list[Visit]) -> str | None:
    """The arm follows the person, even from a session that was filed under another ID or ran before allocation."""
    protocols = (visit.header.protocol for visit in visits if visit.number and visit.header)
    return next((protocol.arm for protocol in protocols if isinstance(protocol, TeachingProtocol)), None)


def _allocated(header: Header, plan: Plan, records: Records, visits: list[Visit]) -> Header:
    arm = None if records.seed is None else _arm_had(visits) or records.arm_for(header.participant)
    if arm and plan.arm and (records.blind or plan.arm.lower() != arm):
        raise InputError("This study allocates its arms itself. Leave the arm out.")
    if records.blind and plan.mode != "auto":
        raise InputError("A blinded session runs in auto, since waiting for approval would give the arm away.")
    return replace(header, protocol=adjust(header.protocol, {"arm": arm}), blind=records.blind)


def launch(header: Header, folder: Path) -> Runner:
    study, participant = Study(folder), header.participant
    with ExitStack() as using:
        using.enter_context(study.in_use())
        records = study.records()
        entries: list[ledger.Entry] = []
        if participant not in records.consent:
            entries.append(ledger.Enrolled(participant=participant, by=header.operator))
        if isinstance(header.protocol, TeachingProtocol) and not header.practice and records.seed is not None:
            had = _arm_had(visits_of(participant, records, owners(study, records)))
            if (had or records.arm_for(participant)) != header.protocol.arm:
                raise InputError("Another console allocated an arm just now. Start the session again.")
            if not had and participant not in records.arms:
                entries.append(ledger.Allocated(participant=participant, arm=header.protocol.arm, by=header.operator))
        if entries:
            study.ledger.append(*entries)
        runner = _runner(header, study.new_log(header))
        runner.log.release_on_close(using.pop_all())
    return runner


def launch_demo(protocol: str, seed: int | None = None) -> Runner:
    """A demo's log goes to the user's cache, never into a study."""
    header = new_header(load_protocol(protocol), "Demo", seed=seed)
    return _runner(header, unused_log(demo_folder(), header))


def resume(path: Path, robot: str | None = None) -> Runner:
    """Go on with a crashed session in its own log, with the robot stopped until it is armed."""
    restore_rescued()
    with ExitStack() as using:
        if study := Study.around(path):
            using.enter_context(study.in_use())
        log, writer = reopen_log(path, lambda log: check_resumable(log, robot))
        writer.release_on_close(using.pop_all())
    task, session = log.fold()
    blind = bool(study and study.records().blind and log.header.protocol.task == "teaching" and not log.header.practice)
    session = replace(session, header=replace(log.header, blind=blind))
    url = robot or _last_robot(log)
    now = round(max(_age(log.header), session.t), 4)  # by the wall clock, so that a running video stays aligned
    reason = "The console crashed, and the session has been restored. Check where the robot is."
    for event in (
        ev.Held(seq=session.seq + 1, t=session.t, origin="console", cause="fault", reason=reason),
        ev.Resumed(seq=session.seq + 2, t=now, gap=round(now - session.t, 4), robot=url, program=__version__),
        *(
            [ev.ModeSet(seq=session.seq + 3, t=now, origin="console", mode="auto")]
            if blind and session.mode != "auto"
            else []
        ),
    ):
        writer.append(event)
        session = task.fold(session, event)
    return Runner(task, session, writer, connector(url, log.header.protocol.robot), now)


def check_resumable(log: Log, robot: str | None) -> None:
    if any(isinstance(event, ev.Ended) for event in log.events):
        raise InputError(f"{log.path} was ended properly, so there is nothing to resume. Start a new session.")
    if (study := Study.around(log.path)) and not log.header.practice:
        records = study.records()
        _check_consent(records, records.moved.get(log.path.stem, log.header.participant))
    check_robot(url := robot or _last_robot(log), log.header.protocol)
    if url.lower() == "sim" and not log.header.practice:
        raise InputError(f"{log.path} is a real session, and practice on sim cannot be added to it. Give its robot.")


def _last_robot(log: Log) -> str:
    return next((event.robot for event in reversed(log.events) if isinstance(event, ev.Resumed)), log.header.robot)


def _runner(header: Header, path: Path) -> Runner:
    task = make_task(header.protocol, header.seed)
    connect = connector(header.robot, header.protocol.robot)
    return Runner(task, task.begin(header), create_log(path, header), connect, _age(header))


def _age(header: Header) -> float:
    """Seconds on the wall clock since the session's own clock read 0."""
    return max(0.0, time.time() - header.started.timestamp())
