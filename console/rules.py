"""The rules that every task shares: stopping, arming, notes, marks and corrections."""

from datetime import timedelta
from typing import Any

from console import events as ev
from console import intents
from console.session import Code, Session
from console.tasks.task import AnyTask

MAX_NOTE_LETTERS = 10_000


def respond(task: AnyTask, session: Session[Any], intent: intents.Intent, t: float) -> list[ev.Event]:
    """The events that an intent brings about."""
    if session.ended and not isinstance(intent, intents.Correct):
        return []
    match intent:
        case intents.Stop():
            return _hold(task, session, ev.Held(t=t, cause="stop"))
        case intents.Pause():
            return _hold(task, session, ev.Held(t=t, cause="pause"))
        case intents.Fault(reason, only_if_armed):
            fault = ev.Held(t=t, origin="console", cause="fault", reason=reason)
            return _hold(task, session, fault) if session.armed or not only_if_armed else []
        case intents.Arm():
            return [] if session.armed else [ev.Armed(t=t)]
        case intents.End(reason):
            return [*task.interrupt(session, t, "end"), ev.Ended(t=t, reason=reason)]
        case intents.SetMode(mode):
            return [] if mode == session.mode else [ev.ModeSet(t=t, mode=mode)]
        case intents.Sync():
            wall_clock = (session.header.started + timedelta(seconds=t)).isoformat(timespec="milliseconds")
            return [ev.Synced(t=t, number=session.syncs + 1, wall_clock=wall_clock)]
        case intents.OpenNote():
            return [*task.interrupt(session, t, "note"), ev.NoteOpened(t=t)] if session.note_opened is None else []
        case intents.SaveNote(text):
            opened = session.note_opened
            return [] if opened is None else [ev.Noted(t=t, opened=opened, text=text[:MAX_NOTE_LETTERS])]
        case intents.Code(code) if code in task.observations:
            return [ev.Observed(t=t, code=code)]
        case intents.Correct():
            return [_correct(task, session, intent, t)]
    return task.respond(session, intent, t)


def _hold(task: AnyTask, session: Session[Any], hold: ev.Held) -> list[ev.Event]:
    if held := session.hold:
        repeats = (held.cause, held.reason) == (hold.cause, hold.reason)
        hides_a_fault = held.cause == "fault" and hold.cause != "fault"
        if repeats or hides_a_fault:
            return []
    return [*task.interrupt(session, hold.t, hold.cause), hold]


def _correct(task: AnyTask, session: Session[Any], intent: intents.Correct, t: float) -> ev.Event:
    target = _last_code(task, session, intent.code) if intent.target is None else session.code(intent.target)
    if target is None:
        return ev.Ignored(t=t, request="Correction", reason="there is no code to correct")
    if intent.code is not None and (intent.code in task.observations) != (target.live in task.observations):
        return ev.Ignored(t=t, request="Correction", reason="responses and observations cannot replace each other")
    if intent.code == target.value:
        return ev.Ignored(t=t, request="Correction", reason="the code already reads so")
    by = intent.by or session.header.operator
    return ev.Corrected(t=t, target=target.seq, code=intent.code, by=by, why=intent.why)


def _last_code(task: AnyTask, session: Session[Any], replacement: str | None) -> Code | None:
    """A replacement takes the last code of its kind, even a retracted one. A retraction takes the last standing."""
    if replacement is not None:
        return (session.observations if replacement in task.observations else session.codes).last
    standing = [
        next((codes[i] for i in reversed(range(len(codes))) if codes[i].value is not None), None)
        for codes in (session.codes, session.observations)
    ]
    return max(filter(None, standing), key=lambda code: code.seq, default=None)
