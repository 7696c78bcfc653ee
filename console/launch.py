"""From an operator's choices to a session that is ready to start."""

import time
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from console.errors import InputError
from console.folders import demo_folder
from console.header import MAX_SEED, Header, new_header
from console.intents import Mode
from console.log.writer import LogWriter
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


def _runner(header: Header, path: Path) -> Runner:
    task = make_task(header.protocol, header.seed)
    connect = connector(header.robot, header.protocol.robot)
    return Runner(task, task.begin(header), LogWriter(path, header), connect, _age(header))


def _age(header: Header) -> float:
    """Seconds on the wall clock since the session's own clock read 0."""
    return max(0.0, time.time() - header.started.timestamp())
