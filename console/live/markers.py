"""Every event of a session as a Lab Streaming Layer marker, stamped with the time at which it happened."""

import platform
import time
from importlib.util import find_spec

import msgspec

from console.basics.errors import InputError
from console.session import events as ev
from console.session.header import Header

STREAM = "hridesk"
FAREWELL_S = 0.2


def check_markers() -> None:
    if not find_spec("pylsl"):
        raise InputError('LSL markers need the lsl extra. In hridesk\'s folder, run: pip install ".[lsl]"')


class Markers:
    """An outlet, which announces itself on the network. `zero` is when the session's clock read 0, by perf_counter."""

    def __init__(self, header: Header, zero: float) -> None:
        check_markers()
        try:
            import pylsl

            # The same source for every session, so that a recorder takes up a resumed one by itself.
            source = f"{STREAM}@{platform.node()}"
            stream = pylsl.StreamInfo(STREAM, "Markers", 1, pylsl.IRREGULAR_RATE, "string", source)
            # A wait between the two readings can only lessen their difference.
            self._zero = zero + max(pylsl.local_clock() - time.perf_counter() for _ in range(5))
            for name, value in {
                "participant": header.participant,
                "protocol": header.protocol.name,
                "started": header.started.isoformat(),
                "clock_zero": f"{self._zero:.6f}",
            }.items():
                stream.desc().append_child_value(name, value)
            self._outlet = pylsl.StreamOutlet(stream)
        except RuntimeError as error:
            raise InputError(f"The LSL outlet cannot open ({error}). Check the network, or go without LSL.") from error

    def push(self, event: ev.Event) -> None:
        self._outlet.push_sample([msgspec.json.encode(event).decode()], self._zero + event.t)

    def close(self) -> None:
        if self._outlet.have_consumers():
            time.sleep(FAREWELL_S)  # liblsl has no flush, and drops what is unsent when an outlet goes
        del self._outlet
