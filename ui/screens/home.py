"""The home screen: the study, its participants and its sessions."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFileDialog, QLineEdit

from console import __version__
from console.formats.export import FORMATS, Exported, export
from console.narration import clock_text, counted
from console.protocols import BUILT_IN
from console.replay.verify import Verdict, verify
from console.study.folder import Entry, Study, describe_log
from ui import theme
from ui.screens.page import Page
from ui.widgets.buttons import Button
from ui.widgets.panel import Label, Panel, column, row
from ui.widgets.tables import TextTable


class HomeScreen(Page):
    study_chosen = Signal(Path)
    session_wanted = Signal(str)
    demo_wanted = Signal(str)
    replay_wanted = Signal(Path)
    resume_wanted = Signal(Path, object)
    fit_wanted = Signal(object)
    theme_switched = Signal()

    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study
        self._entries: list[Entry] = []
        self._listed: list[Entry] = []
        self.people, self.sessions = TextTable("Participants"), TextTable("Sessions")
        self._empty = Label("No sessions yet. Start one, or watch a demo first.", "muted")
        self._new = Button("New session", self._new_session, "Ctrl+N", "solid", "accent", 42)
        self._new.setShortcut(QKeySequence("Ctrl+N"))
        self.for_session: dict[str, Callable[[], None]] = {
            "Replay": self._replay,
            "Resume": self._resume,
            "Verify": self._verify,
            **{f"Export {form}…": partial(self._export, form) for form in FORMATS},
            "Fit a model": lambda: self.fit_wanted.emit(self._entry.path if self._entry else None),
        }
        self._session_buttons = [Button(words, act) for words, act in self.for_session.items()]
        self.robot = QLineEdit(placeholderText="Resume on another robot")
        begin = Panel(
            "Begin",
            self._new,
            *(Button(f"Watch the {name} demo", partial(self.demo_wanted.emit, name), height=34) for name in BUILT_IN),
            Button("Replay a log…", self._open_log, height=34),
            Button("Fit a model to a table…", lambda: self.fit_wanted.emit(None), height=34),
        )
        self.arrange(
            f"hridesk {__version__} · {study.folder.name}",
            str(study.folder),
            [
                Button("Open or create a study…", self._choose_study, height=36),
                Button("Light theme" if theme.dark else "Dark theme", self.theme_switched.emit, height=36),
            ],
            (
                row(
                    (column(begin, (Panel("Participants", (self.people, 1)), 1)), 1),
                    (
                        Panel(
                            "Sessions",
                            self._empty,
                            (self.sessions, 1),
                            row(*self._session_buttons, (self.robot, 1), None),
                        ),
                        3,
                    ),
                ),
                1,
            ),
        )
        self.people.row_changed.connect(self._list_sessions)
        self.sessions.row_changed.connect(self._offer_actions)
        self.sessions.activated.connect(self._replay)
        self._offer_actions()
        self.background.run(lambda: [describe_log(path) for path in reversed(study.logs())], self._list_people)

    @property
    def _entry(self) -> Entry | None:
        return None if self.sessions.row is None else self._listed[self.sessions.row]

    @property
    def _participant(self) -> str:
        return self.people.source.rows[self.people.row][0] if self.people.row else ""

    def _list_people(self, entries: list[Entry]) -> None:
        self._entries = entries
        sessions: dict[str, int] = {}
        for entry in entries:
            if entry.header:
                sessions[entry.header.participant] = sessions.get(entry.header.participant, 0) + 1
        rows = [
            [name, counted(count, "session")] for name, count in (("Everyone", len(entries)), *sorted(sessions.items()))
        ]
        self.people.fill(("ID", ""), rows)
        self.people.selectRow(0)
        self._empty.setVisible(not entries)
        crashed = next((entry for entry in entries if entry.status == "crashed"), None)
        if crashed and crashed.header:
            self.sessions.selectRow(entries.index(crashed))
            self.news.say(f"A session with {crashed.header.participant} crashed. Resume goes on with it.", "warn")

    def _list_sessions(self) -> None:
        wanted = self._participant
        self._listed = [e for e in self._entries if not wanted or (e.header and e.header.participant == wanted)]
        headings = ("Started", "Participant", "Visit", "Protocol", "Robot", "Length", "Status")
        self.sessions.fill(headings, [_cells(entry) for entry in self._listed])
        self.sessions.selectRow(0)

    def _offer_actions(self) -> None:
        entry = self._entry
        for button in self._session_buttons:
            button.setEnabled(bool(entry and entry.header))
        crashed = bool(entry and entry.header and entry.status == "crashed")
        resume = self._session_buttons[1]
        resume.look, resume.tone = ("solid", "warn") if crashed else ("chip", "text")
        resume.setEnabled(crashed)
        self.robot.setVisible(crashed)
        self.robot.clear()
        if entry and entry.problem:
            self.complain(entry.problem)

    def _open_log(self) -> None:
        if path := self.ask_file("Replay", "Session logs (*.jsonl)", self._study.sessions):
            self.replay_wanted.emit(path)

    def _replay(self) -> None:
        if self._entry:
            self.replay_wanted.emit(self._entry.path)

    def _resume(self) -> None:
        if self._entry:
            self.resume_wanted.emit(self._entry.path, self.robot.text().strip() or None)

    def _verify(self) -> None:
        if self._entry:
            self.news.say("Verifying…", "muted")
            self.background.run(partial(verify, self._entry.path), self._verified)

    def _verified(self, verdict: Verdict) -> None:
        self.news.say(verdict.words, "good" if verdict.agrees else "alarm")

    def _new_session(self) -> None:
        self.session_wanted.emit(self._participant)

    def _choose_study(self) -> None:
        if folder := QFileDialog.getExistingDirectory(self, "Study folder · hridesk", str(self._study.folder.parent)):
            self.study_chosen.emit(Path(folder))

    def _export(self, form: str) -> None:
        entry = self._entry
        if entry and (out := self.ask_where_to_save("Export", self._study.folder / f"{entry.path.stem}-{form}.csv")):
            self.background.run(partial(export, entry.path, form, out), partial(self._exported, out))

    def _exported(self, out: Path, result: Exported) -> None:
        self.news.say(" ".join([f"Wrote {out}.", *result.notices]), "warn" if result.notices else "good")


def _cells(entry: Entry) -> list[str]:
    header = entry.header
    if header is None:
        return [entry.path.name, "", "", "", "", "", "Cannot be read"]
    return [
        f"{header.started:%Y-%m-%d %H:%M}",
        header.participant,
        "practice" if header.practice else str(header.visit),
        header.protocol.name,
        header.robot,
        clock_text(entry.seconds),
        entry.status.title(),
    ]
