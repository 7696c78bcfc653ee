"""Something that hears a session's events in a thread of its own, so that it can fail or hang and hurt nothing."""

import time
from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread

from console.session import events as ev

HUNG_S = 2.0
FAREWELL_S = 1.0


class Subscriber:
    """After a failure it is still told what follows, and one that hung catches up if it wakes."""

    def __init__(self, name: str, hear: Callable[[ev.Event], None], close: Callable[[], None] = lambda: None) -> None:
        self.name = name
        self._hear, self._close = hear, close
        self._unheard: SimpleQueue[ev.Event | None] = SimpleQueue()
        self._busy_since: float | None = None
        self._failure = ""
        self._thread = Thread(target=self._run, name="subscriber", daemon=True)
        self._thread.start()

    @property
    def problem(self) -> str:
        since = self._busy_since
        return self._failure or (f"no answer for {HUNG_S:g} s" if since and time.monotonic() - since > HUNG_S else "")

    def tell(self, event: ev.Event) -> None:
        self._unheard.put(event)

    def close(self) -> None:
        self._unheard.put(None)
        self._thread.join(timeout=FAREWELL_S)

    def _run(self) -> None:
        while (event := self._unheard.get()) is not None:
            self._busy_since = time.monotonic()
            try:
                self._hear(event)
            except BaseException as error:  # even sys.exit is the subscriber's own affair
                self._failure = self._failure or repr(error)
            self._busy_since = None
        self._close()
