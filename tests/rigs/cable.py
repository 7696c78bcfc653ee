"""A cable between the console and a robot, with faults to order. The console's end is a socket or a pty."""

import select
import socket
import threading
from contextlib import suppress
from queue import SimpleQueue

from hardware.emulator.ports import PtyPort


class Cable:
    """`dial` returns a new socket to the robot. `stalled` holds what the console sends, and `mute` drops answers."""

    def __init__(self, dial, pty=False):
        self.stalled = self.mute = self.halve = False
        self._dial = dial
        self._pty = PtyPort() if pty else None
        self._server = None if pty else socket.create_server(("127.0.0.1", 0))
        self.place = self._pty.url if pty else f"127.0.0.1:{self._server.getsockname()[1]}"
        self._wires = []  # [the console's socket, the robot's socket, what is held]
        self._orders = SimpleQueue()
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._carry_serial if pty else self._carry_tcp, daemon=True)
        self._thread.start()

    @property
    def held(self):
        return sum(len(wire[2]) for wire in self._wires)

    def inject(self, data):
        """Noise that reaches the console."""
        if self._pty:
            self._pty.write(data)
        else:
            self._orders.put(lambda: [console.sendall(data) for console, _, _ in self._wires if console])

    def drop_connections(self):
        self._orders.put(lambda: [self._cut(wire) for wire in list(self._wires)])

    def unplug(self):
        if not self._done.is_set():
            self._done.set()
            self._thread.join()
            (self._pty or self._server).close()
            for wire in list(self._wires):
                self._cut(wire)

    def _answer(self, data):
        if self.halve:
            self.halve = False
            return data[: len(data) // 2]
        return b"" if self.mute else data

    def _carry_serial(self):
        with self._dial() as robot:
            held = b""
            while not self._done.is_set():
                held += self._pty.read()
                if held and not self.stalled:
                    robot.sendall(held)
                    held = b""
                while select.select([robot], [], [], 0)[0] and (data := robot.recv(4096)):
                    self._pty.write(self._answer(data))

    def _carry_tcp(self):
        while not self._done.is_set():
            ends = [end for wire in self._wires for end in wire[:2] if end]
            ready = select.select([self._server, *ends], [], [], 0.005)[0]
            for wire in list(self._wires):
                try:
                    self._carry(wire, ready)
                except OSError:
                    self._cut(wire)
            if self._server in ready:
                wire = [self._server.accept()[0], self._dial(), b""]
                for end in wire[:2]:
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._wires.append(wire)
            while not self._orders.empty():
                self._orders.get()()

    def _carry(self, wire, ready):
        """What is held is delivered even after the console has hung up, which is the worst that a network can do."""
        console, robot, _ = wire
        if console in ready:
            data = b""
            with suppress(OSError):
                data = console.recv(2**20)
            wire[2] += data
            if not data:
                console.close()
                wire[0] = console = None
        if wire[2] and not self.stalled:
            robot.sendall(wire[2])
            wire[2] = b""
        if robot in ready:
            if not (data := robot.recv(65536)):
                raise ConnectionError
            if console:
                with suppress(OSError):
                    console.sendall(self._answer(data))
        if console is None and not wire[2]:
            with suppress(OSError):
                robot.shutdown(socket.SHUT_WR)

    def _cut(self, wire):
        self._wires.remove(wire)
        for end in filter(None, wire[:2]):
            end.close()
