"""`tcp://HOST:PORT`. A plain socket, since pyserial's lacks TCP_NODELAY and sleeps when it closes."""

import select
import socket
from urllib.parse import urlsplit

from hardware.commands import RobotError
from hardware.drivers import wired
from hardware.drivers.driver import POLL_S, Connect

CONNECT_S = 2.0


class TcpStream:
    def __init__(self, host: str, port: int) -> None:
        try:
            self._socket = socket.create_connection((host, port), CONNECT_S)
        except OSError as error:
            raise RobotError(
                f"Cannot reach the robot at {host}:{port} ({error.strerror or error}). "
                "Check the address, and that the robot is on."
            ) from error
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.setblocking(False)

    def write(self, data: bytes) -> int:
        return self._socket.send(data)

    def read(self) -> bytes:
        if not select.select([self._socket], [], [], POLL_S)[0]:
            return b""
        if data := self._socket.recv(4096):
            return data
        raise ConnectionError("the robot hung up")

    def close(self) -> None:
        self._socket.close()


def parse(url: str) -> Connect:
    parts = urlsplit(url)
    host, port = parts.hostname, parts.port
    if not host or not port or parts.path.strip("/") or parts.query or parts.username:
        raise ValueError(url)
    host.encode("idna")  # raises a ValueError for a name that could never be looked up
    return wired.over(lambda: TcpStream(host, port))
