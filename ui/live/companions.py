"""What opens beside the live screen when a session calls for it: the cue window and the marker outlet."""

from collections.abc import Callable
from contextlib import ExitStack

from PySide6.QtWidgets import QWidget

from console.live.runner import Runner
from console.live.subscriber import Subscriber
from console.session.settings import BaseProtocol
from hardware.drivers.cue import CueBoard
from hardware.drivers.driver import Connect


def attach(runner: Runner, window: QWidget, lsl: bool = False) -> Callable[[], None]:
    """Call before the runner starts, and call the result after it has closed."""
    header = runner.snapshot.session.header
    with ExitStack() as opened:
        if lsl:
            from console.live.markers import Markers

            markers = Markers(header, runner.zero)
            runner.subscribe(subscriber := Subscriber("LSL markers", markers.push, markers.close))
            opened.callback(subscriber.close)
        opened.callback(open_cues(runner.link.connect, header.protocol, window))
        return opened.pop_all().close


def open_cues(connect: Connect, protocol: BaseProtocol | None, window: QWidget) -> Callable[[], None]:
    """Opens the cue window if this is a cued robot, and returns what closes it."""
    if not isinstance(connect, CueBoard):
        return lambda: None
    from ui.live.cue_window import CueWindow

    cues = CueWindow(connect, protocol)
    cues.open_beside(window)
    return cues.dismiss
