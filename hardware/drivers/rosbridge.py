"""One connection to rosbridge: its JSON over a WebSocket, on a socket of our own so that nothing is ever queued."""

import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import count
from threading import Event, Lock
from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from websockets.client import ClientProtocol
from websockets.frames import Frame, Opcode
from websockets.protocol import State
from websockets.uri import WebSocketURI

from hardware.commands import RobotError
from hardware.drivers.driver import broken
from hardware.drivers.stream import read_from, write_to
from hardware.drivers.tcp import TcpStream

USUAL_PORT = 9090
ANSWER_S = 3.0
FAREWELL_S = 0.1
_CLOCK = "/rosapi/get_time"
_DATA_ENDS = b'"}}'
_NO_ROSAPI = "rosbridge cannot reach rosapi. Start both, as the rosbridge_websocket launch file does."
T = TypeVar("T")


class _Message(Struct):
    op: str
    id: str = ""
    topic: str = ""
    msg: Any = None
    values: Any = None
    result: bool = True


class Bridge:
    """rosbridge never answers a publish, but reads in order. So a call that follows one confirms it."""

    def __init__(self, stream: TcpStream, host: str, port: int, cancelled: Event) -> None:
        self.clock: Any = None  # the robot's time as last heard, in the form that its own ROS version writes
        self._stream, self._cancelled = stream, cancelled
        self._socket = ClientProtocol(WebSocketURI(False, host, port, "/", ""))
        self._lock = Lock()
        self._numbers = count(1)
        self._awaited: set[int] = set()
        self._answers: dict[str, _Message] = {}
        self._hearers: dict[str, Callable[[Any], None]] = {}
        self._pieces = b""
        try:
            self._socket.send_request(self._socket.connect())
            self._flush()
            self.wait_until(
                lambda: self._socket.state is State.OPEN, f"Nothing at {host}:{port} answers as rosbridge does."
            )
        except RobotError:
            stream.abort()
            raise

    def wait_until(self, condition: Callable[[], object], complaint: str) -> None:
        """Only while connecting, since it keeps confirmations to itself."""
        deadline = time.monotonic() + ANSWER_S
        while not condition():
            if self._cancelled.is_set() or time.monotonic() > deadline:
                raise RobotError(complaint)
            self.receive()

    def ask(self, question: str, **arguments: str) -> dict[str, Any]:
        """Call one of rosapi's services and wait for the answer."""
        name = f"ask{self.number()}"
        self._send(op="call_service", id=name, service=f"/rosapi/{question}", args=arguments)
        self.wait_until(lambda: name in self._answers, _NO_ROSAPI)
        return _read(self._answers.pop(name).values, dict[str, Any])

    def advertise(self, topic: str, kind: str) -> None:
        self._send(op="advertise", topic=topic, type=kind, latch=False, queue_size=1)

    def subscribe(self, topic: str, kind: str, shape: type[T], hear: Callable[[T], None], every_ms: int = 0) -> None:
        self._hearers[topic] = lambda message: hear(_read(message, shape))
        self._send(op="subscribe", topic=topic, type=kind, throttle_rate=every_ms)

    def publish(self, topic: str, **fields: object) -> None:
        self._send(op="publish", topic=topic, msg=fields)

    def publish_in_pieces(self, topic: str, fields: Mapping[str, object], pieces: Iterable[bytes]) -> None:
        """A message whose `data` is long base64 text, sent as fragments so that it is never copied whole."""
        whole = msgspec.json.encode({"op": "publish", "topic": topic, "msg": {**fields, "data": ""}})
        with self._lock:
            self._socket.send_text(whole.removesuffix(_DATA_ENDS), fin=False)
            for piece in pieces:
                self._socket.send_continuation(piece, fin=False)
                self._flush()
            self._socket.send_continuation(_DATA_ENDS, fin=True)
            self._flush()

    def number(self) -> int:
        return next(self._numbers)

    def confirm(self, number: int) -> None:
        """`receive` returns the number once rosbridge has read everything sent so far."""
        self._awaited.add(number)
        self._send(op="call_service", id=str(number), service=_CLOCK, args={})

    def receive(self) -> list[int]:
        """Hand topics to their hearers, and return the numbers confirmed. Waits POLL_S at most."""
        confirmed = []
        for message in self._messages():
            if message.op == "publish" and message.topic in self._hearers:
                self._hearers[message.topic](message.msg)
            elif message.op == "service_response":
                if not message.result:
                    raise RobotError(_NO_ROSAPI)
                if message.id.isdecimal():
                    self.clock = _read(message.values, dict[str, Any]).get("time")
                    self._awaited.discard(int(message.id))
                    confirmed.append(int(message.id))
                else:
                    self._answers[message.id] = message
        return confirmed

    def close(self) -> None:
        """rosbridge drops what it has not read when a client leaves, so the last stop is given a moment."""
        deadline = time.monotonic() + FAREWELL_S
        while self._awaited and time.monotonic() < deadline:
            try:
                self.receive()
            except RobotError:
                time.sleep(max(0.0, deadline - time.monotonic()))
        if self._awaited or self._socket.state is not State.OPEN:
            self._stream.abort()
            return
        with suppress(RobotError):
            self._socket.send_close(1000)
            self._flush()
        self._stream.close()

    def _send(self, **message: object) -> None:
        data = msgspec.json.encode(message)
        with self._lock:
            if self._socket.state is not State.OPEN:
                raise broken("rosbridge hung up")
            self._socket.send_text(data)
            self._flush()

    def _flush(self) -> None:
        write_to(self._stream, b"".join(self._socket.data_to_send()))

    def _messages(self) -> list[_Message]:
        if not (data := read_from(self._stream)):
            return []
        with self._lock:
            self._socket.receive_data(data)
            frames = [event for event in self._socket.events_received() if isinstance(event, Frame)]
            if self._socket.handshake_exc:
                raise RobotError("The robot answers, but not as rosbridge does. Check the port.")
            if self._socket.parser_exc:
                raise _garbled()
            if self._socket.state in (State.CLOSING, State.CLOSED):
                raise broken("rosbridge hung up")
            if any(frame.opcode is Opcode.PING for frame in frames):
                self._flush()
        messages = []
        for frame in frames:
            if frame.opcode in (Opcode.TEXT, Opcode.BINARY, Opcode.CONT):
                self._pieces += frame.data
                if frame.fin:
                    whole, self._pieces = self._pieces, b""
                    try:
                        messages.append(msgspec.json.decode(whole, type=_Message))
                    except (msgspec.DecodeError, UnicodeDecodeError) as error:
                        raise _garbled() from error
        return messages


def _read(value: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        raise _garbled() from error


def _garbled() -> RobotError:
    return RobotError("rosbridge sent a garbled message. Check the network.")
