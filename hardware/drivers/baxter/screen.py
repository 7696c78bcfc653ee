"""Baxter's head screen. A picture is megabytes long, so it has a connection and a thread that no stop ever waits on."""

from collections.abc import Iterator
from threading import Event, Lock, Thread

from hardware.commands import RobotError
from hardware.drivers.baxter.faces import HEIGHT, WIDTH, Faces
from hardware.drivers.rosbridge import Bridge
from hardware.drivers.tcp import BulkStream

TOPIC = "/robot/xdisplay"
PATIENCE_S = 10.0


class Screen:
    def __init__(self, host: str, port: int, faces: Faces) -> None:
        self._place, self._faces = (host, port), faces
        self._closing = Event()
        self._sending = Lock()
        self._wanted: tuple[str, Event] | None = None
        self._failure: Exception | None = None

    def open(self) -> None:
        bridge = Bridge(BulkStream(*self._place, PATIENCE_S), *self._place, self._closing)
        Thread(target=self._run, args=(bridge,), name="screen", daemon=True).start()

    def show(self, face: str) -> Iterator[None]:
        """Yields until rosbridge has the picture."""
        self._wanted = face, (shown := Event())
        while not shown.is_set():
            yield

    def settle(self) -> Iterator[None]:
        """Yields while a picture is on its way. rosbridge is slow to pass on a stop then, so nothing may move."""
        while self._sending.locked():
            yield

    def forget(self) -> None:
        self._wanted = None

    def check_alive(self) -> None:
        if self._failure:
            raise RobotError(f"Baxter's screen failed. {self._failure}")

    def close(self) -> None:
        self._closing.set()

    def _run(self, bridge: Bridge) -> None:
        try:
            bridge.advertise(TOPIC, "sensor_msgs/Image")
            while not self._closing.is_set():
                bridge.receive()
                with self._sending:
                    if (wanted := self._wanted) and not wanted[1].is_set():
                        self._send(bridge, wanted[0])
                        wanted[1].set()
        except Exception as error:
            self._failure = error
        finally:
            bridge.close()

    def _send(self, bridge: Bridge, face: str) -> None:
        fields = {"height": HEIGHT, "width": WIDTH, "encoding": "bgr8", "is_bigendian": 0, "step": 3 * WIDTH}
        bridge.publish_in_pieces(TOPIC, fields, self._faces.encoded(face))
        bridge.ask("get_time")
