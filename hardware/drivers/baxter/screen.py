"""Baxter's head screen. A picture is megabytes long, so it has a connection and a thread that no stop ever waits on."""

from base64 import b64encode
from collections.abc import Iterator
from threading import Event, Thread

from msgspec import Raw

from hardware.commands import RobotError
from hardware.drivers.baxter.faces import HEIGHT, WIDTH, Faces
from hardware.drivers.rosbridge import Bridge
from hardware.drivers.tcp import BulkStream

TOPIC = "/robot/xdisplay"
PATIENCE_S = 10.0
_ROW_BYTES = 3 * WIDTH


class Screen:
    def __init__(self, host: str, port: int, faces: Faces) -> None:
        self._place, self._faces = (host, port), faces
        self._closing = Event()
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
                if (wanted := self._wanted) and not wanted[1].is_set():
                    self._send(bridge, wanted[0])
                    wanted[1].set()
        except Exception as error:
            self._failure = error
        finally:
            bridge.close()

    def _send(self, bridge: Bridge, face: str) -> None:
        pixels = self._faces.picture(face).tobytes("raw", "BGR")
        # Row by row, since one long call would keep the interpreter from the thread that hears the stop key.
        rows = [b64encode(pixels[start : start + _ROW_BYTES]) for start in range(0, len(pixels), _ROW_BYTES)]
        data = Raw(b"".join([b'"', *rows, b'"']))
        bridge.publish(TOPIC, height=HEIGHT, width=WIDTH, encoding="bgr8", is_bigendian=0, step=_ROW_BYTES, data=data)
        bridge.ask("get_time")
