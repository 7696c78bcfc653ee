"""Whether a log speaks of things that its protocol has. A line that does not is damage, whatever its checksum."""

from console.session import events as ev
from console.session.header import Lesson
from console.session.task import AnyTask


class Validity:
    def __init__(self, task: AnyTask) -> None:
        self._task = task
        self._states, self._actions = set(task.states() or [""]), set(task.action_names)

    def of_lesson(self, lesson: Lesson) -> bool:
        known_response = lesson.response in self._task.response_names
        return lesson.state in self._states and lesson.action in self._actions and known_response

    def of_event(self, event: ev.Event) -> bool:
        task, actions = self._task, self._actions
        match event:
            case ev.Acknowledged() | ev.Metered():  # the commonest, so they are passed first
                return True
            case ev.Acted():
                return (
                    event.action in actions and (not event.proposed or event.proposed in actions) and task.knows(event)
                )
            case ev.Proposed():
                whole = len(event.values) == len(self._states) * len(actions)
                some_available = actions > set(event.unavailable or ())
                return event.action in actions and event.state in self._states and whole and some_available
            case ev.Coded():
                return event.code in task.code_names and event.code not in task.observations
            case ev.Observed():
                return event.code in task.observations
            case ev.Corrected() | ev.CodeAdded():
                return event.code is None or event.code in task.code_names
        return task.knows(event)
