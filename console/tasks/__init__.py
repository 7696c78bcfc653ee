"""The tasks: rules only, with no clock, thread or I/O."""

from console.protocols import AnyProtocol
from console.tasks.chase.task import ChaseTask
from console.tasks.task import AnyTask
from console.tasks.teaching.task import TeachingTask

TASKS: dict[str, type[AnyTask]] = {"chase": ChaseTask, "teaching": TeachingTask}


def make_task(protocol: AnyProtocol, seed: int) -> AnyTask:
    return TASKS[protocol.task](protocol, seed)
