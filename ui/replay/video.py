"""Opens the video panel if this machine can. Whatever goes wrong with a video, replay goes on without it."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from console.errors import InputError
from console.replay.video_link import load_link
from ui.replay.playhead import Playhead

if TYPE_CHECKING:
    from ui.replay.video_panel import VideoPanel

KINDS = "Videos (*.mp4 *.mov *.mkv *.avi *.webm *.m4v *.mts);;All files (*)"


def check_extra() -> None:
    try:
        import_module("PySide6.QtMultimedia")
    except ImportError as error:
        if isinstance(error, ModuleNotFoundError):
            fix = 'Install it again with the extra, as in: uv tool install --reinstall ".[video]"'
            raise InputError(f"Video needs hridesk’s video extra. {fix}") from error
        raise InputError(
            f"Video cannot load ({error}). On Debian: sudo apt-get install libpulse0 libva2 libva-drm2"
        ) from error


def video_panel(playhead: Playhead) -> "VideoPanel":
    check_extra()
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
