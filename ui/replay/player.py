"""A video that shows the very frame for a given time. Needs the `video` extra."""

from pathlib import Path

from PySide6.QtCore import QRectF, QUrl, Signal
from PySide6.QtGui import QImage, QPainter
from PySide6.QtMultimedia import QAudioOutput, QMediaMetaData, QMediaPlayer, QVideoFrame, QVideoSink

from console.study.video_link import frame_at, middle_of
from ui.widgets.canvas import Canvas
from ui.widgets.ink import CENTRE, WRAP, Ink

DRIFT_S = 0.15
FASTEST = 4.0  # beyond this speed the video follows by seeking, since decoding could not keep up
_BUSY = (QMediaPlayer.MediaStatus.NoMedia, QMediaPlayer.MediaStatus.LoadingMedia, QMediaPlayer.MediaStatus.InvalidMedia)


class VideoPlayer(Canvas[QImage | str]):
    ready = Signal()
    failed = Signal(str)

    def __init__(self) -> None:
        super().__init__("Video", least=(200, 120))
        self.rate = 0.0  # frames a second; 0 until the video is open
        self.duration = 0.0
        self.frame: int | None = None  # the one asked for
        self._name = ""
        self._sink, self._player = QVideoSink(self), QMediaPlayer(self)
        self._player.setVideoSink(self._sink)
        self._player.setAudioOutput(QAudioOutput(self))
        self._sink.videoFrameChanged.connect(self._show_frame)
        self._player.mediaStatusChanged.connect(self._opened)
        self._player.errorOccurred.connect(lambda _, reason: self._fail(reason))

    def open(self, path: Path) -> None:
        self.rate, self.frame, self._name = 0.0, None, path.name
        self.present("Opening…")
        self._player.setSource(QUrl())
        self._player.setSource(QUrl.fromLocalFile(path.absolute()))

    def follow(self, video_s: float, speed: float) -> None:
        """Show this moment, and run on from it at `speed`, which is 0 while paused."""
        if not self.rate:
            return
        frame = frame_at(video_s, self.rate)
        if not 0 <= middle_of(frame, self.rate) < self.duration:
            self.frame = None
            self._player.pause()
            self.present("The video has not begun yet." if video_s < 0 else "The video is over.")
        elif 0 < speed <= FASTEST:
            if not self._player.isPlaying() or abs(self._player.position() / 1000 - video_s) > DRIFT_S * max(speed, 1):
                self._player.setPosition(round(video_s * 1000))
            self.frame = frame
            self._player.setPlaybackRate(speed)
            self._player.play()
        elif frame != self.frame or self._player.isPlaying():
            if speed and self.frame is not None and abs(frame - self.frame) < self.rate * speed / 4:
                return  # four seeks a second leave each the time to finish
            self.frame = frame
            self._player.pause()
            self._player.setPosition(round(middle_of(frame, self.rate) * 1000))

    def draw(self, ink: Ink, value: QImage | str, width: float, height: float) -> None:
        if isinstance(value, str):
            ink.text((0, 0, width, height), value, "muted", 13, align=CENTRE | WRAP)
            return
        fit = min(width / value.width(), height / value.height())
        wide, tall = value.width() * fit, value.height() * fit
        ink.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        ink.drawImage(QRectF((width - wide) / 2, (height - tall) / 2, wide, tall), value)

    def _opened(self, status: QMediaPlayer.MediaStatus) -> None:
        if self.rate or status in _BUSY:
            return
        self.rate = float(self._player.metaData().value(QMediaMetaData.Key.VideoFrameRate) or 0)
        self.duration = self._player.duration() / 1000
        if self.rate:
            self.ready.emit()
        else:
            self._fail("it has no picture")

    def _fail(self, reason: str) -> None:
        self.rate = 0.0
        self.present(problem := f"{self._name} cannot be played ({reason}). Try it as an H.264 MP4.")
        self.failed.emit(problem)

    def _show_frame(self, frame: QVideoFrame) -> None:
        if self.frame is not None and not (image := frame.toImage()).isNull():
            self.value = image
            self.update()
