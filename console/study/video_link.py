"""Which video goes with a log, and how their clocks line up. Kept in a small file beside the log."""

import math
from pathlib import Path

import msgspec

from console.basics.errors import InputError
from console.files.whole import write_whole


class VideoLink(msgspec.Struct, frozen=True):
    file: str  # relative to the log's folder if it lies within the study, so that a copied study keeps it
    offset: float = 0.0  # the video's time when the session's clock read 0


def link_file(log: Path) -> Path:
    return log.with_suffix(".video.json")


def load_link(log: Path) -> VideoLink | None:
    """With the video's full path."""
    if not link_file(log).exists():
        return None
    try:
        link = msgspec.json.decode(link_file(log).read_bytes(), type=VideoLink)
    except ValueError as error:
        raise InputError(f"{link_file(log)} is damaged ({error}). Open the video and align it again.") from error
    return VideoLink(str((log.parent / link.file).resolve()), link.offset)


def save_link(log: Path, video: Path, offset: float) -> None:
    video, study = video.resolve(), log.resolve().parent.parent
    file = f"../{video.relative_to(study).as_posix()}" if video.is_relative_to(study) else str(video)
    if video.parent == log.resolve().parent:
        file = video.name
    write_whole(link_file(log), msgspec.json.encode(VideoLink(file, round(offset, 4))))


def frame_at(video_s: float, rate: float) -> int:
    return math.floor(video_s * rate + 1e-3)


def middle_of(frame: int, rate: float) -> float:
    """Players find the right frame only when aimed at its middle."""
    return (frame + 0.5) / rate
