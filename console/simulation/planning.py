"""Study planning from simulated sessions: how many steps, and how many participants."""

from bisect import bisect_left

import numpy as np
from scipy.special import stdtrit
from scipy.stats import nct

from console.basics.draws import Floats
from console.basics.errors import InputError
from console.learning.choosing import Flags
from console.learning.intervals import t_margin
from console.simulation.batch import Record
from console.simulation.job import Job

LEVELS = (0.5, 0.8, 0.9)
MOST_PER_ARM = 100_000


def steps_until(right: Flags, level: float) -> int | None:
    """The step from which at least this share of participants is right at every step simulated."""
    short = np.flatnonzero(right.mean(0) < level)
    step = int(short[-1]) + 2 if len(short) else 1
    return step if step <= right.shape[1] else None


def power_of(per_arm: int, effect_size: float, alpha: float) -> float:
    """Of a two-sided t test between two equal arms, whose means are `effect_size` standard deviations apart."""
    freedom, shift = 2 * per_arm - 2, effect_size * np.sqrt(per_arm / 2)
    critical = stdtrit(freedom, 1 - alpha / 2)
    return float(nct.sf(critical, freedom, shift) + nct.sf(critical, freedom, -shift))


def per_arm(effect_size: float, power: float, alpha: float) -> int | None:
    sizes = range(2, MOST_PER_ARM + 1)
    found = bisect_left(sizes, True, key=lambda size: not power_of(size, effect_size, alpha) < power)
    return sizes[found] if found < len(sizes) else None


def outcome(job: Job, record: Record) -> Floats:
    """What a real study could measure: each participant's share of steps with progress, or of correct placements."""
    shares: Floats = job.simulator.successes()[record.response].mean(1)
    return shares


def check(effect: float | None, power: float, alpha: float) -> None:
    for name, value, usual in (("effect", effect, 0.05), ("power", power, 0.8), ("alpha", alpha, 0.05)):
        if value is not None and not 0 < value < 1:
            raise InputError(f"The {name} is {value:g}. Give a share between 0 and 1, such as {usual}.")


def steps_table(jobs: list[Job], records: list[Record]) -> list[list[str]]:
    table = [["Learner", "Right about", *(f"Steps until {level:.0%}" for level in LEVELS), "At the end"]]
    for job, record in zip(jobs, records, strict=True):
        goals = {job.simulator.guess_name: record.guess_right}
        if len(job.simulator.axes().states) > 1:
            goals["every state"] = record.policy_right
        for goal, right in goals.items():
            steps = (str(steps_until(right, level) or f"over {job.steps}") for level in LEVELS)
            table.append([job.learner, goal, *steps, f"{right[:, -1].mean():.0%}"])
    return table


def arms_table(
    jobs: list[Job], records: list[Record], effect: float | None, power: float = 0.8, alpha: float = 0.05
) -> list[list[str]]:
    """For two arms. The spread is always the simulated one, and so is the difference unless `effect` is given."""
    if len(jobs) < 2:
        return [["There is only one arm. Choose a different learner to compare with."]]
    if len(jobs[0].runs) < 2:
        return [["One participant shows no spread to size a study by. Simulate at least two."]]
    if not jobs[0].simulator.successes().any():
        return [["No response counts as progress, so the arms have no outcome. Give one `progress = true`."]]
    ours, theirs = map(outcome, jobs, records)
    deviation = np.sqrt((ours.var(ddof=1) + theirs.var(ddof=1)) / 2)
    difference = (ours - theirs).mean()
    margin = float(t_margin(ours - theirs))

    def needed(gap: float) -> str:
        size = per_arm(min(gap / max(deviation, 1e-9), 100), power, alpha) if gap > 0 else None
        return f"{size:,}" if size else f"over {MOST_PER_ARM:,}"

    sizes = f"{needed(abs(difference) + margin)} to {needed(abs(difference) - margin)}"
    return [
        [f"{jobs[0].simulator.success_name}, as a share of {jobs[0].steps} steps", "Simulated"],
        *([job.learner, f"{shares.mean():.3f}"] for job, shares in zip(jobs, (ours, theirs), strict=True)),
        ["Deviation between participants", f"{deviation:.3f}"],
        ["Difference", f"{difference:.3f} ({difference - margin:.3f} to {difference + margin:.3f})"],
        ["Participants per arm, for that", f"{needed(abs(difference))} ({sizes})"],
        *([[f"Participants per arm, for {effect:g}", needed(effect)]] if effect else []),
    ]
