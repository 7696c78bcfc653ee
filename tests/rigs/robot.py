"""The emulator on a real socket or pty, with a record of what it heard and did, and faults to order."""

import socket
import threading
import time

from hardware import wire
from hardware.emulator.ports import LoopbackPort, PtyPort
from hardware.emulator.robot import VERBS, EmulatedRobot


class WatchedRobot:
    def __init__(self, kind="tcp", verbs=VERBS):
        self.port = PtyPort() if kind == "pty" else LoopbackPort()
        self.url = self.port.url
        self.heard = []  # (time, body)
        self.did = []  # (time, words)
        self.mute = False
        self.stalled = False
        self.refuses = ()
        self.clock_shift = 0
        self.robot = EmulatedRobot(tell=self._tell, clock=self._clock, verbs=verbs)
        self._lines = wire.Lines()
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    @property
    def speed(self):
        return self.robot.velocity[0]

    @property
    def moves(self):
        return [words for _, words in self.did if words.startswith("moving")]

    @property
    def moving(self):
        return any(self.robot.velocity)

    @property
    def orders(self):
        return len(self.moves)

    def dial(self):
        connection = socket.create_connection(("127.0.0.1", int(self.url.rpartition(":")[2])))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection

    def bump(self):
        self.send("bump")

    def reboot(self):
        self.clock_shift -= 60_000
        self.robot = EmulatedRobot(tell=self._tell, clock=self._clock)

    def verbs_heard(self):
        return [body.split()[1] for _, body in self.heard]

    def send(self, event):
        self.port.write(self.robot.event(event))

    def close(self):
        if not self._done.is_set():
            self._done.set()
            self._thread.join()
            self.port.close()

    def _clock(self):
        return int(time.monotonic() * 1000) + self.clock_shift

    def _tell(self, words):
        self.did.append((time.monotonic(), words))

    def _serve(self):
        held = b""
        while not self._done.is_set():
            held += self.port.read()
            now = time.monotonic()
            data, held = (b"", held) if self.stalled else (held, b"")
            answer = self.robot.run()
            for body in self._lines.feed(data):
                if body is None:
                    answer += self.robot.run(b"damaged\n")
                    continue
                self.heard.append((now, body))
                number, verb, *_ = body.split()
                answer += self.robot.run(wire.frame(f"{number} UNKNOWN" if verb in self.refuses else body))
            if answer and not self.mute:
                self.port.write(answer)
