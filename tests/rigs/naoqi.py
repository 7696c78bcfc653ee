"""Stand-ins for NAOqi's services, hosted on the real qi transport."""

import socket
import time

import pytest


class Naoqi:
    def __init__(self, awake=True, life="disabled"):
        qi = self._qi = pytest.importorskip("qi")
        qi.logging.setLevel(qi.logging.SILENT)
        self.awake, self.life = awake, life
        self.calls = []  # (time, method, arguments)
        self.playing = {}  # promises, by their text or animation
        self.orders, self.asked, self._move_ends = 0, 0, 0.0
        self._events = {}
        self._session = qi.Session()
        self._session.listenStandalone("tcp://127.0.0.1:0")
        self.port = int(str(self._session.endpoints()[-1]).rpartition(":")[2])
        for name, service in self._services().items():
            self._session.registerService(name, service())

    @property
    def moving(self):
        return time.monotonic() < self._move_ends

    def called(self, method=None):
        return [arguments if method else name for _, name, arguments in self.calls if method in (None, name)]

    def dial(self):
        return socket.create_connection(("127.0.0.1", self.port))

    def raise_event(self, key, value):
        self._events[key].signal(value)

    def bump(self):
        self.raise_event("RightBumperPressed", 1.0)

    def reboot(self):
        self._move_ends = 0.0

    def close(self):
        for promise in self.playing.values():
            if promise.future().isRunning():
                promise.setCanceled()
        self._session.close()

    def _note(self, method, *arguments):
        self.calls.append((time.monotonic(), method, arguments))

    def _play(self, method, what):
        self.playing[what] = promise = self._qi.Promise(lambda promise: promise.setCanceled())
        self._note(method, what)
        return promise.future()

    def _services(self):
        robot, qi = self, self._qi

        class Motion:
            def robotIsWakeUp(self):
                robot.asked += 1
                return robot.awake

            def wakeUp(self):
                return robot._play("wakeUp", "wakeUp")

            def moveInit(self):
                robot._note("moveInit")

            def moveTo(self, x, y, theta, seconds):
                robot._move_ends = time.monotonic() + seconds
                robot.orders += 1
                robot._note("moveTo", x, y, theta, seconds)
                return True

            def stopMove(self):
                robot._move_ends = 0.0
                robot._note("stopMove")

        class Speech:
            def say(self, text):
                return robot._play("say", text)

            def stopAll(self):
                robot._note("stopAll")

        class Player:
            def run(self, animation):
                if not animation.startswith("animations/"):
                    raise RuntimeError("no such animation")
                return robot._play("run", animation)

        class Subscriber:
            def __init__(self):
                self.signal = qi.Signal()

        class Memory:
            def subscriber(self, key):
                robot._events[key] = Subscriber()
                return robot._events[key]

        class Life:
            def getState(self):
                return robot.life

        return {
            "ALMotion": Motion,
            "ALTextToSpeech": Speech,
            "ALAnimationPlayer": Player,
            "ALMemory": Memory,
            "ALAutonomousLife": Life,
        }
