"""From an operator's choices to a session that is ready to start."""

import time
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
from console.log.writer import create_log, reopen_log
from console.protocols.loading import adjust, load_protocol
from console.runner import Runner
from console.study.folder import Study, check_participant, unused_log
from console.tasks import make_task
from hardware.drivers import connector


class Plan(Struct, frozen=True, kw_only=True):
    """Where a choice is None, the protocol's own setting stands."""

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


def prepare(plan: Plan) -> Header:
    """Check every choice, and touch nothing."""
    protocol = adjust(load_protocol(plan.protocol), {"pace": plan.pace, "arm": plan.arm, "learner.name": plan.learner})
    participant = check_participant(plan.participant)
    connector(plan.robot, protocol.robot)
    if plan.seed is not None and not 0 <= plan.seed <= MAX_SEED:
        raise InputError(f"The seed must be a whole number from 0 to {MAX_SEED}.")
    visit = Study(plan.study).next_visit(participant)
    header = new_header(protocol, participant, robot=plan.robot, mode=plan.mode, seed=plan.seed, operator=plan.operator)
    return header if header.practice else replace(header, visit=visit)


def launch(header: Header, study: Path) -> Runner:
    return _runner(header, Study(study).new_log(header))


def launch_demo(protocol: str, seed: int | None = None) -> Runner:
    """A demo's log goes to the user's cache, never into a study."""
    header = new_header(load_protocol(protocol), "Demo", seed=seed)
    return _runner(header, unused_log(demo_folder(), header))


def resume(path: Path, robot: str | None = None) -> Runner:
    """Go on with a crashed session in its own log, with the robot stopped until it is armed."""
    log, writer = reopen_log(path, lambda log: check_resumable(log, robot))
    task, session = log.fold()
    url = robot or _last_robot(log)
    now = round(max(_age(log.header), session.t), 4)  # by the wall clock, so that a running video stays aligned
    reason = "The console crashed, and the session has been restored. Check where the robot is."
    for event in (
        ev.Held(seq=session.seq + 1, t=session.t, origin="console", cause="fault", reason=reason),
        ev.Resumed(seq=session.seq + 2, t=now, gap=round(now - session.t, 4), robot=url, program=__version__),
    ):
        writer.append(event)
        session = task.fold(session, event)
    return Runner(task, session, writer, connector(url, log.header.protocol.robot), now)


def check_resumable(log: Log, robot: str | None) -> None:
    if any(isinstance(event, ev.Ended) for event in log.events):
        raise InputError(f"{log.path} was ended properly, so there is nothing to resume. Start a new session.")
    connector(url := robot or _last_robot(log), log.header.protocol.robot)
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
