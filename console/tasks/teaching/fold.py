"""Folds events into teaching: phases, placements, reinforcers and the learner's lessons."""

from collections.abc import Callable
from typing import Any, Literal

from msgspec.structs import replace

from console import events as ev
from console.learners.teaching import Outcomes
from console.protocols.teaching import CORRECT, MISTAKE, TeachingProtocol
from console.session import BY_SEQ, index_of
from console.tasks.teaching.state import Given, Ledger, Placement, Tally, Teaching, TeachingSession

_UNFINISHED = {"playing": "still playing", "refused": "the robot refused it", "cut short": "it never finished"}


class TeachingFold:
    def __init__(self, protocol: TeachingProtocol) -> None:
        self._protocol = protocol
        self.numbers = {reinforcer.id: number for number, reinforcer in enumerate(protocol.reinforcers)}
        self.sizes = [len(protocol.places(phase)) for phase in protocol.phases]
        self._phases = {phase.id: number for number, phase in enumerate(protocol.phases)}
        self._changes: dict[type[ev.Event], Callable[[TeachingSession, Any], Teaching]] = {
            ev.PhaseEntered: self._enter_phase,
            ev.Coded: self._place,
            ev.Corrected: self._correct,
            ev.Proposed: lambda s, e: replace(s.task, proposal=e),
            ev.Picked: lambda s, e: replace(s.task, picked=e.action),
            ev.Waiting: lambda s, e: replace(s.task, waiting=e),
            ev.Reinforced: self._reinforce,
            ev.Demonstrated: lambda s, e: replace(s.task, playing=(*s.task.playing, e)),
            ev.Uttered: lambda s, e: self._await(replace(s.task, playing=(*s.task.playing, e), uttered=e.seq)),
            ev.Finished: lambda s, e: self._settle(s, s.task, e.target, "finished"),
            ev.Refused: lambda s, e: self._settle(s, s.task, e.target, "refused"),
            ev.TimedOut: lambda s, e: self._cut(s, self._settle(s, s.task, e.target, "cut short", move_on=True)),
            ev.Held: lambda s, _: self._cut(s, _unhurried(s.task)),
            ev.Ended: lambda s, _: self._cut(s, s.task),
            ev.NoteOpened: lambda s, _: self._cut(s, _unhurried(s.task)),
            ev.ModeSet: lambda s, _: _unhurried(s.task),
            ev.Damaged: self._lose_track,
            ev.Resumed: self._lose_track,
            ev.Answered: self._answer,
        }

    def initial(self, outcomes: Outcomes) -> Teaching:
        ledger = Ledger((Tally(),) * len(self.sizes), outcomes.lessons)
        return Teaching(ledger, ledger, outcomes, (0,) * len(self.numbers))

    def evolve(self, session: TeachingSession, event: ev.Event) -> Teaching:
        change = self._changes.get(type(event))
        return change(session, event) if change else session.task

    def complete(self, teaching: Teaching, phase: int) -> bool:
        return teaching.ledger.tallies[phase].placed >= self.sizes[phase] * self._protocol.phases[phase].rounds

    def reinforces(self, teaching: Teaching) -> bool:
        guided = self._protocol.phases[teaching.phase].kind == "guided"
        return guided and self._protocol.arm != "none" and not self.complete(teaching, teaching.phase)

    def _enter_phase(self, session: TeachingSession, event: ev.PhaseEntered) -> Teaching:
        teaching = self._cut(session, session.task) if event.cuts else session.task
        teaching = replace(teaching, phase=self._phases[event.phase], phases=teaching.phases.add(event), scripted=0)
        return self._new_stretch(teaching, event.seq)

    def _lose_track(self, session: TeachingSession, event: ev.Event) -> Teaching:
        return self._new_stretch(self._cut(session, session.task), event.seq + 1)

    def _new_stretch(self, teaching: Teaching, stretch: int) -> Teaching:
        return self._await(replace(teaching, stretch=stretch, due="", waiting=None, picked="", proposal=None))

    def _place(self, session: TeachingSession, event: ev.Coded) -> Teaching:
        was = session.task
        placement = Placement(
            event.seq, event.t, was.phase, was.stretch, len(was.given), event.block or 0, was.uttered, was.ledger
        )
        teaching = self._rejudge(
            session,
            replace(was, placements=was.placements.add(placement), begun=was.begun | {was.phase}),
            len(was.placements),
        )
        if event.code != MISTAKE or not self.reinforces(teaching):
            return replace(teaching, due="", waiting=None)
        # The proposal on screen had already allowed for this mistake, so it stands.
        at_once = session.may_act and session.mode == "auto"
        return replace(teaching, due="now" if at_once else "on approval", waiting=None, proposal=was.proposal)

    def _correct(self, session: TeachingSession, event: ev.Corrected) -> Teaching:
        if (index := index_of(session.codes, event.target)) is None:
            return session.task
        teaching = self._rejudge(session, session.task, index)
        rank = teaching.placements.rank(teaching.ledger.last, BY_SEQ)
        last, given = teaching.placements[rank - 1] if rank else None, teaching.given.last
        unanswered = last and last.stretch == teaching.stretch and not (given and given.seq > last.seq)
        if unanswered and last and last.response == MISTAKE and self.reinforces(teaching):
            return replace(teaching, due="on approval")  # a correction by itself never moves the robot
        return replace(teaching, due="", waiting=None)

    def _reinforce(self, session: TeachingSession, event: ev.Reinforced) -> Teaching:
        teaching, number = session.task, self.numbers[event.action]
        plays = bool(event.say.strip() or event.do)
        given = Given(event, event.seq, event.t, teaching.stretch, "playing" if plays else "finished")
        return self._await(
            replace(
                teaching,
                given=teaching.given.add(given),
                playing=(*teaching.playing, event) if plays else teaching.playing,
                uses=tuple(uses + (each == number) for each, uses in enumerate(teaching.uses)),
                overrides=teaching.overrides + (event.chosen_by == "wizard"),
                due="",
                waiting=None,
                picked="",
                proposal=None,
            )
        )

    def _settle(
        self,
        session: TeachingSession,
        teaching: Teaching,
        seq: int,
        status: Literal["finished", "refused", "cut short"],
        move_on: bool = False,
    ) -> Teaching:
        """Something that was playing is over. A line of the script that was cut short is performed again."""
        event = next((event for event in teaching.playing if event.seq == seq), None)
        if event is None:
            return teaching
        teaching = replace(teaching, playing=tuple(other for other in teaching.playing if other is not event))
        current = event.seq > (teaching.phases.last.seq if teaching.phases.last else 0)
        if isinstance(event, ev.Demonstrated) and current and (move_on or status != "cut short"):
            return replace(teaching, scripted=teaching.scripted + 1)
        if isinstance(event, ev.Reinforced):
            index = teaching.given.rank(seq, BY_SEQ) - 1
            teaching = replace(teaching, given=teaching.given.put(index, replace(teaching.given[index], status=status)))
            return self._rejudge(session, teaching, teaching.placements.rank(seq, BY_SEQ))
        return teaching

    def _cut(self, session: TeachingSession, teaching: Teaching) -> Teaching:
        for event in teaching.playing:
            teaching = self._settle(session, teaching, event.seq, "cut short")
        return teaching

    def _answer(self, session: TeachingSession, event: ev.Answered) -> Teaching:
        answers = {question: answer for question, answer in session.task.answers.items() if question != event.question}
        return replace(
            session.task, answers=answers if event.answer is None else answers | {event.question: event.answer}
        )

    def _rejudge(self, session: TeachingSession, teaching: Teaching, first: int) -> Teaching:
        placements = teaching.placements
        ledger = placements[first - 1].ledger if first else teaching.opening
        for index in range(first, len(placements)):
            placement = self._judge(teaching, placements[index], session.codes[index].value, ledger)
            placements, ledger = placements.put(index, placement), placement.ledger
        return self._await(replace(teaching, placements=placements, ledger=ledger))

    def _judge(self, teaching: Teaching, placement: Placement, response: str | None, ledger: Ledger) -> Placement:
        """A retracted code was no placement at all, so it moves nothing on and is nobody's outcome."""
        if response is None:
            return replace(placement, ledger=ledger, response=None, follows=None, flaw="retracted")
        follows = _unanswered(teaching, placement.given, placement.stretch, ledger)
        flaw = _flaw(follows, placement.uttered, ledger)
        lessons = ledger.lessons
        if follows and not flaw:
            lessons = lessons.add(2 * self.numbers[follows.event.action] + (response == CORRECT))
        phase, tallies = placement.phase, ledger.tallies
        tally = self._counted(tallies[phase], placement, response == MISTAKE)
        ledger = Ledger((*tallies[:phase], tally, *tallies[phase + 1 :]), lessons, placement.seq, response == MISTAKE)
        return replace(placement, ledger=ledger, response=response, follows=follows, flaw=flaw)

    def _counted(self, tally: Tally, placement: Placement, mistake: bool) -> Tally:
        phase, block = placement.phase, placement.block
        again = mistake and self._protocol.phases[phase].kind == "guided"
        missed = mistake and block != tally.last_block
        in_first_round = tally.missed_in_first_round + (missed and block < self.sizes[phase])
        return Tally(block + (not again), again, block, tally.mistakes + mistake, tally.missed + missed, in_first_round)

    def _await(self, teaching: Teaching) -> Teaching:
        """Bring the learner's evidence up to date, and drop a proposal that rested on the old."""
        ledger = teaching.ledger
        given = _unanswered(teaching, len(teaching.given), teaching.stretch, ledger)
        hopeful = given and _flaw(given, teaching.uttered, ledger) in ("", _UNFINISHED["playing"])
        awaited = self.numbers[given.event.action] if given and hopeful else None
        if teaching.outcomes.lessons is ledger.lessons and teaching.outcomes.awaited == awaited:
            return teaching
        return replace(teaching, outcomes=Outcomes(ledger.lessons, awaited), proposal=None)


def _unanswered(teaching: Teaching, given: int, stretch: int, ledger: Ledger) -> Given | None:
    """The last of the first `given` reinforcers, if no placement has followed it yet."""
    last = teaching.given[given - 1] if given else None
    return last if last and last.seq > ledger.last and last.stretch == stretch else None


def _flaw(follows: Given | None, uttered: int, ledger: Ledger) -> str:
    if follows is None:
        return "no reinforcer came before it"
    if not ledger.mistake:
        return "the mistake that brought it was corrected"
    if uttered > ledger.last:
        return "the wizard spoke in between"
    return _UNFINISHED.get(follows.status, "")


def _unhurried(teaching: Teaching) -> Teaching:
    """After an interruption a reinforcer that is still due waits for the operator, whatever the mode."""
    return replace(teaching, due="on approval" if teaching.due else "", waiting=None)
