"""What gives a teaching session's arm away, and so is kept off a blinded screen."""

from console import events as ev


def gives_away(event: ev.Event) -> bool:
    if isinstance(event, ev.Ignored):
        return "arm" in event.reason.split()
    return isinstance(event, ev.Reinforced | ev.Picked | ev.Waiting | ev.Refused | ev.TimedOut | ev.Sensed)
