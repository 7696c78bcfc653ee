"""What stands in for a session as a link's owner: it keeps the reports, and pulses as a window would."""

import threading
import time

from hardware import reports
from hardware.commands import Drive
from hardware.drivers import connector
from hardware.link import Link
from tests.rigs import eventually

BACK = Drive(-100, 0, 60)


class Owner:
    def __init__(self, url, needs=(), settings=None):
        self.reports = []
        self.alive = True
        self.link = Link(
            connector(url, settings), frozenset(needs), lambda report, _: self.reports.append(report), time.monotonic
        )
        self._done = threading.Event()
        self._window = threading.Thread(target=self._pulse)
        self._window.start()
        self.link.start()

    def _pulse(self):
        while not self._done.wait(0.03):
            if self.alive:
                self.link.pulse()

    def told(self, kind, count=1):
        return eventually(lambda: [report for report in self.reports if isinstance(report, kind)][count - 1 :])[0]

    def arm(self):
        self.told(reports.Linked)
        assert eventually(lambda: self.link.arm(self.link.stops))
        return self

    def drive(self, robot):
        self.arm().link.send(1, [BACK])
        self.told(reports.Acknowledged)
        assert robot.speed == -100
        return self

    def close(self):
        self._done.set()
        self._window.join()
        self.link.close()
