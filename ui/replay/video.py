"""Opens the video panel if this machine can. Whatever goes wrong with a video, replay goes on without it."""

from pathlib import Path
from typing import TYPE_CHECKING

from console.basics.errors import InputError
from console.study.video_link import load_link
from ui.desktop.multimedia import check_extra
from ui.replay.playhead import Playhead

if TYPE_CHECKING:
    from ui.replay.video_panel import VideoPanel

KINDS = "Videos (*.mp4 *.mov *.mkv *.avi *.webm *.m4v *.mts);;All files (*)"


def video_panel(playhead: Playhead) -> "VideoPanel":
    check_extra("Video")
    from ui.replay.video_panel import VideoPanel

    return VideoPanel(playhead)


def remembered(log: Path, chosen: Path | None) -> tuple[Path, float] | None:
    """The video to open and its offset. One that has only been moved keeps the offset it had."""
    link = None
    try:
        link = load_link(log)
    except InputError:
        if chosen is None:
            raise
    path = chosen or (Path(link.file) if link else None)
    if path is None:
        return None
    if not path.is_file():
        raise InputError(f"The video {path} is missing. Open it from where it is now.")
    return path, link.offset if link and Path(link.file).name == path.name else 0.0
