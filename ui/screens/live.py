"""The live screen: keys in, snapshots out, and the pulse that lets the robot move."""

import logging
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from console import events as ev
from console import intents
from console.intents import Intent
from console.runner import Runner
from console.simulation.demo import Demo
from ui.screens import live_status
from ui.screens.live_keys import LiveKeys
from ui.screens.session_view import SessionView
from ui.widgets.bars import Banner, Caption, Heading, Lights, Strip
from ui.widgets.buttons import Button
from ui.widgets.panel import row
from ui.widgets.tool_row import show_palette, tool_row
from ui.widgets.typing_bar import TypingBar

MOVING_MS, RESTING_MS = 40, 100
# Drawing waits this long after a change, so that the runner and the learner get the interpreter first.
SETTLE_MS = 6
_TERMINAL = logging.getLogger(__name__)  # unlike print, it cannot fail once the terminal has gone
_END = intents.End("ended by the operator")


class LiveScreen(SessionView):
    left_session = Signal()
    replay_wanted = Signal(Path)
    _changed = Signal()

    def __init__(self, runner: Runner, demo: Demo | None = None, study: str = "") -> None:
        keys, session = LiveKeys(runner), runner.snapshot.session
        super().__init__(runner.task, session, demo, keys.keymap, session.header.blind)
        keys.setParent(self)
        keys.ask, keys.view_keys = self.ask, self.view_keys
        self.runner, self._demo = runner, demo
        self._snapshot = runner.snapshot
        self._pressed: list[Intent] = []
        self._told = ""
        self._build(study)
        self._router = keys.router
        self._keys = keys
        self._redraw = QTimer(self, singleShot=True, interval=SETTLE_MS, timerType=Qt.TimerType.PreciseTimer)
        self._redraw.timeout.connect(self._refresh)
        self._pulse = QTimer(self, interval=RESTING_MS)
        self._pulse.timeout.connect(self._beat)
        self._changed.connect(self._schedule, Qt.ConnectionType.QueuedConnection)
        self.controls.asked.connect(self._click)
        self.feed.event_clicked.connect(self.select_event)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def _build(self, study: str) -> None:
        header, controls = self.session.header, self.controls
        robot = "simulated robot" if self.session.robot.lower() == "sim" else "the robot is real"
        practice = "DEMO · simulated" if self._demo else f"PRACTICE · {robot}" if header.practice else ""
        self.banner, self._lights = Banner(practice), Lights()
        self._arm = controls.button(intents.Arm(), "Start", "solid", "accent", 34)
        self._leave = Button("Home", self.left_session.emit, look="solid", tone="accent", height=34)
        self._replay = Button("Replay", self._ask_for_replay, height=34)
        self._end = Button("End…", self._ask_to_end, controls.key(_END), height=36)
        self._confirm = controls.button(_END, "End the session", "solid", "warn", 34)
        self._end.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._confirm.hide()
        self._leave.hide()
        self._replay.hide()
        top = Strip(
            (Heading.of_session(header, self.task.learners[header.learner], study), 30),
            (self.clock, 28),
            (self._lights, 26),
            controls.button(intents.Pause(), "Pause", height=36),
            self._end,
            controls.button(intents.Stop(), "STOP", "solid", "stop", 42),
        )
        banner = row((self.banner, 1), self._confirm, self._arm, self._replay, self._leave)
        self.arrange(
            top,
            banner,
            tool_row(self.task, controls, self.board.tools),
            (Caption("Up, or a click, selects a code to correct", right=True), 4),
        )
        self.typing = TypingBar()
        self.typing.entered.connect(self._close_typing)
        self.tools.addWidget(self.typing)

    def start(self) -> None:
        self.runner.on_change = self._changed.emit
        self.runner.start()
        self._router.listen(True)
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.applicationStateChanged.connect(self._focus_changed)
        self._pulse.start()
        self.setFocus()
        self._refresh()

    def finish(self, reason: str) -> None:
        """Stop the robot and close the log, whether or not the session had ended."""
        self.runner.link.stop()
        self._close_typing(intents.Stop())
        self.runner.close(reason)
        self.runner.on_change = lambda: None
        self._router.listen(False)
        self._pulse.stop()
        if self.runner.log.rescued:
            _TERMINAL.warning("hridesk: the log could not be written. All of it is in %s", self.runner.log.rescued)

    def fault(self, reason: str) -> None:
        self.runner.post(intents.Fault(reason))

    def takes(self, intent: Intent) -> bool:
        return True

    def _click(self, intent: Intent) -> None:
        self.window().activateWindow()
        self.ask(intent, self.runner.now())

    def ask(self, intent: Intent, t: float) -> None:
        if self.session.ended:
            return
        if self._typing and isinstance(intent, intents.Stop | intents.Pause | intents.Arm | intents.End):
            self._close_typing(intent if isinstance(intent, intents.Arm) else intents.Stop())
        self.runner.link.pulse()  # hearing a key is the very proof of life
        self.runner.post(self.aimed(intent) if isinstance(intent, intents.Correct) else intent, t)
        if isinstance(intent, intents.OpenNote):
            self.select(None)
            self.tools.setCurrentWidget(self.typing)
            self.typing.begin(intent.purpose)
            self.setFocusProxy(self.typing.field)  # or a click elsewhere would turn the next letters into codes
        elif isinstance(intent, intents.Code | intents.Correct):
            if self.selected is not None:
                self.select(None)
            if self._demo:
                self._demo.playing = False
        self._pressed.append(intent)
        self._schedule()

    def select(self, seq: int | None) -> None:
        if not self._typing:
            super().select(None if self.session.ended else seq)

    @property
    def _typing(self) -> bool:
        return self.tools.currentWidget() is self.typing

    def _close_typing(self, first: Intent | None = None) -> None:
        """`first` is a stop or an arming, which must take hold before the typing lets go of the robot."""
        if not self._typing:
            return
        if first:
            self.runner.post(first)
        self.runner.post(self.typing.take(interrupted=first is not None))
        self.setFocusProxy(None)  # type: ignore[arg-type]
        self.tools.setCurrentIndex(0)
        self.setFocus()

    def _ask_to_end(self) -> None:
        """A slip of the mouse must not end a visit, so the button pauses and offers a second."""
        self._click(intents.Pause())
        self._confirm.show()

    def _focus_changed(self, state: Qt.ApplicationState) -> None:
        watching_a_demo = self._demo and self._demo.playing
        if state != Qt.ApplicationState.ApplicationActive and not watching_a_demo:
            self.runner.post(intents.Fault("Another program took the keyboard, so the stop key would not work.", True))

    def _schedule(self) -> None:
        if not self._redraw.isActive():
            self._redraw.start()

    def _refresh(self) -> None:
        while self._pressed:
            self.controls.flash(intent := self._pressed.pop())
            if sound := self._keys.sounds.get(intent):
                sound()
        was_armed = self.session.armed
        self._snapshot = self.runner.snapshot
        self.session = session = self._snapshot.session
        self._arm.rename(self.board.next_move(session)[0])
        self._arm.setVisible(not session.armed and not session.ended)
        if session.ended or (session.armed and not was_armed):
            self._confirm.hide()
        if isinstance(session.link, ev.Unlinked) and session.link.reason != self._told:
            self._told = session.link.reason
            _TERMINAL.warning("hridesk: %s", self._told)
        if (interval := MOVING_MS if session.may_act else RESTING_MS) != self._pulse.interval():
            self.runner.link.pulse()  # setting the interval restarts the wait
            self._pulse.setInterval(interval)
        if session.ended:
            self._show_end()
        self._show_banner()  # before the panels, so that it can tell of an error in one of them
        self.present(session, self._snapshot.belief)
        show_palette(self.task, session, self.controls)
        self._animate(force=True)

    def _show_end(self) -> None:
        self._pulse.stop()
        self._router.listen(False)
        for button in (*self.controls.buttons.values(), self._end):
            button.setEnabled(False)
        self._leave.show()
        self._replay.show()

    def _ask_for_replay(self) -> None:
        self.replay_wanted.emit(self.runner.log.rescued or self.runner.log.path)

    def _beat(self) -> None:
        self.runner.link.pulse()
        if self._demo and (wish := self._demo.tick(self.session, self.runner.now())):
            self.runner.post(wish, origin="simulation")
            self.controls.flash(wish)
        self._show_banner()
        self._animate()

    def _animate(self, force: bool = False) -> None:
        session = self.session
        now = session.ended.t if session.ended else self.runner.now()
        self.animate(now)
        shown = self.timeline.value
        if (
            force
            or shown is None
            or now - shown.now > (0.25 if session.armed else 1.0)
            or shown.selected != self.selected
        ):
            self.timeline.show_session(session, now, self.selected)
            self._lights.present(live_status.lights(self._snapshot, self.runner.link.round_trip_s))

    def _show_banner(self) -> None:
        session = self.session
        if session.ended:
            log = self.runner.log
            self.banner.present(("good", "Session ended", f"Saved as {log.rescued or log.path}"))
        elif self._keys.problem and session.started is None and isinstance(session.link, ev.Linked):
            self.banner.present(("warn", "Your own settings", self._keys.problem))
        elif self._demo and self._demo.playing and session.may_act:
            self.banner.present(
                ("muted", "Playing by itself", "Press a code key to take over, or a number to override.")
            )
        else:
            self.banner.present(live_status.banner(self._snapshot, self.board, self.runner.now()))
