"""Tables I, II and III of Zehfroosh, Kokkoni, Tanner and Heinz, run again."""

from collections.abc import Mapping

import numpy as np
from msgspec.structs import replace

from console.basics.draws import Floats
from console.learning.choosing import best
from console.simulation.batch import Record, counts_in
from console.simulation.findings import Finding, Paper, Sheet
from console.simulation.job import Job, prepare
from console.tasks.chase import published
from console.tasks.chase.learners.learner import learn
from console.tasks.chase.learners.mdp import Mdp
from console.tasks.chase.learners.planners import policy_iteration, q_learning
from console.tasks.chase.protocol import ChaseProtocol

LEARNERS = ("ml", "kneser-ney")
LONG, SHORT = 5000, 50
FEW_VISITS = 10


def jobs(seeds: int, seed: int) -> dict[str, Job]:
    """The long runs get a tenth of the seeds."""
    long = prepare("chase", "kneser-ney", LONG, max(seeds // 10, 2), "paper", seed)
    short = {name: prepare("chase", name, SHORT, seeds, "paper", seed) for name in LEARNERS}
    return {"long, even": long.with_learner("random"), "long, greedy": long, **short}


def sheets(jobs: Mapping[str, Job], records: Mapping[str, Record]) -> list[Sheet]:
    paper = _Tables(jobs["ml"])
    counts = {name: counts_in(job, records[name]) for name, job in jobs.items()}
    return [paper.table_1(counts), paper.table_2(counts), paper.table_3(counts)]


def _whole(progress: list[list[float]]) -> Floats:
    return np.stack([1 - np.array(progress), np.array(progress)], -1)


def _rms(differences: Floats) -> Floats:
    root: Floats = np.sqrt((differences**2).mean((-1, -2)))
    return root


class _Tables:
    def __init__(self, job: Job) -> None:
        assert isinstance(job.protocol, ChaseProtocol)
        self._job, self._mdp, self._settings = job, Mdp(job.protocol), job.protocol.learner
        self._child = job.truth()[0][0]

    def table_1(self, counts: Mapping[str, Floats]) -> Sheet:
        even, greedy = counts["long, even"], counts["long, greedy"]
        panels = {
            f"P(G), {name}": self._cells(self._chances(name, even)[..., 1], published.TABLE_1[name])
            for name in LEARNERS
        }
        panels["Error in P(G), RMS"] = [
            Finding(
                f"{name}, {how}", self._error(self._chances(name, seen)), self._paper_error(published.TABLE_1, name)
            )
            for name, how, seen in (("ml", "even", even), ("kneser-ney", "even", even), ("kneser-ney", "ε", greedy))
        ]
        sparse = (greedy.sum(-1) < FEW_VISITS).sum((-1, -2)).mean()
        note = (
            f"{len(even)} seeds, with actions drawn evenly. The row marked ε explores as the paper’s Algorithm 1 says, "
            f"which leaves {sparse:.1f} of the 18 cells with under {FEW_VISITS} visits."
        )
        return Sheet("chase-table-1", f"Chase, Table I: a simulated child after {LONG:,} steps", note, panels)

    def table_2(self, counts: Mapping[str, Floats]) -> Sheet:
        chances = {name: self._chances(name, counts[name]) for name in LEARNERS}
        reruns = {"kneser-ney": self._chances("kneser-ney", np.array(published.TABLE_2_COUNTS, float))[..., 1]}
        panels = {
            f"P(G), {name}": self._cells(chances[name][..., 1], published.TABLE_2[name], reruns.get(name))
            for name in LEARNERS
        }
        panels["Error in P(G), RMS"] = [
            Finding(name, self._error(chances[name]), self._paper_error(published.TABLE_2, name)) for name in LEARNERS
        ]
        note = f"{len(self._job.runs):,} seeds. “Same data” is from counts recovered from the table’s Kneser-Ney half."
        return Sheet("chase-table-2", f"Chase, Table II: a simulated child after {SHORT} steps", note, panels)

    def table_3(self, counts: Mapping[str, Floats]) -> Sheet:
        luck = replace(self._job, runs=self._job.runs[:200]).luck
        draws = luck.uniform("q-learning", self._settings.sweeps, *self._mdp.shape[:2]).swapaxes(0, 1)
        children = np.broadcast_to(self._child, (len(luck.runs), *self._mdp.shape))
        exact = self._solve(self._child)
        found = {"true child": (q_learning(children, self._mdp.rewards, self._settings.gamma, draws), exact)}
        for name in LEARNERS:
            found[name] = self._solve(self._chances(name, counts[name])), self._solve(_whole(published.TABLE_2[name]))

        def right(q: Floats) -> Floats:
            """A tie earns its share."""
            states: Floats = ((best(q) & best(exact)).sum(-1) / best(q).sum(-1)).sum(-1)
            return states

        printed = {name: np.array(values) for name, values in published.TABLE_3.items()}
        panels = {f"Q, {name}": self._cells(q, published.TABLE_3[name], rerun) for name, (q, rerun) in found.items()}
        panels["States with the best action"] = [
            Finding(name, right(found[name][0]), float(right(printed[name])), float(right(found[name][1])))
            for name in LEARNERS
        ]
        gaps = ", ".join(f"{_rms(printed[name] - rerun):.2f} RMS for {name}" for name, (_, rerun) in found.items())
        note = (
            f"“Same data” is exact planning on equation 6 and on Table II. The paper differs from it by {gaps}. "
            f"The true child’s spread is that of sampled Q-learning, over {len(luck.runs)} seeds."
        )
        return Sheet("chase-table-3", f"Chase, Table III: Q-values after {SHORT} simulated steps", note, panels)

    def _chances(self, learner: str, counts: Floats) -> Floats:
        return learn(counts, self._mdp, replace(self._settings, name=learner), self._job.seed).chances

    def _solve(self, chances: Floats) -> Floats:
        return policy_iteration(chances, self._mdp.rewards, self._settings.gamma)

    def _error(self, chances: Floats) -> Floats:
        return _rms((chances - self._child)[..., 1])

    def _paper_error(self, table: Mapping[str, list[list[float]]], learner: str) -> float:
        return float(self._error(_whole(table[learner])))

    def _cells(self, ours: Floats, paper: list[list[float]], rerun: Floats | None = None) -> list[Finding]:
        return [
            Finding(f"{state} {action}", ours[:, s, a], paper[s][a], None if rerun is None else rerun[s, a])
            for state, s in self._mdp.states.items()
            for action, a in self._mdp.actions.items()
        ]


PAPER = Paper(("Chase I", "Chase II", "Chase III"), jobs, sheets)
