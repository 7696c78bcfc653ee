"""The video beside a replay, and the controls that line it up with the session's clock."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QComboBox, QSlider

from console.basics.errors import explain
from console.basics.wording import clock_text
from console.session import events as ev
from console.study.video_link import frame_at, middle_of, save_link
from ui.replay.player import VideoPlayer
from ui.replay.playhead import Playhead
from ui.widgets.bars import Caption
from ui.widgets.buttons import Button
from ui.widgets.panel import Panel, row


class VideoPanel(Panel):
    complained = Signal(str)

    def __init__(self, playhead: Playhead) -> None:
        self.player, self._caption = VideoPlayer(), Caption(right=True)
        self._slider, self.marks = QSlider(Qt.Orientation.Horizontal), QComboBox(placeholderText="This frame is…")
        self.buttons = [
            Button(words, action, key, "tab", "accent")
            for words, action, key in (
                ("Frame back", partial(self.step, -1), ","),
                ("Frame on", partial(self.step, 1), "."),
                ("Nudge back", partial(self.nudge, -1), "["),
                ("Nudge on", partial(self.nudge, 1), "]"),
            )
        ]
        parts = ((self.player, 1), row(*self.buttons, gap=0), row((self._slider, 1), self.marks))
        super().__init__("Video", *parts, corner=(self._caption, 5), gap=3)
        self.offset = 0.0
        self._playhead, self._path = playhead, Path()
        self._syncs = [event for event in playhead.recording.final.marks if isinstance(event, ev.Synced)]
        self._saving = QTimer(self, singleShot=True, interval=300)
        self._saving.timeout.connect(self._save)
        self.marks.addItems([f"sync mark {sync.number}" for sync in self._syncs])
        self.marks.setEnabled(bool(self._syncs))
        self._slider.setAccessibleName("Move the video alone")
        self._slider.setToolTip("Moves the video alone, to line it up")
        for control in (self._slider, self.marks, *self.buttons):
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._slider.actionTriggered.connect(lambda _: self.move_video(self._slider.sliderPosition() / 1000))
        self.marks.activated.connect(self.align)
        self.player.ready.connect(self._begin)
        self.player.failed.connect(self.complained)
        playhead.moved.connect(self._follow)

    @property
    def video_s(self) -> float:
        return self._playhead.t + self.offset

    def open(self, path: Path, offset: float) -> None:
        self._path, self.offset = path, offset
        self.player.open(path)

    def lock_offset(self) -> None:
        """The slider then moves the session and the video together, as anyone who only watches expects."""
        self._slider.actionTriggered.disconnect()
        self._slider.actionTriggered.connect(
            lambda _: self._playhead.seek(self._slider.sliderPosition() / 1000 - self.offset)
        )
        self._slider.setAccessibleName("Move through the video")
        self._slider.setToolTip("")
        self.buttons, nudges = self.buttons[:2], self.buttons[2:]
        for control in (self.marks, *nudges):
            control.hide()

    def step(self, frames: int) -> None:
        """Move the session and the video together, to the middle of a neighbouring frame."""
        if rate := self.player.rate:
            self._playhead.play(False)
            self._playhead.seek(middle_of(frame_at(self.video_s, rate) + frames, rate) - self.offset)

    def nudge(self, frames: int) -> None:
        if self.player.rate:
            self.move_video(self.video_s + frames / self.player.rate)

    def move_video(self, video_s: float) -> None:
        self.offset = video_s - self._playhead.t
        self._saving.start()
        self._follow()

    def align(self, mark: int) -> None:
        """The frame in view is the moment of that sync mark."""
        self.marks.setCurrentIndex(-1)
        if rate := self.player.rate:
            shown = middle_of(frame_at(self.video_s, rate), rate)
            self._playhead.go_to(self._syncs[mark])
            self.move_video(shown + self._playhead.t - self._syncs[mark].t)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._saving.isActive():
            self._save()

    def _begin(self) -> None:
        self._slider.setRange(0, round(self.player.duration * 1000))
        self._slider.setPageStep(1000)
        self._save()
        self._follow()

    def _follow(self) -> None:
        if rate := self.player.rate:
            self.player.follow(self.video_s, self._playhead.speed * self._playhead.playing)
            self._slider.setValue(round(min(max(self.video_s, 0), self.player.duration) * 1000))
            place = f"{clock_text(self.video_s, tenths=True)} · frame {max(frame_at(self.video_s, rate), 0)}"
            self._caption.present(f"{place} · offset {self.offset:+.3f} s")

    def _save(self) -> None:
        self._saving.stop()
        try:
            save_link(self._playhead.recording.log.path, self._path, self.offset)
        except OSError as error:
            self.complained.emit(f"The video’s offset cannot be remembered. {explain(error)}")
