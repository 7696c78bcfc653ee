"""The list of events, newest first. It words only the rows in view, so its length costs nothing."""

from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QHelpEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from console import events as ev
from console.narration import clock_text, describe
from console.series import Series
from console.session import BY_SEQ, Session
from console.tasks.task import AnyTask
from ui import theme
from ui.theme import Tone
from ui.widgets.canvas import Canvas, set_tip
from ui.widgets.ink import Ink, text_width

ROW = 18


class Line(NamedTuple):
    event: ev.Event
    words: str
    selected: bool


class Feed(Canvas[tuple[Line, ...]]):
    event_clicked = Signal(object)

    def __init__(self, task: AnyTask) -> None:
        super().__init__("Events", least=(200, 72))
        self.bar = QScrollBar(Qt.Orientation.Vertical)
        self.bar.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.bar.valueChanged.connect(self._fill)
        self._task = task
        self._session: Session[Any] | None = None
        self._events: Series[ev.Event] = Series()
        self._count = 0
        self._selected: int | None = None
        self.restyle()

    def restyle(self) -> None:
        self.bar.setStyleSheet(theme.bar_style())

    def show_events(self, session: Session[Any], events: Series[ev.Event], selected: int | None) -> None:
        """Those of `events` that have happened by `session`."""
        count = events.rank(session.seq, BY_SEQ)
        scrolled = self.bar.value() and self.bar.value() + count - self._count  # rows being read stay where they are
        if selected != self._selected:
            scrolled = 0 if selected is None else max(0, count - events.rank(selected, BY_SEQ) - 1)
        self._session, self._events, self._count, self._selected = session, events, count, selected
        self.bar.setMaximum(max(0, count - 1))
        self.bar.setValue(scrolled)
        self._fill()

    def _fill(self) -> None:
        if self._session is None:
            return
        rows = int(self.height() / theme.scale // ROW)
        self.bar.setPageStep(rows)
        newest = self._count - 1 - self.bar.value()
        events = (self._events[index] for index in range(newest, max(newest - rows, -1), -1))
        self.present(tuple(Line(e, describe(self._task, self._session, e), e.seq == self._selected) for e in events))

    def draw(self, ink: Ink, value: tuple[Line, ...], width: float, height: float) -> None:
        for number, line in enumerate(value):
            top, when = number * ROW, clock_text(line.event.t, tenths=True)
            left = text_width("0" * (len(when) - 1)) + 14
            if line.selected:
                ink.box((0, top, width, ROW), "accent", 0.25, 4)
            ink.text((2, top, left, ROW), when, "muted")
            ink.text((left, top, width - left, ROW), line.words, _tone(line.event))

    def click(self, x: float, y: float) -> None:
        if line := self._line_at(y):
            self.event_clicked.emit(line.event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            line = self._line_at(event.y() / theme.scale)
            set_tip(self, line.words[:1000] if line else "")
        elif event.type() == QEvent.Type.Resize:
            self._fill()
        return super().event(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.bar.setValue(self.bar.value() - round(event.angleDelta().y() / 40))

    def _line_at(self, y: float) -> Line | None:
        return self.value[int(y // ROW)] if self.value and 0 <= y // ROW < len(self.value) else None


def _tone(event: ev.Event) -> Tone:
    match event:
        case ev.Held(cause="stop" | "fault") | ev.Unlinked() | ev.Refused() | ev.Damaged():
            return "alarm"
        case ev.Ignored() | ev.Corrected() | ev.Reminded():
            return "warn"
        case ev.Noted() | ev.Synced():
            return "accent"
    return "text" if event.origin in ("operator", "simulation") else "muted"
