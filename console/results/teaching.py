"""Teaching's part of a report: the paper's Figure 2 and Table I, reinforcer counts and preferences."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from msgspec import Struct

from console.header import Lesson
from console.protocols.teaching import Question, TeachingProtocol
from console.results import plots
from console.results.document import Figure, Measured, Table
from console.results.statistics import Estimate, between, by_participant, estimate, proportion
from console.study.carry_over import kept_rows, lessons
from console.study.records import ARMS
from console.study.visits import Visit
from console.tasks.teaching.state import TeachingSession
from console.tasks.teaching.summary import summarise
from console.tasks.teaching.task import TeachingTask

Arms = dict[str, list[Measured]]


class TeachingOutcome(Struct, frozen=True):
    before: float | None
    after: float | None
    given: Counter[str]
    answers: dict[Question, str]
    lessons: tuple[Lesson, ...]
    stated: str | None

    @property
    def change(self) -> float | None:
        return None if self.before is None or self.after is None else self.after - self.before


def measure(visit: Visit, task: TeachingTask, session: TeachingSession) -> TeachingOutcome:
    """A round or test with an excluded placement is incomplete, and so unknown."""
    teaching = session.task
    summary = summarise(task, teaching, lambda t: visit.keeps(t, t))
    return TeachingOutcome(
        summary.before,
        summary.after,
        Counter(
            given.event.action
            for given in teaching.given
            if given.status != "refused" and visit.keeps(given.t, given.t)
        ),
        {question: teaching.answers.get(question.id, "") for question in task.protocol.questions},
        lessons(kept_rows(visit, task, session)),
        summary.stated,
    )


def teaching_parts(sessions: list[Measured], blind: bool) -> list[str | Table | Figure]:
    protocol = sessions[-1].header.protocol
    assert isinstance(protocol, TeachingProtocol)
    if blind:
        pooled = {"all arms": sessions}
        return [
            "The study is blinded, so arms are pooled and reinforcers are not shown.",
            *_mistakes(pooled),
            _questions(pooled),
        ]
    arms = {
        arm: those for arm in ARMS if (those := [s for s in sessions if getattr(s.header.protocol, "arm", "") == arm])
    }
    arms_of = Counter(name for those in arms.values() for name in {s.visit.participant for s in those})
    twice = sorted(name for name, count in arms_of.items() if count > 1)
    names = {reinforcer.id: reinforcer.name for reinforcer in protocol.reinforcers}
    counts = [[arm, *(_mean(those, lambda o, r=r: o.given[r]).with_sd() for r in names)] for arm, those in arms.items()]  # type: ignore[misc]
    return [
        *_mistakes(arms),
        Table("Reinforcers given to each participant: mean (SD).", ["Arm", *names.values()], counts),
        _questions(arms),
        *_preferences(arms, TeachingTask(protocol, 0)),
        *([f"These were in more than one arm, and count in each: {', '.join(twice)}."] if twice else []),
    ]


def _values(sessions: list[Measured], value: Callable[[TeachingOutcome], float | None]) -> dict[str, float]:
    return by_participant((session.visit.participant, value(session.outcome)) for session in sessions)


def _mean(sessions: list[Measured], value: Callable[[TeachingOutcome], float | None]) -> Estimate:
    return estimate(_values(sessions, value).items())


def _mistakes(arms: Arms) -> Iterator[str | Table | Figure]:
    complete = {arm: [s for s in those if s.outcome.change is not None] for arm, those in arms.items()}
    series = {
        arm: [_mean(those, lambda o: o.before), _mean(those, lambda o: o.after)] for arm, those in complete.items()
    }
    method = "Means over participants who have both, with 95% t intervals."
    ticks = ["Before (first guided round)", "After (mean of the tests)"]
    yield plots.means(f"Blocks missed at the first try, by arm. {method}", ("", "Mistakes"), ticks, series)
    rows = [
        [
            arm,
            str(before.n),
            before.text(),
            after.text(),
            _mean(complete[arm], lambda o: o.change).text(),
            str(len(arms[arm]) - len(complete[arm])),
        ]
        for arm, (before, after) in series.items()
    ]
    yield Table(
        f"Mistakes before and after. {method}",
        ["Arm", "Participants", "Before", "After", "Change", "Incomplete sessions"],
        rows,
    )
    if len(arms) > 1:
        test = between([_values(those, lambda o: o.change) for those in arms.values()])
        yield f"Change in mistakes, between arms: {test}."


def _questions(arms: Arms) -> Table:
    asked = dict.fromkeys(q for those in arms.values() for s in those for q in s.outcome.answers if q.kind == "scale")
    rows = []
    for arm, those in arms.items():
        answers = (
            [(s.visit.participant, float(a) if (a := s.outcome.answers.get(q)) else None) for s in those] for q in asked
        )
        rows.append([arm, *(f"{each.with_sd()}, n = {each.n}" for each in map(estimate, answers))])
    return Table("Questionnaire: mean (SD).", ["Arm", *(question.text for question in asked)], rows)


def _preferences(arms: Arms, task: TeachingTask) -> Iterator[str | Table]:
    """Inferred afresh from the sessions that count now, which may not be those that the live model rested on."""
    names, rows = list(task.action_names.values()), []
    for arm, those in arms.items():
        people: dict[str, list[TeachingOutcome]] = defaultdict(list)
        for session in those:
            people[session.visit.participant].append(session.outcome)
        agreed = []
        for participant, outcomes in sorted(people.items()):
            belief = task.learn(task.gather(lesson for outcome in outcomes for lesson in outcome.lessons))
            inferred, latest = [names[number] for number in belief.preferred], outcomes[-1]
            stated = task.action_names[latest.stated] if latest.stated else ""
            agreed += [inferred == [stated]] if len(inferred) == 1 and stated else []
            mistakes = ("–" if count is None else f"{count:.1f}" for count in (latest.before, latest.after))
            rows.append([participant, arm, *mistakes, " = ".join(inferred) or "none inferred", stated or "not given"])
        if agreed:
            yield (
                f"In the {arm} arm the inferred preference was the stated one in "
                f"{proportion(sum(agreed), len(agreed), 1 / len(names))}. "
                f"{len(people) - len(agreed)} more had none inferred, a tie, or none stated."
            )
    caption = "Each participant: their latest session, and the preference inferred from all of them."
    yield Table(caption, ["Participant", "Arm", "Before", "After", "Inferred", "Stated"], rows)
