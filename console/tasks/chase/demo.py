"""A simulated child on the track, who responds as the chase paper's true child does."""

from console.basics.draws import uniform
from console.session import intents
from console.simulation.demo import Demo
from console.tasks.chase.child import child_at
from console.tasks.chase.children import PAPER_CHILD
from console.tasks.chase.intents import ReachGoal, TooClose
from console.tasks.chase.state import ChaseSession
from console.tasks.chase.task import ChaseTask

START_M = 1.1
GOAL_M = -1.5
CRAWL_M_S = 0.11
NEAREST_M = 0.3


class ChaseDemo(Demo):
    """Positions are on the robot's track, where the child begins at START_M and crawls toward GOAL_M."""

    def __init__(self, task: ChaseTask) -> None:
        super().__init__()
        self.child_m = START_M
        self.response = "N"
        self._task = task
        self._answered = 0
        self._trial = 1
        self._ticked = 0.0

    def act(self, session: ChaseSession, now: float) -> intents.Intent | None:
        chase, step = session.task, session.task.running
        elapsed, self._ticked = now - self._ticked, now
        if not session.may_act or chase.trial is None:
            return None
        if chase.trial.trial != self._trial:
            self._trial, self.child_m, self.response = chase.trial.trial, START_M, "N"
        if step and step.seq != self._answered:
            luck, delay = uniform(2, self._task.seed, "child", step.began.step)
            if now - step.t > 0.4 + delay:
                self._answered = step.seq
                self.response = "G" if luck < PAPER_CHILD[self.response][step.began.action] else "N"
        robot = self._task.trials.track_at(chase, now).at
        robot_m = robot.along[1]
        if self.response == "G":
            self.child_m = min(self.child_m, max(self.child_m - CRAWL_M_S * elapsed, robot_m + NEAREST_M))
        if self.child_m <= GOAL_M:
            return ReachGoal()
        approaching = step and step.began.toward
        if approaching and self.child_m - robot_m < NEAREST_M + 0.05:
            return TooClose()
        if child_at(chase, session.codes, now) != self.response:
            return intents.Code(self.response)
        return None
